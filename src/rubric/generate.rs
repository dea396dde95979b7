//! Inputs drawn from a seed.
//!
//! Case files hold them, and a rubric is refused while one is missing. So the values for a seed must
//! never change, and neither may the number or the order of the draws that make them.

use super::model::domain::Domain;
use crate::value::Value;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::collections::BTreeSet;

/// How many draws in a row may repeat earlier ones before the domains count as used up.
const MOST_REPEATS: usize = 2000;

/// Only ChaCha's raw stream is used, since the crates' own ranges may change between versions.
pub struct SeededGenerator(ChaCha8Rng);

impl SeededGenerator {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Up to `count` different inputs, each with a value for every domain.
    pub fn distinct(&mut self, domains: &[Domain], count: usize) -> Vec<Vec<Value>> {
        let mut seen = BTreeSet::new();
        let mut inputs = Vec::new();
        let mut repeats = 0;
        // The last few inputs of a domain that is nearly used up take longer to hit.
        while inputs.len() < count && repeats < MOST_REPEATS.max(20 * inputs.len()) {
            let input: Vec<_> = domains.iter().map(|domain| self.draw(domain)).collect();
            // Values hold floats, so they have no order of their own.
            if seen.insert(format!("{input:?}")) {
                inputs.push(input);
                repeats = 0;
            } else {
                repeats += 1;
            }
        }
        inputs
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0, last));
        }
    }

    fn draw(&mut self, domain: &Domain) -> Value {
        match domain {
            Domain::Integers { low, high } => {
                Value::Int(low.wrapping_add_unsigned(self.up_to(high.abs_diff(*low))))
            }
            Domain::Floats { low, high } => {
                let number = low + (high - low) * (self.up_to(1000) as f64 / 1000.0);
                // Six digits read well in a case file and in feedback.
                let short = format!("{number:.5e}").parse().unwrap_or(number);
                Value::Float(short.clamp(*low, *high))
            }
            Domain::OneOf(options) => self.pick(options),
            Domain::Text { alphabet, shortest, longest } => {
                let length = self.between(*shortest, *longest);
                Value::String((0..length).map(|_| self.pick(alphabet)).collect())
            }
            Domain::Array { items, shortest, longest } => {
                let length = self.between(*shortest, *longest);
                Value::List((0..length).map(|_| self.draw(items)).collect())
            }
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() - 1)].clone()
    }

    /// Both ends are included.
    fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.up_to((high - low) as u64) as usize
    }

    /// Draws that are too large are thrown away, so that every number is as likely.
    fn up_to(&mut self, most: u64) -> u64 {
        let mask = u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        loop {
            let number = self.0.next_u64() & mask;
            if number <= most {
                return number;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Notation, PlainNotation};

    #[test]
    fn a_seed_always_gives_the_same_inputs() {
        let digits = Box::new(Domain::Integers { low: -9, high: 9 });
        let domains = [
            Domain::Integers { low: i64::MIN, high: i64::MAX },
            Domain::Floats { low: -1.0, high: 2.5 },
            Domain::Text { alphabet: vec!['-', 'T', 'F'], shortest: 1, longest: 6 },
            Domain::Array { items: digits, shortest: 0, longest: 4 },
            Domain::OneOf(vec![Value::Bool(false), Value::Null]),
        ];
        let mut generator = SeededGenerator::new(7);
        let mut inputs = generator.distinct(&domains, 4);
        generator.shuffle(&mut inputs);
        let calls: Vec<_> = inputs.iter().map(|input| PlainNotation.call("f", input)).collect();
        insta::assert_snapshot!(calls.join("\n"), @r#"
        f(-6519689063382884535, 2.045, "FTFF-", [-4, -1], false)
        f(7476903334594390631, 1.016, "-FTFTF", [-4, 5, 9, -7], false)
        f(4871951906207218291, 0.2495, "-", [4, 1, -3, -2], null)
        f(8283496309662409841, -0.104, "--T--T", [1], null)
        "#);
    }

    #[test]
    fn a_small_domain_is_used_up_and_no_more() {
        let mut inputs =
            SeededGenerator::new(1).distinct(&[Domain::Integers { low: 3, high: 5 }], 10);
        inputs.sort_by(|a, b| a[0].size().total_cmp(&b[0].size()));
        assert_eq!(inputs, [[Value::Int(3)], [Value::Int(4)], [Value::Int(5)]]);
    }
}
