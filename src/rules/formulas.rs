//! Recognises the small recursive helpers that an otherwise iterative solution may lean on.

use std::collections::BTreeSet;

/// Samples with a larger true result may have overflowed, and are passed over.
const LARGEST: f64 = i32::MAX as f64;
const FEWEST_SAMPLES: usize = 3;
const MOST_ARGUMENTS: usize = 6;

type Formula = fn(f64, f64) -> f64;

const FORMULAS: [(&str, Formula); 10] = [
    ("factorial", |n, _| product(1.0, n)),
    ("factorial", |n, so_far| product(1.0, n) * so_far),
    ("factorial", product),
    ("factorial", |low, high| product(low + 1.0, high)),
    ("factorial", |low, high| product(low, high - 1.0)),
    ("factorial", |n, k| product(n - k + 1.0, n)),
    ("binomial", binomial),
    ("binomial", |a, b| binomial(a + b, a)),
    ("binomial", |n, _| binomial(2.0 * n, n)),
    ("gcd", gcd),
];

/// What a function computes, given calls that each list its numeric arguments and then its result.
pub fn recognise(samples: &[&[f64]]) -> Option<&'static str> {
    let arguments =
        samples.iter().map(|sample| sample.len().saturating_sub(1)).min()?.min(MOST_ARGUMENTS);
    for (name, formula) in FORMULAS {
        // Any two of its arguments may be the formula's, in either order.
        for first in 0..arguments {
            if (0..arguments).any(|second| fits(formula, samples, first, second)) {
                return Some(name);
            }
        }
    }
    None
}

fn fits(formula: Formula, samples: &[&[f64]], first: usize, second: usize) -> bool {
    let mut checked: Vec<&[f64]> = Vec::new();
    for sample in samples {
        if sample[first].abs().max(sample[second].abs()) >= LARGEST {
            continue;
        }
        let predicted = formula(sample[first], sample[second]);
        if predicted <= LARGEST {
            if sample.last().map(|result| result.round()) != Some(predicted) {
                return false;
            }
            checked.push(sample);
        }
    }
    // With one argument for both, several formulas merely give it back.
    let says_little = first == second
        && checked.iter().all(|s| s.last() == Some(&s[first]) || s.last() == Some(&1.0));
    let distinct: BTreeSet<Vec<u64>> =
        checked.iter().map(|sample| sample.iter().map(|n| n.to_bits()).collect()).collect();
    distinct.len() >= FEWEST_SAMPLES && !says_little
}

fn product(from: f64, to: f64) -> f64 {
    (0..40).map(|step| from + f64::from(step)).take_while(|factor| *factor <= to).product()
}

fn binomial(n: f64, k: f64) -> f64 {
    if k < 0.0 || k > n {
        return 0.0;
    }
    let steps = (1..=40).map(f64::from).take_while(|step| *step <= k.min(n - k));
    steps.fold(1.0, |value, step| value * (n - step + 1.0) / step).round()
}

fn gcd(a: f64, b: f64) -> f64 {
    let (mut a, mut b) = (a.abs() as u64, b.abs() as u64);
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_helper_by_its_values() {
        assert_eq!(
            recognise(&[&[2.0, 2.0], &[3.0, 6.0], &[5.0, 120.0], &[21.0, -4.2e18]]),
            Some("factorial")
        );
        assert_eq!(
            recognise(&[&[2.0, 1.0, 2.0], &[4.0, 2.0, 6.0], &[6.0, 3.0, 20.0]]),
            Some("binomial")
        );
        assert_eq!(
            recognise(&[&[14.0, 6.0, 2.0], &[42.0, 7.0, 7.0], &[5.0, 5.0, 5.0]]),
            Some("gcd")
        );
    }

    #[test]
    fn other_sequences_are_not_mistaken_for_one() {
        assert_eq!(recognise(&[&[1.0, 1.0], &[2.0, 2.0], &[3.0, 5.0], &[4.0, 14.0]]), None);
        assert_eq!(recognise(&[&[1.0, 1.0], &[2.0, 2.0], &[3.0, 3.0]]), None);
        assert_eq!(recognise(&[&[], &[1.0]]), None);
    }
}
