//! A problem's `stdin`: how named inputs are written out for a program.
//!
//! A layout also reads its own text back, so that a case that an instructor typed can be shrunk as
//! a generated one is.

use super::document::with_final_newline;
use super::errors::RubricError;
use super::model::domain::Domain;
use crate::value::{Notation, PlainNotation, Value};

const ANY_LINES: &str = "((?s:.*))";

#[derive(Debug, Clone)]
pub struct StdinLayout {
    /// In the order of their first use.
    names: Vec<String>,
    pieces: Vec<LayoutPiece>,
}

/// Each number is a position in `names`.
#[derive(Debug, Clone)]
enum LayoutPiece {
    Text(String),
    /// `{xs}`: items are parted by spaces, and the rows of a table by newlines.
    Value(usize),
    /// `{xs.length}`
    Length(usize),
    /// `{xs.lines}`: each item on its own line.
    Lines(usize),
}

impl StdinLayout {
    /// `declared` is the names in the problem's `inputs`.
    pub(super) fn parse(text: &str, declared: &[&str]) -> Result<Self, RubricError> {
        let mut layout = Self { names: Vec::new(), pieces: Vec::new() };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            layout.pieces.push(LayoutPiece::Text(before.to_owned()));
            let (field, after) = after.split_once('}').ok_or("a `{` is not closed")?;
            layout.add_field(field, declared)?;
            rest = after;
        }
        layout.pieces.push(LayoutPiece::Text(rest.to_owned()));
        Ok(layout)
    }

    /// `field` is what stands between a pair of braces.
    fn add_field(&mut self, field: &str, declared: &[&str]) -> Result<(), RubricError> {
        let (name, part) = field.split_once('.').unwrap_or((field, ""));
        if !declared.contains(&name) {
            return Err(RubricError::unknown("entry of `inputs`", name, declared));
        }
        let position = self.find_or_add_name(name);
        self.pieces.push(match part {
            "" => LayoutPiece::Value(position),
            "length" => LayoutPiece::Length(position),
            "lines" => LayoutPiece::Lines(position),
            _ => return Err(RubricError::unknown("part", part, &["length", "lines"])),
        });
        Ok(())
    }

    fn find_or_add_name(&mut self, name: &str) -> usize {
        if let Some(position) = self.names.iter().position(|known| known == name) {
            return position;
        }
        self.names.push(name.to_owned());
        self.names.len() - 1
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    /// `values` has one for each name.
    pub(super) fn write(&self, values: &[Value]) -> String {
        let mut stdin = String::new();
        for piece in &self.pieces {
            match piece {
                LayoutPiece::Text(text) => stdin += text,
                LayoutPiece::Value(position) => stdin += &write_value(&values[*position], " "),
                LayoutPiece::Lines(position) => stdin += &write_value(&values[*position], "\n"),
                LayoutPiece::Length(position) => stdin += &length(&values[*position]).to_string(),
            }
        }
        with_final_newline(stdin)
    }

    /// The values for which [`Self::write`] gives the same words. `domains` has one for each name.
    pub(super) fn read(&self, stdin: &str, domains: &[Domain]) -> Option<Vec<Value>> {
        let pattern: String = self.pieces.iter().map(|piece| piece.pattern(domains)).collect();
        let pattern = regex::Regex::new(&format!(r"\A{pattern}\s*\z")).ok()?;
        // The layout may end in a newline that the case leaves out.
        let padded = format!("{stdin}\n");
        let captures = pattern.captures(&padded)?;
        let mut fields = captures.iter().skip(1).flatten();

        let mut found = vec![None; domains.len()];
        for piece in &self.pieces {
            match *piece {
                LayoutPiece::Value(position) => {
                    found[position] = read_value(fields.next()?.as_str(), &domains[position]);
                }
                LayoutPiece::Lines(position) => {
                    found[position] = read_lines(fields.next()?.as_str(), &domains[position]);
                }
                LayoutPiece::Text(_) | LayoutPiece::Length(_) => {}
            }
        }
        let values = found.into_iter().collect::<Option<Vec<Value>>>()?;
        // The pattern lets through a length that is not the list's. Writing it out again does not.
        let is_same = self.write(&values).split_whitespace().eq(stdin.split_whitespace());
        if is_same { Some(values) } else { None }
    }
}

impl LayoutPiece {
    /// A regular expression, with one group if the piece holds a value.
    fn pattern(&self, domains: &[Domain]) -> String {
        match self {
            // Spaces are optional, since an empty list may have been typed without those round it.
            Self::Text(text) => regex::escape(text).replace(' ', " *").replace('\n', " *\n"),
            Self::Length(_) => r"\d+".to_owned(),
            Self::Lines(_) => ANY_LINES.to_owned(),
            Self::Value(position) => value_pattern(&domains[*position]).to_owned(),
        }
    }
}

fn value_pattern(domain: &Domain) -> &'static str {
    match domain {
        Domain::Integers { .. } | Domain::Floats { .. } => r"(\S+)",
        _ if has_rows(domain) => ANY_LINES,
        _ => "(.*)",
    }
}

/// Whether its values are lists of lists.
fn has_rows(domain: &Domain) -> bool {
    let Domain::Array { items, .. } = domain else { return false };
    matches!(**items, Domain::Array { .. })
}

fn read_value(text: &str, domain: &Domain) -> Option<Value> {
    match domain {
        Domain::Integers { .. } => text.trim().parse().ok().map(Value::Int),
        Domain::Floats { .. } => text.trim().parse().ok().map(Value::Float),
        Domain::OneOf(options) => {
            options.iter().find(|option| write_value(option, " ") == text.trim()).cloned()
        }
        Domain::Text { .. } => Some(Value::String(text.to_owned())),
        Domain::Array { items, .. } if has_rows(domain) => read_list(text.lines(), items),
        Domain::Array { items, .. } => read_list(text.split_whitespace(), items),
    }
}

fn read_lines(text: &str, domain: &Domain) -> Option<Value> {
    match domain {
        Domain::Array { items, .. } => read_list(text.lines(), items),
        _ => read_value(text, domain),
    }
}

fn read_list<'a>(parts: impl Iterator<Item = &'a str>, items: &Domain) -> Option<Value> {
    let mut values = Vec::new();
    for part in parts {
        values.push(read_value(part, items)?);
    }
    Some(Value::List(values))
}

/// With no quotes or brackets. `separator` parts the items of a list that is no table.
fn write_value(value: &Value, separator: &str) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Char(c) => c.to_string(),
        Value::List(items) => {
            let is_table = matches!(items.first(), Some(Value::List(_)));
            let written: Vec<String> = items.iter().map(|item| write_value(item, " ")).collect();
            written.join(if is_table { "\n" } else { separator })
        }
        other => PlainNotation.value(other),
    }
}

fn length(value: &Value) -> usize {
    match value {
        Value::List(items) => items.len(),
        other => write_value(other, "").chars().count(),
    }
}
