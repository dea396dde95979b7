//! Reads a rubric's `function`, which is `name(parameter: type, ...) -> type` in every language.
//!
//! The types that it yields are in `value`, below the drivers, which need them and no parser.

use super::errors::RubricError;
use crate::value::{Parameter, Signature, Type};

/// Types are read, and later walked, by recursion.
const DEEPEST: usize = 16;

const NAMED_TYPES: [(&str, Type); 9] = [
    ("int", Type::Int),
    ("long", Type::Long),
    ("bigint", Type::BigInt),
    ("float", Type::Float),
    ("bool", Type::Bool),
    ("char", Type::Char),
    ("string", Type::String),
    ("any", Type::Any),
    ("void", Type::Void),
];
/// As a message lists them.
const COMPOUND_TYPES: [&str; 5] = ["T[]", "T?", "(A, B)", "set<T>", "map<K, V>"];

pub fn parse(text: &str) -> Result<Signature, RubricError> {
    let mut parser = SignatureParser { rest: text };
    let name = parser.name("the function's name")?;
    let parameters = parser.parameters()?;
    let returns = if parser.take("->") { parser.type_or_void(0)? } else { Type::Void };
    if !parser.rest.trim().is_empty() {
        return Err(parser.missing("`->` and a type, or nothing"));
    }
    Ok(Signature { name, parameters, returns })
}

struct SignatureParser<'a> {
    rest: &'a str,
}

impl<'a> SignatureParser<'a> {
    /// Moves past `mark` if that comes next, and says whether it did.
    fn take(&mut self, mark: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(mark) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, mark: &str) -> Result<(), RubricError> {
        if self.take(mark) { Ok(()) } else { Err(self.missing(&format!("`{mark}`"))) }
    }

    fn missing(&self, what: &str) -> RubricError {
        let place = match self.rest.trim() {
            "" => "at the end".to_owned(),
            rest => format!("before `{rest}`"),
        };
        let help = "write \"name(n: int, xs: int[]) -> long\"";
        RubricError::new(format!("expected {what} {place}"), help)
    }

    /// Empty if the next character does not belong.
    fn word(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.rest = &rest[end..];
        &rest[..end]
    }

    fn name(&mut self, what: &str) -> Result<String, RubricError> {
        match self.word(is_name_character) {
            "" => Err(self.missing(what)),
            name => Ok(name.to_owned()),
        }
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>, RubricError> {
        self.expect("(")?;
        let mut parameters: Vec<Parameter> = Vec::new();
        while !self.take(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let name = self.name("a parameter's name")?;
            if parameters.iter().any(|earlier| earlier.name == name) {
                return Err(format!("two parameters are called `{name}`").into());
            }
            self.expect(":")?;
            parameters.push(Parameter { name, kind: self.value_type(0)? });
        }
        Ok(parameters)
    }

    fn value_type(&mut self, depth: usize) -> Result<Type, RubricError> {
        match self.type_or_void(depth)? {
            Type::Void => Err("only a function's result can be `void`".into()),
            kind => Ok(kind),
        }
    }

    fn type_or_void(&mut self, mut depth: usize) -> Result<Type, RubricError> {
        check_depth(depth)?;
        let mut kind = self.type_before_suffixes(depth + 1)?;
        if kind == Type::Void {
            return Ok(kind);
        }
        loop {
            if self.take("[]") {
                kind = Type::List(Box::new(kind));
            } else if self.take("?") {
                kind = Type::Optional(Box::new(kind));
            } else {
                return Ok(kind);
            }
            depth += 1;
            check_depth(depth)?;
        }
    }

    fn type_before_suffixes(&mut self, depth: usize) -> Result<Type, RubricError> {
        if self.take("(") {
            let mut items = vec![self.value_type(depth)?];
            while self.take(",") {
                items.push(self.value_type(depth)?);
            }
            self.expect(")")?;
            return Ok(Type::Tuple(items));
        }
        match self.word(char::is_alphanumeric) {
            "" => Err(self.missing("a type")),
            "set" => {
                self.expect("<")?;
                let item = self.value_type(depth)?;
                self.expect(">")?;
                Ok(Type::Set(Box::new(item)))
            }
            "map" => {
                self.expect("<")?;
                let key = self.value_type(depth)?;
                self.expect(",")?;
                let item = self.value_type(depth)?;
                self.expect(">")?;
                Ok(Type::Map(Box::new(key), Box::new(item)))
            }
            word => named_type(word),
        }
    }
}

/// Wide enough for Racket's `list->tree` and `bst?`.
fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "_-?!*+/<>=%&$^~".contains(c)
}

fn check_depth(depth: usize) -> Result<(), RubricError> {
    if depth > DEEPEST {
        return Err(format!("types nest at most {DEEPEST} deep").into());
    }
    Ok(())
}

fn named_type(word: &str) -> Result<Type, RubricError> {
    let mut choices = Vec::new();
    for (name, kind) in NAMED_TYPES {
        if name == word {
            return Ok(kind);
        }
        choices.push(name);
    }
    if let Some(spelling) = our_spelling(word) {
        let help = format!("did you mean `{spelling}`?");
        return Err(RubricError::new(format!("unknown type `{word}`"), help));
    }
    choices.extend(COMPOUND_TYPES);
    Err(RubricError::unknown("type", word, &choices))
}

/// For a type's name in one of the languages that are graded.
fn our_spelling(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "str" => "string",
        "double" | "f64" => "float",
        "boolean" => "bool",
        "integer" | "i32" => "int",
        "i64" => "long",
        "list" | "array" | "vec" => "T[]",
        "dict" | "hashmap" => "map<K, V>",
        _ => return None,
    })
}
