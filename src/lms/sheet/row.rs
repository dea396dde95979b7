//! One row of a sheet. It knows where it lies in the text, so a cell can be replaced in place and
//! quoted as its neighbours are.

use super::splice::CellEdit;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Debug, Clone)]
pub struct SheetRow {
    /// The line of the file that it starts on, from 1.
    pub line: usize,
    pub(super) cells: Vec<String>,
    /// Where it lies in the sheet's text, without its line end.
    pub(super) span: Range<usize>,
    new_values: BTreeMap<usize, String>,
}

impl SheetRow {
    pub(super) fn new(line: usize, cells: Vec<String>, span: Range<usize>) -> Self {
        Self { line, cells, span, new_values: BTreeMap::new() }
    }

    /// As it was read, without the blanks around it. A short row's missing cells are empty.
    pub fn cell(&self, column: usize) -> &str {
        let Some(cell) = self.cells.get(column) else { return "" };
        let cell = cell.trim_matches(is_padding);
        // In `a, "b"` the space keeps a CSV reader from seeing the quotes.
        cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    /// How many cells are not empty.
    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Takes effect when the sheet is written.
    pub fn set(&mut self, column: usize, value: String) {
        self.new_values.insert(column, value);
    }

    pub(super) fn edits(&self, text: &str, delimiter: char) -> Vec<CellEdit> {
        if self.new_values.is_empty() {
            return Vec::new();
        }
        let fields = self.field_spans(text, delimiter);
        let all_quoted = fields.iter().all(|field| is_quoted(text, field));
        let mut width = fields.len();
        let mut edits = Vec::new();
        for (&column, value) in &self.new_values {
            let range = fields.get(column).cloned().unwrap_or(self.span.end..self.span.end);
            // A short row gains the separators that it lacks.
            let mut replacement = delimiter.to_string().repeat((column + 1).saturating_sub(width));
            width = width.max(column + 1);
            let needs_quotes = value.contains(['"', '\r', '\n', delimiter]);
            if needs_quotes || all_quoted || is_quoted(text, &range) {
                replacement.push_str(&format!("\"{}\"", value.replace('"', "\"\"")));
            } else {
                replacement.push_str(value);
            }
            edits.push(CellEdit { range, replacement });
        }
        edits
    }

    /// Where each cell lies, quotes and all. The csv crate gives positions only for whole rows.
    fn field_spans(&self, text: &str, delimiter: char) -> Vec<Range<usize>> {
        let mut fields = Vec::new();
        let mut start = self.span.start;
        let mut in_quotes = false;
        // A quote opens at the start of a field, or straight after one that closed, as in `""`.
        let mut quote_would_open = true;
        for (offset, c) in text[self.span.clone()].char_indices() {
            if c == delimiter && !in_quotes {
                let end = self.span.start + offset;
                fields.push(start..end);
                start = end + c.len_utf8();
                quote_would_open = true;
            } else if c == '"' && in_quotes {
                in_quotes = false;
                quote_would_open = true;
            } else {
                in_quotes |= c == '"' && quote_would_open;
                quote_would_open = false;
            }
        }
        fields.push(start..self.span.end);
        fields
    }
}

fn is_quoted(text: &str, field: &Range<usize>) -> bool {
    text[field.clone()].starts_with('"')
}

/// Zero-width characters come along when an id is pasted from a web page.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}
