//! Reads `name(parameter: type, ...) -> type`.

use super::document::Flaw;
use crate::value::{Parameter, Signature, Type};

const DEEPEST: usize = 16;

const NAMED: [(&str, Type); 9] = [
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

pub fn parse(text: &str) -> Result<Signature, Flaw> {
    let mut reader = Reader { rest: text };
    let name = reader.name("the function's name")?;
    reader.expect("(")?;
    let mut parameters: Vec<Parameter> = Vec::new();
    while !reader.take(")") {
        if !parameters.is_empty() {
            reader.expect(",")?;
        }
        let name = reader.name("a parameter's name")?;
        if parameters.iter().any(|earlier| earlier.name == name) {
            return Err(format!("two parameters are called `{name}`").into());
        }
        reader.expect(":")?;
        parameters.push(Parameter { name, kind: reader.value_type(0)? });
    }
    let returns = if reader.take("->") { reader.any_type(0)? } else { Type::Void };
    if !reader.rest.trim().is_empty() {
        return Err(reader.missing("`->` and a type, or nothing"));
    }
    Ok(Signature { name, parameters, returns })
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), Flaw> {
        if self.take(mark) { Ok(()) } else { Err(self.missing(&format!("`{mark}`"))) }
    }

    fn missing(&self, what: &str) -> Flaw {
        let place = match self.rest.trim() {
            "" => "at the end".to_owned(),
            rest => format!("before `{rest}`"),
        };
        Flaw::new(format!("expected {what} {place}"), "write \"name(n: int, xs: int[]) -> long\"")
    }

    fn word(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        self.rest = rest;
        word
    }

    /// Wide enough for Racket's `list->tree` and `bst?`.
    fn name(&mut self, what: &str) -> Result<String, Flaw> {
        match self.word(|c| c.is_alphanumeric() || "_-?!*+/<>=%&$^~".contains(c)) {
            "" => Err(self.missing(what)),
            name => Ok(name.to_owned()),
        }
    }

    fn value_type(&mut self, depth: usize) -> Result<Type, Flaw> {
        match self.any_type(depth)? {
            Type::Void => Err("only a function's result can be `void`".into()),
            kind => Ok(kind),
        }
    }

    fn any_type(&mut self, mut depth: usize) -> Result<Type, Flaw> {
        let too_deep = || format!("types nest at most {DEEPEST} deep").into();
        if depth > DEEPEST {
            return Err(too_deep());
        }
        let mut kind = self.base_type(depth + 1)?;
        while kind != Type::Void {
            kind = if self.take("[]") {
                Type::List(Box::new(kind))
            } else if self.take("?") {
                Type::Optional(Box::new(kind))
            } else {
                break;
            };
            depth += 1;
            if depth > DEEPEST {
                return Err(too_deep());
            }
        }
        Ok(kind)
    }

    fn base_type(&mut self, depth: usize) -> Result<Type, Flaw> {
        if self.take("(") {
            let mut items = vec![self.value_type(depth)?];
            while self.take(",") {
                items.push(self.value_type(depth)?);
            }
            return self.expect(")").map(|()| Type::Tuple(items));
        }
        match self.word(char::is_alphanumeric) {
            "" => Err(self.missing("a type")),
            collection @ ("set" | "map") => {
                self.expect("<")?;
                let first = Box::new(self.value_type(depth)?);
                let kind = if collection == "map" {
                    self.expect(",")?;
                    Type::Map(first, Box::new(self.value_type(depth)?))
                } else {
                    Type::Set(first)
                };
                self.expect(">").map(|()| kind)
            }
            word => named(word),
        }
    }
}

fn named(word: &str) -> Result<Type, Flaw> {
    let found = NAMED.into_iter().find(|(name, _)| *name == word);
    found.map(|(_, kind)| kind).ok_or_else(|| {
        if let Some(spelling) = our_spelling(word) {
            return Flaw::new(
                format!("unknown type `{word}`"),
                format!("did you mean `{spelling}`?"),
            );
        }
        let forms = ["T[]", "T?", "(A, B)", "set<T>", "map<K, V>"];
        Flaw::unknown("type", word, NAMED.map(|(name, _)| name).into_iter().chain(forms))
    })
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
