//! Reads a C declaration well enough to tell which of a rubric's types it can carry.

use super::scan::{LONGEST_TYPE, ScannedFunction, Typedefs, declared_name};
use super::tokens::{Words, is_name, nesting};
use crate::value::Type;

const QUALIFIERS: [&str; 11] = [
    "const",
    "static",
    "inline",
    "extern",
    "register",
    "volatile",
    "restrict",
    "__restrict",
    "__restrict__",
    "__inline",
    "__inline__",
];
/// `typedef struct node node` names itself, so expanding must stop somewhere.
const MOST_EXPANSIONS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Void,
    Char,
    Signed,
    Unsigned,
    Real,
    Other,
}

/// How the driver reads or writes a value. `driver/fairmark.h` calls it a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueClass {
    Signed,
    Unsigned,
    Floating,
    Truth,
    Character,
    Text,
}

/// A parameter, or a function's result.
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

impl ValueClass {
    pub fn letter(self) -> char {
        match self {
            Self::Signed => 'i',
            Self::Unsigned => 'u',
            Self::Floating => 'f',
            Self::Truth => 'b',
            Self::Character => 'c',
            Self::Text => 's',
        }
    }
}

impl Declared {
    pub fn parameters(function: &ScannedFunction, typedefs: &Typedefs) -> Vec<Self> {
        function.parameters.iter().map(|words| Self::parameter(words, typedefs)).collect()
    }

    fn parameter(words: &[&str], typedefs: &Typedefs) -> Self {
        let name = declared_name(words).unwrap_or_default();
        let at = words.iter().position(|word| *word == name).unwrap_or(0);
        let before = &words[..at];
        let after = words.get(at + 1..).unwrap_or_default();
        let sizes = array_sizes(after);
        let mut declared = Self::result(before, typedefs);
        declared.name = name.to_owned();
        declared.depth += sizes.len();
        // In `int (*grid)[N]` the star stands for the first size.
        if sizes.len() + usize::from(before.contains(&"(")) == 2 {
            declared.row = sizes.last().map(|size| size.join(" "));
        }
        let is_function = sizes.is_empty() && after.contains(&"(");
        if is_function {
            declared.scalar = Scalar::Other;
        }
        declared
    }

    /// The type that these words give to whatever follows them.
    pub fn result(words: &[&str], typedefs: &Typedefs) -> Self {
        let mut words = expand(words, typedefs);
        let depth = words.iter().filter(|word| **word == "*").count();
        words.retain(|word| is_name(word) && !QUALIFIERS.contains(word));
        let base = if words.is_empty() { "int".to_owned() } else { words.join(" ") };
        Self { name: String::new(), scalar: scalar(&base), base, depth, row: None }
    }

    /// Whether it is an integer behind this many pointers.
    pub fn is_integer_at(&self, depth: usize) -> bool {
        self.depth == depth
            && matches!(self.scalar, Scalar::Signed | Scalar::Unsigned | Scalar::Char)
    }

    /// Signed or not.
    pub fn is_made_of_chars(&self) -> bool {
        self.base.contains("char")
    }

    /// How the driver is to read or write this as a `kind`, if it can hold one.
    pub fn class(&self, kind: &Type) -> Option<ValueClass> {
        let is_numeric = matches!(kind, Type::Int | Type::Long | Type::Float | Type::Any);
        match (kind, self.scalar) {
            (_, Scalar::Void | Scalar::Other) => None,
            (_, Scalar::Real) => is_numeric.then_some(ValueClass::Floating),
            (Type::Bool, _) => Some(ValueClass::Truth),
            (Type::Char, _) | (Type::Any, Scalar::Char) => Some(ValueClass::Character),
            (_, Scalar::Unsigned) => is_numeric.then_some(ValueClass::Unsigned),
            _ => is_numeric.then_some(ValueClass::Signed),
        }
    }
}

/// What stands inside each outermost pair of square brackets.
fn array_sizes<'a>(words: &[&'a str]) -> Vec<Words<'a>> {
    let mut sizes: Vec<Words> = Vec::new();
    let mut depth = 0;
    for &word in words {
        if depth == 0 {
            if word == "[" {
                sizes.push(Vec::new());
                depth = 1;
            }
            continue;
        }
        depth += nesting(word);
        if depth > 0
            && let Some(size) = sizes.last_mut()
        {
            size.push(word);
        }
    }
    sizes
}

fn expand<'a>(words: &[&'a str], typedefs: &Typedefs<'a>) -> Words<'a> {
    let mut words = words.to_vec();
    for _ in 0..MOST_EXPANSIONS {
        let meanings = words.iter().flat_map(|word| match typedefs.get(word) {
            Some(meaning) => &meaning[..],
            None => std::slice::from_ref(word),
        });
        words = meanings.take(LONGEST_TYPE).copied().collect();
    }
    words
}

fn scalar(base: &str) -> Scalar {
    let has = |wanted: &[&str]| base.split(' ').any(|word| wanted.contains(&word));
    // Such as `uint16_t`.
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
