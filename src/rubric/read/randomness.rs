//! `draws` and `seeds`, of a case or for all the cases of a group.

use crate::language::{Capability, Language};
use crate::rubric::errors::SpannedResult;
use crate::rubric::spanned::Spanned;
use std::sync::Arc;

const MOST_SEEDS: u32 = 1000;
const MOST_DRAWS: usize = 100_000;

/// `languages` are those in which the case is run.
pub fn read_draws(key: &Spanned<Vec<f64>>, languages: &[Arc<Language>]) -> SpannedResult<Vec<f64>> {
    if let Some(language) = languages.iter().find(|own| !own.can(Capability::ScriptDraws)) {
        return Err(key
            .error(format!("random numbers cannot be scripted in {}", language.name))
            .help("expect a pattern, and use `seeds` to try it many times"));
    }
    if !(1..=MOST_DRAWS).contains(&key.len()) {
        return Err(key.error(format!("`draws` lists from 1 to {MOST_DRAWS} fractions")));
    }
    if let Some(draw) = key.iter().find(|draw| !(0.0..1.0).contains(*draw)) {
        return Err(key
            .error(format!("a draw is a fraction from 0 up to but not including 1, not {draw}"))
            .help("0 gives the least value of a range, and 0.999 nearly its greatest"));
    }
    Ok(key.value().clone())
}

pub fn read_seeds(key: &Spanned<u32>) -> SpannedResult<u32> {
    if !(1..=MOST_SEEDS).contains(key.value()) {
        return Err(key.error(format!("`seeds` is how often to run: from 1 to {MOST_SEEDS}")));
    }
    Ok(*key.value())
}
