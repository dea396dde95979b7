//! The flags of Kattis's default output validator, as the nearest of our own comparisons.

use crate::rubric::errors::RubricError;
use crate::rubric::model::group::{Compare, Comparison, Tolerance};

pub fn comparison(flags: &[String]) -> Result<Comparison, RubricError> {
    let mut ignore_case = true;
    let mut ignore_spacing = true;
    let mut tolerance: Option<Tolerance> = None;
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        match flag.as_str() {
            "case_sensitive" => ignore_case = false,
            "space_change_sensitive" => ignore_spacing = false,
            "float_tolerance" => {
                let bound = read_bound(flag, words.next())?;
                tolerance = Some(Tolerance { absolute: bound, relative: bound });
            }
            "float_absolute_tolerance" => {
                tolerance.get_or_insert_default().absolute = read_bound(flag, words.next())?;
            }
            "float_relative_tolerance" => {
                tolerance.get_or_insert_default().relative = read_bound(flag, words.next())?;
            }
            _ => {
                let cause = format!("unknown Kattis validator flag `{flag}`");
                return Err(RubricError::new(cause, "set `compare` or `checker` in the group"));
            }
        }
    }
    let output = if ignore_spacing {
        Compare::Tokens { ignore_case }
    } else if ignore_case {
        Compare::IgnoreCase
    } else if tolerance.is_some() {
        // An exact comparison would never look at the numbers.
        Compare::Lines
    } else {
        Compare::Exact
    };
    Ok(Comparison {
        output,
        tolerance,
        insists_on_case: !ignore_case,
        insists_on_spacing: !ignore_spacing,
        checker_flags: Vec::new(),
    })
}

fn read_bound(flag: &str, word: Option<&String>) -> Result<f64, RubricError> {
    match word.and_then(|word| word.parse().ok()) {
        Some(bound) => Ok(bound),
        None => Err(format!("the Kattis flag `{flag}` needs a number").into()),
    }
}
