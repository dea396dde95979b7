//! Settles the language of a file whose ending belongs to several, as a header's may.

use super::candidate::Candidate;
use crate::syntax::ParseBudget;
use std::collections::BTreeSet;

/// Each of `files` is one file, read in each language that its name allows. It stays in every
/// language that the other files are in, since files of two languages may both include it.
pub fn settle(files: Vec<Vec<Candidate>>) -> Vec<Candidate> {
    let sure = files.iter().filter(|readings| readings.len() == 1).flatten();
    let in_use: BTreeSet<String> = sure.map(|file| file.language.name.clone()).collect();
    let mut budget = ParseBudget::default();
    let mut settled = Vec::new();
    for mut readings in files {
        if readings.len() > 1 {
            let is_in_use = |file: &Candidate| in_use.contains(&file.language.name);
            // What is plainly in another language is not the others' to claim.
            let is_claimed = readings.iter().any(|it| is_in_use(it) && it.outline.unmistakable);
            keep_best(&mut readings, |it| {
                is_in_use(it) || (it.outline.unmistakable && !is_claimed)
            });
            readings.sort_by_key(|file| !is_in_use(file));
            if !readings.iter().any(is_in_use) {
                keep_best(&mut readings, |it| it.parses(&mut budget) == Some(true));
            }
        }
        settled.extend(readings);
    }
    settled
}

/// Keeps them all if none passes.
fn keep_best(readings: &mut Vec<Candidate>, mut passes: impl FnMut(&Candidate) -> bool) {
    let (good, others): (Vec<_>, Vec<_>) = readings.drain(..).partition(|file| passes(file));
    *readings = if good.is_empty() { others } else { good };
}
