//! Reads a C declaration well enough to tell which of a rubric's types it can carry.

use super::scan::{Words, declared_name, is_name};
use crate::value::Type;
use std::collections::BTreeMap;

const IGNORED: [&str; 10] = [
    "const",
    "static",
    "inline",
    "extern",
    "register",
    "volatile",
    "restrict",
    "__restrict",
    "__inline",
    "__inline__",
];
/// A macro may be defined by way of itself.
const MOST_EXPANSIONS: usize = 8;

pub type Aliases<'a> = BTreeMap<&'a str, Words<'a>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Void,
    Char,
    Signed,
    Unsigned,
    Real,
    Other,
}

#[derive(Debug, Clone)]
pub struct Declared {
    pub name: String,
    /// The type without its stars and sizes, such as `unsigned long`.
    pub base: String,
    pub scalar: Scalar,
    /// Its stars and array brackets together.
    pub depth: usize,
    /// The size of a row, for `int grid[][N]`.
    pub row: Option<String>,
}

impl Declared {
    pub fn parameter(words: &[&str], aliases: &Aliases) -> Self {
        let name = declared_name(words).unwrap_or_default();
        let at = words.iter().position(|word| *word == name).unwrap_or(0);
        let after = words.get(at + 1..).unwrap_or_default();
        let sizes: Vec<_> = after.split(|word| *word == "[").skip(1).collect();
        let mut declared = Self::result(&words[..at], aliases);
        // In `int (*grid)[N]` the star stands for the first size.
        let is_grid = sizes.len() + usize::from(words[..at].contains(&"(")) == 2;
        declared.row = sizes.last().filter(|_| is_grid).map(|size| size.join(" ").replace(']', ""));
        declared.depth += sizes.len();
        if after.contains(&"(") && sizes.is_empty() {
            declared.scalar = Scalar::Other;
        }
        Self { name: name.to_owned(), ..declared }
    }

    /// The type that these words give to whatever follows them.
    pub fn result(words: &[&str], aliases: &Aliases) -> Self {
        let mut words = words.to_vec();
        for _ in 0..MOST_EXPANSIONS {
            // `#define int long long` is left to the compiler, or `long int` would be spoilt.
            let meaning = |word: &&str| aliases.get(*word).filter(|_| *word != "int").cloned();
            words = words
                .iter()
                .flat_map(|w| meaning(w).unwrap_or_else(|| vec![*w]))
                .take(99)
                .collect();
        }
        let depth = words.iter().filter(|word| **word == "*").count();
        words.retain(|word| is_name(word) && !IGNORED.contains(word));
        let base = if words.is_empty() { "int".to_owned() } else { words.join(" ") };
        Self { name: String::new(), scalar: scalar(&base), base, depth, row: None }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.scalar, Scalar::Signed | Scalar::Unsigned | Scalar::Char)
    }

    pub fn is_number(&self) -> bool {
        self.depth == 0 && (self.is_whole() || self.scalar == Scalar::Real)
    }

    /// How the driver is to read or write this as a `kind`, if it can hold one.
    pub fn class(&self, kind: &Type) -> Option<char> {
        Some(match (kind, self.scalar) {
            (_, Scalar::Void | Scalar::Other) => return None,
            (Type::Int | Type::Long | Type::Float | Type::Any, Scalar::Real) => 'f',
            (_, Scalar::Real) => return None,
            (Type::Bool, _) => 'b',
            (Type::Char, _) | (Type::Any, Scalar::Char) => 'c',
            (Type::Int | Type::Long | Type::Float | Type::Any, Scalar::Unsigned) => 'u',
            (Type::Int | Type::Long | Type::Float | Type::Any, _) => 'i',
            _ => return None,
        })
    }
}

fn scalar(base: &str) -> Scalar {
    let has = |wanted: &[&str]| base.split(' ').any(|word| wanted.contains(&word));
    let is_sized = |prefix: &str| base.starts_with(prefix) && base.ends_with("_t");
    match base {
        "void" => Scalar::Void,
        "char" => Scalar::Char,
        _ if has(&["struct", "union", "_Complex", "complex", "__int128"]) => Scalar::Other,
        _ if has(&["float", "double"]) => Scalar::Real,
        _ if has(&["unsigned", "size_t", "bool", "_Bool", "uint"]) || is_sized("uint") => {
            Scalar::Unsigned
        }
        _ if has(&["int", "long", "short", "signed", "enum", "ssize_t"]) || is_sized("int") => {
            Scalar::Signed
        }
        _ => Scalar::Other,
    }
}
