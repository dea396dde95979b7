//! Which of a rubric's types a C declaration can carry. Only C's own words are read here: any other
//! type is `Other` until `exact_types` has asked the compiler.

use super::scan::declared_name;
use crate::language::c_family::tokens::{Words, is_name, nesting};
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
const TYPE_WORDS: [&str; 10] =
    ["void", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "_Bool"];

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
    /// A parameter's declaration, with its name.
    pub written: String,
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
    /// One that has no name is given one, by its `position`.
    pub fn parameter(words: &[&str], position: usize) -> Self {
        let Some(at) = name_position(words) else {
            let name = format!("fairmark_{position}");
            let written = format!("__typeof__({}) {name}", words.join(" "));
            let mut declared = Self { name, written, ..Self::result(words) };
            if words.iter().any(|word| nesting(word) != 0) {
                declared.scalar = Scalar::Other;
            }
            return declared;
        };
        let (before, after) = (&words[..at], &words[at + 1..]);
        let sizes = array_sizes(after);
        let mut declared = Self::result(before);
        declared.name = words[at].to_owned();
        declared.written = words.join(" ");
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
    pub fn result(words: &[&str]) -> Self {
        let depth = words.iter().filter(|word| **word == "*").count();
        let mut words = words.to_vec();
        words.retain(|word| is_name(word) && !QUALIFIERS.contains(word));
        let base = if words.is_empty() { "int".to_owned() } else { words.join(" ") };
        let (name, written) = (String::new(), String::new());
        Self { name, scalar: scalar(&base), base, depth, row: None, written }
    }

    /// Whether it is an integer behind this many pointers.
    pub fn is_integer_at(&self, depth: usize) -> bool {
        self.depth == depth
            && matches!(self.scalar, Scalar::Signed | Scalar::Unsigned | Scalar::Char)
    }

    /// Signed or not.
    pub fn is_made_of_chars(&self) -> bool {
        self.scalar != Scalar::Other && self.base.contains("char")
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

/// `None` where the words are only a type, as in `const size_t *` or `struct node`.
fn name_position(words: &[&str]) -> Option<usize> {
    let name = declared_name(words)?;
    let end = words.iter().position(|word| *word == "[").unwrap_or(words.len());
    let at = words[..end].iter().rposition(|word| *word == name)?;
    let mut earlier = words[..at].iter().filter(|word| is_name(word) && !QUALIFIERS.contains(word));
    let follows_type =
        earlier.next_back().is_some_and(|word| !matches!(*word, "struct" | "union" | "enum"));
    (follows_type && !TYPE_WORDS.contains(&name) && !QUALIFIERS.contains(&name)).then_some(at)
}

pub fn scalar(base: &str) -> Scalar {
    let has = |wanted: &[&str]| base.split(' ').any(|word| wanted.contains(&word));
    match base {
        "void" => Scalar::Void,
        "char" => Scalar::Char,
        _ if !base.split(' ').all(|word| TYPE_WORDS.contains(&word)) => Scalar::Other,
        _ if has(&["float", "double"]) => Scalar::Real,
        _ if has(&["unsigned", "_Bool"]) => Scalar::Unsigned,
        _ => Scalar::Signed,
    }
}
