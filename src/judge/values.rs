//! Whether a value is the one expected.

use super::unordered::{NumberSlack, in_any_order};
use crate::rubric::{Pattern, Step, Tolerance};
use crate::value::{Conventions, Value};

/// Forgives only the last digits, which differ with the order of the arithmetic.
const ROUNDING: Tolerance = Tolerance { absolute: 1e-12, relative: 1e-9 };

/// Less, since a whole number may well be large and meant exactly.
const ROUNDING_OF_WHOLE: Tolerance = Tolerance { absolute: 1e-12, relative: 1e-13 };

#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub tolerance: Option<Tolerance>,
    pub conventions: &'a Conventions,
    /// No signature says what was meant, so the expected value is read in the light of the actual.
    pub is_untyped: bool,
}

pub fn is_close(expected: f64, actual: f64, tolerance: Tolerance) -> bool {
    let gap = (expected - actual).abs();
    expected == actual
        || (expected.is_nan() && actual.is_nan())
        || (gap.is_finite() && gap <= tolerance.absolute.max(tolerance.relative * expected.abs()))
}

impl<'a> Matcher<'a> {
    pub fn of(step: &Step, tolerance: Option<Tolerance>, conventions: &'a Conventions) -> Self {
        Self { tolerance, conventions, is_untyped: step.action.script().is_some() }
    }

    /// For answers that are in no particular language.
    pub fn plain(tolerance: Option<Tolerance>) -> Self {
        Self { tolerance, conventions: &Conventions::PLAIN, is_untyped: false }
    }

    pub fn fits(self, pattern: &Pattern, actual: &Value) -> bool {
        match (pattern, actual) {
            (Pattern::Anything, _) => true,
            (Pattern::Equal(expected), _) => self.equal(expected, actual),
            (Pattern::Between(low, high), _) => {
                actual.as_f64().is_some_and(|n| (*low..=*high).contains(&n))
            }
            (Pattern::OneOf(options), _) => options.iter().any(|option| self.fits(option, actual)),
            (Pattern::Items(patterns), Value::List(items) | Value::Tuple(items)) => {
                patterns.len() == items.len()
                    && patterns.iter().zip(items).all(|(p, item)| self.fits(p, item))
            }
            (Pattern::Items(_), _) => false,
        }
    }

    pub fn equal(self, expected: &Value, actual: &Value) -> bool {
        use Value::{BigInt, Char, Float, Int, List, Map, Other, Set, String, Tuple};
        let in_order = |a: &[Value], b: &[Value]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.equal(a, b))
        };
        match (expected, actual) {
            (Other(_), _) => false,
            _ if self.is_untyped && self.could_mean(expected, actual) => true,
            (Float(number), _) => actual
                .as_f64()
                .is_some_and(|n| is_close(*number, n, self.tolerance.unwrap_or(ROUNDING))),
            (Int(_) | BigInt(_), Int(_) | BigInt(_) | Float(_)) => {
                self.equal_to_whole(expected, actual)
            }
            // Some languages have no characters, and some no tuples.
            (Char(c), String(text)) | (String(text), Char(c)) => text.parse() == Ok(*c),
            (Tuple(a), List(b)) => self.conventions.list_passes_for_tuple && in_order(a, b),
            (List(a), List(b)) | (Tuple(a), Tuple(b)) => in_order(a, b),
            (Set(a), Set(b)) => in_any_order(a, b, self.slack(), |a, b| self.equal(a, b)),
            (Map(a), Map(b)) => in_any_order(a, b, self.slack(), |a, b| {
                self.equal(&a.0, &b.0) && self.equal(&a.1, &b.1)
            }),
            _ => expected == actual,
        }
    }

    /// What a person would accept from someone who had no type to go by.
    fn could_mean(self, expected: &Value, actual: &Value) -> bool {
        use Value::{Bool, Char, Float, Int, List, String, Symbol, Tuple};
        match (expected, actual) {
            (String(text), Symbol(name)) => text == name,
            (Bool(truth), Int(number)) | (Int(number @ (0 | 1)), Bool(truth)) => {
                self.conventions.number_passes_for_truth && *truth == (*number != 0)
            }
            (Int(whole), Float(number)) if number.fract() != 0.0 => {
                is_close(*whole as f64, *number, ROUNDING_OF_WHOLE)
            }
            (List(a), Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.equal(a, b))
            }
            (String(text), List(items)) => {
                !items.is_empty() && text.chars().map(Char).eq(items.iter().cloned())
            }
            _ => false,
        }
    }

    fn slack(self) -> NumberSlack {
        self.tolerance.map_or(NumberSlack::OfFloats(ROUNDING), NumberSlack::OfAllNumbers)
    }

    fn equal_to_whole(self, expected: &Value, actual: &Value) -> bool {
        if let Some(tolerance) = self.tolerance
            && let Some(expected) = expected.as_f64()
        {
            return actual.as_f64().is_some_and(|actual| is_close(expected, actual, tolerance));
        }
        let Value::Float(number) = actual else { return expected == actual };
        // By digits, since a float cannot tell large whole numbers apart.
        number.fract() == 0.0
            && Value::from_digits(&format!("{number:.0}")).as_ref() == Some(expected)
    }

    /// The pattern in words, to follow "expected".
    pub fn describe(self, pattern: &Pattern) -> String {
        let notation = self.conventions.notation;
        match pattern {
            Pattern::Equal(value) => notation.value(value),
            Pattern::Anything => "anything".to_owned(),
            Pattern::Between(low, high) => format!("a number from {low} to {high}"),
            Pattern::OneOf(options) => {
                options.iter().map(|option| self.describe(option)).collect::<Vec<_>>().join(" or ")
            }
            // `Other` is written as it stands, which puts the words inside the language's brackets.
            Pattern::Items(items) => {
                let items = items.iter().map(|item| Value::Other(self.describe(item)));
                notation.value(&Value::List(items.collect()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Value::*;

    const PLAIN: Matcher =
        Matcher { tolerance: None, conventions: &Conventions::PLAIN, is_untyped: false };

    #[test]
    fn a_float_must_hit_a_whole_number_exactly() {
        assert!(PLAIN.equal(&Int(42), &Float(42.0)));
        assert!(PLAIN.equal(&Int(0), &Float(-0.0)));
        assert!(!PLAIN.equal(&Int(42), &Float(42.4)));
        assert!(!PLAIN.equal(&Int(212_336_130_412_243_110), &Float(212_336_130_412_243_110.0)));
    }

    #[test]
    fn infinity_is_close_to_nothing_else() {
        assert!(PLAIN.equal(&Float(0.3), &Float(0.1 + 0.2)));
        assert!(!PLAIN.equal(&Float(f64::INFINITY), &Float(1.0)));
        assert!(!PLAIN.equal(&Float(1.0), &Float(f64::NAN)));
    }

    #[test]
    fn a_set_ignores_order_but_not_count() {
        assert!(PLAIN.equal(&Set(vec![Int(1), Int(2)]), &Set(vec![Int(2), Int(1)])));
        assert!(!PLAIN.equal(&Set(vec![Int(1), Int(2)]), &Set(vec![Int(1), Int(1)])));
    }
}
