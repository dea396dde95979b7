//! A problem's `stdin`: how named inputs are written out for a program.

use super::document::Flaw;
use super::model::domain::Domain;
use crate::value::{Notation, PlainNotation, Value};

#[derive(Debug, Clone)]
pub struct StdinLayout {
    /// In the order of their first use.
    names: Vec<String>,
    pieces: Vec<Piece>,
}

/// Each number is a position in `names`.
#[derive(Debug, Clone)]
enum Piece {
    Text(String),
    /// `{xs}`: items are parted by spaces, and the rows of a table by newlines.
    Value(usize),
    /// `{xs.length}`
    Length(usize),
    /// `{xs.lines}`: each item on its own line.
    Lines(usize),
}

impl StdinLayout {
    pub(super) fn parse(text: &str, declared: &[&str]) -> Result<Self, Flaw> {
        let mut layout = Self { names: Vec::new(), pieces: Vec::new() };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            layout.pieces.push(Piece::Text(before.to_owned()));
            let (field, after) = after.split_once('}').ok_or("a `{` is not closed")?;
            let (name, part) = field.split_once('.').unwrap_or((field, ""));
            if !declared.contains(&name) {
                return Err(Flaw::unknown("entry of `inputs`", name, declared.iter().copied()));
            }
            let position = layout.position(name);
            layout.pieces.push(match part {
                "" => Piece::Value(position),
                "length" => Piece::Length(position),
                "lines" => Piece::Lines(position),
                _ => return Err(Flaw::unknown("part", part, ["length", "lines"])),
            });
            rest = after;
        }
        layout.pieces.push(Piece::Text(rest.to_owned()));
        Ok(layout)
    }

    fn position(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    /// `values` has one for each name.
    pub(super) fn write(&self, values: &[Value]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Value(at) => plain(&values[*at], " "),
            Piece::Lines(at) => plain(&values[*at], "\n"),
            Piece::Length(at) => match &values[*at] {
                Value::List(items) => items.len().to_string(),
                other => plain(other, "").chars().count().to_string(),
            },
        };
        super::document::with_final_newline(self.pieces.iter().map(piece).collect())
    }

    /// The values for which [`Self::write`] gives the same words.
    pub(super) fn read(&self, stdin: &str, domains: &[Domain]) -> Option<Vec<Value>> {
        let pattern: String = self.pieces.iter().map(|piece| piece.pattern(domains)).collect();
        let found = regex::Regex::new(&format!(r"\A{pattern}\s*\z")).ok()?;
        let padded = format!("{stdin}\n");
        let captured = found.captures(&padded)?;
        let fields = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Value(at) => Some((*at, false)),
            Piece::Lines(at) => Some((*at, true)),
            _ => None,
        });
        let mut values = vec![None; domains.len()];
        for ((at, by_line), text) in fields.zip(captured.iter().skip(1)) {
            values[at] = read_plain(text?.as_str(), &domains[at], by_line);
        }
        let values: Vec<_> = values.into_iter().collect::<Option<_>>()?;
        let written = self.write(&values);
        written.split_whitespace().eq(stdin.split_whitespace()).then_some(values)
    }
}

impl Piece {
    fn pattern(&self, domains: &[Domain]) -> String {
        match self {
            Self::Text(text) => regex::escape(text).replace(' ', " *").replace('\n', " *\n"),
            Self::Length(_) => r"\d+".to_owned(),
            Self::Lines(_) => "((?s:.*))".to_owned(),
            Self::Value(at) => match &domains[*at] {
                Domain::Integers { .. } | Domain::Floats { .. } => r"(\S+)",
                Domain::Array { items, .. } if matches!(**items, Domain::Array { .. }) => {
                    "((?s:.*))"
                }
                _ => "(.*)",
            }
            .to_owned(),
        }
    }
}

fn read_plain(text: &str, domain: &Domain, by_line: bool) -> Option<Value> {
    match domain {
        Domain::Integers { .. } => text.trim().parse().ok().map(Value::Int),
        Domain::Floats { .. } => text.trim().parse().ok().map(Value::Float),
        Domain::OneOf(options) => options.iter().find(|o| plain(o, " ") == text.trim()).cloned(),
        Domain::Text { .. } => Some(Value::String(text.to_owned())),
        Domain::Array { items, .. } => {
            let parts: Vec<_> = if by_line || matches!(**items, Domain::Array { .. }) {
                text.lines().collect()
            } else {
                text.split_whitespace().collect()
            };
            let values = parts.into_iter().map(|part| read_plain(part, items, false));
            values.collect::<Option<_>>().map(Value::List)
        }
    }
}

fn plain(value: &Value, between: &str) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Char(c) => c.to_string(),
        Value::List(items) => {
            let between = if matches!(items[..], [Value::List(_), ..]) { "\n" } else { between };
            items.iter().map(|item| plain(item, " ")).collect::<Vec<_>>().join(between)
        }
        other => PlainNotation.value(other),
    }
}
