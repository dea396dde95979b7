//! Values, and their JSON. Requests come from fairmark, so they are known to be well formed.

use std::fmt::{self, Display, Write};
use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Clone, PartialEq)]
pub enum WireValue {
    Null,
    Bool(bool),
    /// Decimal digits, which suit every width.
    Whole(String),
    Float(String),
    Char(char),
    Text(String),
    /// A constant of an enum.
    Symbol(String),
    /// The text of what has no other form.
    Other(String),
    List(Vec<WireValue>),
    Tuple(Vec<WireValue>),
    Set(Vec<WireValue>),
    Map(Vec<(WireValue, WireValue)>),
    /// An `Err`, with the names by which a case's `throws` may mean it.
    Failed {
        names: Vec<WireValue>,
        message: String,
    },
}

impl WireValue {
    pub fn parse(json: &str) -> Self {
        read(&mut json.chars().peekable())
    }

    pub fn field(&self, name: &str) -> &Self {
        let Self::Map(pairs) = self else { return &Self::Null };
        let found = pairs.iter().find(|(key, _)| key.text() == name);
        found.map_or(&Self::Null, |(_, value)| value)
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Whole(text) | Self::Float(text) => text,
            _ => "",
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items,
            _ => &[],
        }
    }
}

fn read(input: &mut Peekable<Chars>) -> WireValue {
    match input.next() {
        Some('"') => WireValue::Text(read_string(input)),
        Some('[') => WireValue::List(read_items(input)),
        Some('{') => untag(&read_items(input)),
        first => {
            let rest = std::iter::from_fn(|| input.next_if(|c| !matches!(c, ',' | ']' | '}')));
            let word: String = first.into_iter().chain(rest).collect();
            match word.as_str() {
                "null" => WireValue::Null,
                "true" | "false" => WireValue::Bool(word == "true"),
                _ => WireValue::Whole(word),
            }
        }
    }
}

/// The items of an array, or an object's keys and values in turn.
fn read_items(input: &mut Peekable<Chars>) -> Vec<WireValue> {
    let mut items = Vec::new();
    while input.next_if(|c| matches!(c, ']' | '}')).is_none() && input.peek().is_some() {
        items.push(read(input));
        input.next_if(|c| matches!(c, ',' | ':'));
    }
    items
}

fn read_string(input: &mut Peekable<Chars>) -> String {
    let mut text = String::new();
    while let Some(c) = input.next().filter(|c| *c != '"') {
        text.extend(match (c, input.next_if(|_| c == '\\')) {
            (_, Some('n')) => Some('\n'),
            (_, Some('r')) => Some('\r'),
            (_, Some('t')) => Some('\t'),
            (_, Some('b')) => Some('\x08'),
            (_, Some('f')) => Some('\x0c'),
            (_, Some('u')) => {
                let digits: String = input.take(4).collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
            }
            (_, escaped) => escaped.or(Some(c)),
        });
    }
    text
}

fn untag(fields: &[WireValue]) -> WireValue {
    let pair = |pair: &[WireValue]| (pair[0].clone(), pair[1].clone());
    let [tag, content] = fields else {
        return WireValue::Map(fields.chunks(2).map(pair).collect());
    };
    match tag.text() {
        "int" => WireValue::Whole(content.text().to_owned()),
        "float" => WireValue::Float(content.text().to_owned()),
        "char" => WireValue::Char(content.text().chars().next().unwrap_or_default()),
        "tuple" => WireValue::Tuple(content.items().to_vec()),
        "set" => WireValue::Set(content.items().to_vec()),
        "map" => WireValue::Map(content.items().iter().map(|item| pair(item.items())).collect()),
        _ => content.clone(),
    }
}

pub fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '\0'..='\x1f' | '"' | '\\' => write!(json, "\\u{:04x}", u32::from(c)),
            _ => json.write_char(c),
        };
    }
    json + "\""
}

fn joined(items: &[WireValue]) -> String {
    items.iter().map(WireValue::to_string).collect::<Vec<_>>().join(",")
}

/// A hash table's order differs from run to run.
fn sorted(items: impl Iterator<Item = (String, String)>) -> String {
    let mut items: Vec<_> = items.map(|(key, json)| (key.parse::<i64>().ok(), key, json)).collect();
    items.sort();
    items.into_iter().map(|(.., json)| json).collect::<Vec<_>>().join(",")
}

impl Display for WireValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Whole(digits) if digits.len() < 19 => f.write_str(digits),
            Self::Whole(digits) => write!(f, r#"{{"int":"{digits}"}}"#),
            Self::Float(digits) => write!(f, r#"{{"float":"{digits}"}}"#),
            Self::Char(c) => write!(f, r#"{{"char":{}}}"#, quoted(&c.to_string())),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Symbol(name) => write!(f, r#"{{"symbol":{}}}"#, quoted(name)),
            Self::Other(text) => write!(f, r#"{{"other":{}}}"#, quoted(text)),
            Self::List(items) => write!(f, "[{}]", joined(items)),
            Self::Tuple(items) => write!(f, r#"{{"tuple":[{}]}}"#, joined(items)),
            Self::Set(items) => {
                let items = items.iter().map(|item| (item.to_string(), item.to_string()));
                write!(f, r#"{{"set":[{}]}}"#, sorted(items))
            }
            Self::Map(pairs) => {
                let pairs = pairs.iter().map(|(k, v)| (k.to_string(), format!("[{k},{v}]")));
                write!(f, r#"{{"map":[{}]}}"#, sorted(pairs))
            }
            Self::Failed { message: text, .. } => {
                write!(f, r#"{{"other":{}}}"#, quoted(&format!("Err({text})")))
            }
        }
    }
}
