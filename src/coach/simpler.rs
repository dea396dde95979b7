//! Inputs from simple to complex, and the inputs that are a step simpler than a given one.

use crate::rubric::{Domain, Generator};
use crate::value::Value;
use std::collections::BTreeSet;
use std::iter::successors;

type Values<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// About `count` different inputs, simplest first. Half are drawn from near the simplest input or
/// from the ends of ranges, which even drawing would seldom reach.
pub fn samples(domains: &[Domain], count: usize) -> Vec<Vec<Value>> {
    let mut generator = Generator::new(0);
    let mut inputs = generator.distinct(domains, count / 2);
    for reach in [0, 1, 2, 3, 5, 7] {
        let narrow: Vec<_> = domains.iter().map(|domain| narrowed(domain, reach)).collect();
        inputs.extend(generator.distinct(&narrow, count / 12));
    }
    let mut seen = BTreeSet::new();
    inputs.retain(|input| seen.insert(format!("{input:?}")));
    inputs.sort_by(|a, b| size(a).total_cmp(&size(b)));
    inputs
}

pub fn size(input: &[Value]) -> f64 {
    input.iter().map(Value::size).sum()
}

/// With no reach, numbers are only the ends of their range and the simplest.
fn narrowed(domain: &Domain, reach: usize) -> Domain {
    let cut = |shortest: usize, longest: usize| longest.min(shortest + reach.max(1));
    match domain.clone() {
        Domain::Integers { low, high } if reach == 0 => {
            Domain::OneOf([low, high, 0.clamp(low, high)].map(Value::Int).to_vec())
        }
        Domain::Integers { low, high } => {
            let (simplest, radius) = (0.clamp(low, high), 1 << reach);
            let low = low.max(simplest.saturating_sub(radius));
            Domain::Integers { low, high: high.min(simplest.saturating_add(radius)) }
        }
        Domain::Floats { low, high } => {
            let near = (0..=reach).map(|step| (step as f64).clamp(low, high));
            Domain::OneOf(near.chain([low, high]).map(Value::Float).collect())
        }
        Domain::Text { alphabet, shortest, longest } => {
            Domain::Text { alphabet, shortest, longest: cut(shortest, longest) }
        }
        Domain::Array { items, shortest, longest } => {
            let items = Box::new(narrowed(&items, reach));
            Domain::Array { items, shortest, longest: cut(shortest, longest) }
        }
        options @ Domain::OneOf(_) => options,
    }
}

/// Each differs from `input` in one value, the boldest changes first. None leads back to it.
pub fn steps<'a>(input: &'a [Value], domains: &'a [Domain]) -> Values<'a, Vec<Value>> {
    each_replaced(input, move |at, value| simpler(value, &domains[at]))
}

fn simpler<'a>(value: &'a Value, domain: &'a Domain) -> Values<'a, Value> {
    match (domain, value) {
        (&Domain::Integers { low, high }, &Value::Int(number)) => {
            let distance = i128::from(number) - i128::from(0.clamp(low, high));
            let strides = successors(Some(distance), |stride| Some(stride / 2));
            let nearer = strides.take_while(|stride| *stride != 0);
            let nearer =
                nearer.filter_map(move |stride| i64::try_from(i128::from(number) - stride).ok());
            let positive = number.checked_neg().filter(|other| number < 0 && *other <= high);
            Box::new(nearer.chain(positive).map(Value::Int))
        }
        (&Domain::Floats { low, high }, &Value::Float(number)) => {
            let rounder = [0.0, (number / 2.0).trunc(), number.trunc()].map(|n| n.clamp(low, high));
            Box::new(rounder.into_iter().filter(move |n| n.abs() < number.abs()).map(Value::Float))
        }
        (Domain::OneOf(options), _) => Box::new(earlier(options, value)),
        (Domain::Text { alphabet, shortest, .. }, Value::String(text)) => {
            let letters: Vec<char> = text.chars().collect();
            let plainer = text.char_indices().flat_map(move |(at, letter)| {
                let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
                let others = alphabet.iter().take_while(move |other| **other != letter);
                others.take(2).map(move |other| format!("{before}{other}{after}"))
            });
            let shorter = shortened(letters, *shortest).map(String::from_iter);
            Box::new(shorter.chain(plainer).map(Value::String))
        }
        (Domain::Array { items, shortest, .. }, Value::List(values)) => {
            let plainer = each_replaced(values, move |_, value| simpler(value, items));
            Box::new(shortened(values.clone(), *shortest).chain(plainer).map(Value::List))
        }
        _ => Box::new(std::iter::empty()),
    }
}

fn earlier<'a>(options: &'a [Value], value: &'a Value) -> impl Iterator<Item = Value> + 'a {
    options.iter().take_while(move |option| *option != value).cloned()
}

/// Without a stretch of items: as long a one as can go, then half that, down to single items.
fn shortened<T: Clone>(items: Vec<T>, shortest: usize) -> impl Iterator<Item = Vec<T>> {
    let length = items.len();
    let widths = successors(Some(length.saturating_sub(shortest)), |width| Some(width / 2));
    let stretches = widths.take_while(|width| *width > 0).flat_map(move |width| {
        let starts = (0..length).step_by(width).map(move |start| start.min(length - width));
        starts.map(move |start| (start, start + width))
    });
    stretches.map(move |(start, end)| [&items[..start], &items[end..]].concat())
}

fn each_replaced<'a>(
    values: &'a [Value],
    others: impl Fn(usize, &'a Value) -> Values<'a, Value> + 'a,
) -> Values<'a, Vec<Value>> {
    Box::new(values.iter().enumerate().flat_map(move |(at, value)| {
        others(at, value).map(move |other| [&values[..at], &[other], &values[at + 1..]].concat())
    }))
}
