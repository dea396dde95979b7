//! Inputs from simple to complex, and the inputs that are a step simpler than a given one.
//!
//! Nothing here runs code or knows of cases. What a search tries, and so what a student is shown,
//! follows from the order in which these functions give their values.

use crate::rubric::{Domain, SeededGenerator};
use crate::value::Value;
use std::collections::BTreeSet;
use std::ops::Range;

/// How far each batch of narrow samples may stray from the simplest input. See [`narrowed`].
const SPREADS: [usize; 6] = [0, 1, 2, 3, 5, 7];
/// How many of the alphabet's first letters are tried in place of another.
const PLAINER_LETTERS: usize = 2;

/// Made only as they are asked for. Each is a copy of the whole value, and a list of 100,000 items
/// has millions, of which a search tries a few hundred.
type SimplerValues<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// About `count` different inputs, simplest first. Half are drawn from near the simplest input or
/// from the ends of ranges, which even drawing would seldom reach.
pub fn samples(domains: &[Domain], count: usize) -> Vec<Vec<Value>> {
    let mut generator = SeededGenerator::new(0);
    let mut inputs = generator.distinct(domains, count / 2);
    for spread in SPREADS {
        let narrow: Vec<Domain> = domains.iter().map(|domain| narrowed(domain, spread)).collect();
        inputs.extend(generator.distinct(&narrow, count / 2 / SPREADS.len()));
    }
    let mut seen = BTreeSet::new();
    inputs.retain(|input| seen.insert(format!("{input:?}")));
    inputs.sort_by(|a, b| size(a).total_cmp(&size(b)));
    inputs
}

pub fn size(input: &[Value]) -> f64 {
    input.iter().map(Value::size).sum()
}

/// The part of a domain near its simplest value: whole numbers within 2 to the power of `spread`,
/// and lengths within `spread`. With none, numbers are the simplest and the ends of their range.
fn narrowed(domain: &Domain, spread: usize) -> Domain {
    let extra_length = spread.max(1);
    match domain.clone() {
        Domain::Integers { low, high } => {
            let simplest = 0.clamp(low, high);
            if spread == 0 {
                return Domain::OneOf([low, high, simplest].map(Value::Int).to_vec());
            }
            let radius = 1 << spread;
            Domain::Integers {
                low: low.max(simplest.saturating_sub(radius)),
                high: high.min(simplest.saturating_add(radius)),
            }
        }
        Domain::Floats { low, high } => {
            let mut options = Vec::new();
            for whole in 0..=spread {
                options.push(Value::Float((whole as f64).clamp(low, high)));
            }
            options.extend([Value::Float(low), Value::Float(high)]);
            Domain::OneOf(options)
        }
        Domain::Text { alphabet, shortest, longest } => {
            Domain::Text { alphabet, shortest, longest: longest.min(shortest + extra_length) }
        }
        Domain::Array { items, shortest, longest } => {
            let items = Box::new(narrowed(&items, spread));
            Domain::Array { items, shortest, longest: longest.min(shortest + extra_length) }
        }
        Domain::OneOf(options) => Domain::OneOf(options),
    }
}

/// Each differs from `input` in one value, the boldest changes first. None leads back to it.
pub fn steps<'a>(input: &'a [Value], domains: &'a [Domain]) -> impl Iterator<Item = Vec<Value>> {
    let positions = domains.iter().enumerate();
    positions.flat_map(|(position, domain)| with_one_simpler(input, position, domain))
}

/// Copies of `values`, with each simpler value in turn at `position`.
fn with_one_simpler<'a>(
    values: &'a [Value],
    position: usize,
    domain: &'a Domain,
) -> impl Iterator<Item = Vec<Value>> {
    let others = match values.get(position) {
        Some(value) => simpler_values(value, domain),
        None => Box::new(std::iter::empty()),
    };
    others.map(move |other| {
        let mut changed = values.to_vec();
        changed[position] = other;
        changed
    })
}

fn simpler_values<'a>(value: &'a Value, domain: &'a Domain) -> SimplerValues<'a> {
    match domain {
        Domain::Integers { low, high } => {
            if let Value::Int(number) = value {
                return Box::new(simpler_integers(*number, *low, *high).into_iter());
            }
        }
        Domain::Floats { low, high } => {
            if let Value::Float(number) = value {
                return Box::new(simpler_floats(*number, *low, *high).into_iter());
            }
        }
        Domain::Text { alphabet, shortest, .. } => {
            if let Value::String(text) = value {
                return simpler_texts(text, alphabet, *shortest);
            }
        }
        Domain::Array { items, shortest, .. } => {
            if let Value::List(values) = value {
                return simpler_lists(values, items, *shortest);
            }
        }
        // The rubric lists them simplest first.
        Domain::OneOf(options) => {
            return Box::new(options.iter().take_while(move |option| *option != value).cloned());
        }
    }
    Box::new(std::iter::empty())
}

/// The simplest, then halfway there, then a quarter of the way: 8 gives 0, 4, 6 and 7.
fn simpler_integers(number: i64, low: i64, high: i64) -> Vec<Value> {
    let mut simpler = Vec::new();
    let mut stride = i128::from(number) - i128::from(0.clamp(low, high));
    while stride != 0 {
        if let Ok(nearer) = i64::try_from(i128::from(number) - stride) {
            simpler.push(Value::Int(nearer));
        }
        stride /= 2;
    }
    if number < 0
        && let Some(positive) = number.checked_neg()
        && positive <= high
    {
        simpler.push(Value::Int(positive));
    }
    simpler
}

fn simpler_floats(number: f64, low: f64, high: f64) -> Vec<Value> {
    let mut simpler = Vec::new();
    for rounder in [0.0, (number / 2.0).trunc(), number.trunc()] {
        let rounder = rounder.clamp(low, high);
        if rounder.abs() < number.abs() {
            simpler.push(Value::Float(rounder));
        }
    }
    simpler
}

/// Shorter texts, and then those with one letter nearer the start of the alphabet.
fn simpler_texts<'a>(text: &'a str, alphabet: &'a [char], shortest: usize) -> SimplerValues<'a> {
    let letters: Vec<char> = text.chars().collect();
    let stretches = removable_stretches(letters.len(), shortest).into_iter();
    let shorter = stretches.map(move |stretch| String::from_iter(without(&letters, stretch)));
    let plainer = text
        .char_indices()
        .flat_map(|(offset, letter)| with_plainer_letter(text, offset, letter, alphabet));
    Box::new(shorter.chain(plainer).map(Value::String))
}

/// `letter` is the one at `offset`.
fn with_plainer_letter(text: &str, offset: usize, letter: char, alphabet: &[char]) -> Vec<String> {
    let before = &text[..offset];
    let after = &text[offset + letter.len_utf8()..];
    let mut plainer = Vec::new();
    for other in alphabet.iter().take(PLAINER_LETTERS) {
        if *other == letter {
            break;
        }
        plainer.push(format!("{before}{other}{after}"));
    }
    plainer
}

/// Shorter lists, and then those with one item simpler.
fn simpler_lists<'a>(values: &'a [Value], items: &'a Domain, shortest: usize) -> SimplerValues<'a> {
    let stretches = removable_stretches(values.len(), shortest).into_iter();
    let shorter = stretches.map(|stretch| without(values, stretch));
    let plainer = (0..values.len()).flat_map(|position| with_one_simpler(values, position, items));
    Box::new(shorter.chain(plainer).map(Value::List))
}

/// As long a stretch as can go, then half that, down to single items.
fn removable_stretches(length: usize, shortest: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut width = length.saturating_sub(shortest);
    while width > 0 {
        for start in (0..length).step_by(width) {
            // The last stretch overlaps the one before, rather than run past the end.
            let start = start.min(length - width);
            stretches.push(start..start + width);
        }
        width /= 2;
    }
    stretches
}

fn without<T: Clone>(items: &[T], stretch: Range<usize>) -> Vec<T> {
    [&items[..stretch.start], &items[stretch.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Notation, PlainNotation};

    fn steps_from(value: Value, domain: Domain) -> String {
        let (input, domains) = ([value], [domain]);
        let shown: Vec<_> =
            steps(&input, &domains).map(|one| PlainNotation.value(&one[0])).collect();
        shown.join(" ")
    }

    #[test]
    fn a_number_moves_towards_the_simplest_of_its_range() {
        assert_eq!(
            steps_from(Value::Int(-8), Domain::Integers { low: -9, high: 9 }),
            "0 -4 -6 -7 8"
        );
        assert_eq!(steps_from(Value::Int(-8), Domain::Integers { low: -9, high: -6 }), "-6 -7");
        assert_eq!(steps_from(Value::Int(0), Domain::Integers { low: -9, high: 9 }), "");
    }

    #[test]
    fn a_text_gets_shorter_and_then_plainer() {
        let domain = Domain::Text { alphabet: vec!['a', 'b', 'c', 'é'], shortest: 1, longest: 9 };
        assert_eq!(
            steps_from(Value::String("aéb".to_owned()), domain),
            r#""b" "a" "éb" "ab" "aé" "aab" "abb" "aéa""#
        );
    }
}
