//! The values that one input may take.

use crate::value::Value;

#[derive(Debug, Clone)]
pub enum Domain {
    Integers {
        low: i64,
        high: i64,
    },
    Floats {
        low: f64,
        high: f64,
    },
    OneOf(Vec<Value>),
    /// A string, or a `char[]` where the parameter is one.
    Text {
        alphabet: Vec<char>,
        shortest: usize,
        longest: usize,
    },
    Array {
        items: Box<Domain>,
        shortest: usize,
        longest: usize,
    },
}
