//! A whole sheet: its rows and columns, errors that name its lines, and its edited form.

use super::heading::ColumnRole;
use super::parse::{ParsedSheet, parse};
use super::row::SheetRow;
use super::splice::{self, CellEdit};
use super::workbook;
use crate::error::{Context, Error, Result};
use crate::intake::printable;
use crate::text::{self, Decoded, SafeText};
use std::fmt::Display;
use std::path::Path;

/// The bytes of a file of text, or those of a workbook as CSV.
pub fn read_as_text(path: &Path) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).or_usage(format_args!("cannot read {name}"))?;
    if workbook::is_workbook(&bytes) { workbook::to_csv(&name, &bytes) } else { Ok(bytes) }
}

#[derive(Debug, Clone)]
pub struct Sheet {
    /// For messages.
    pub name: String,
    pub delimiter: char,
    /// Every row that is not an empty line.
    pub rows: Vec<SheetRow>,
    /// The index of the row of headings.
    pub header: usize,
    bytes: Vec<u8>,
    decoded: Decoded,
}

impl Sheet {
    /// `named_headings` are those that the user gave as options, which help to find their row.
    pub fn read(path: &Path, named_headings: &[&str]) -> Result<Self> {
        Self::parse(&path.display().to_string(), read_as_text(path)?, named_headings)
    }

    pub fn parse(name: &str, bytes: Vec<u8>, named_headings: &[&str]) -> Result<Self> {
        let decoded = text::decode_verbatim(&bytes);
        if decoded.text.lines().next().is_some_and(|first| first.contains('\0')) {
            let why = "is not plain text, and may be UTF-16 with no byte-order mark. Save it as CSV in UTF-8";
            return Err(Error::usage(format!("{name} {why}")));
        }
        let Some(parsed) = parse(&decoded.text, named_headings) else {
            return Err(Error::usage(format!("{name} is empty")));
        };
        let ParsedSheet { delimiter, rows, header, ends_in_quotes, .. } = parsed;
        let delimiter = char::from(delimiter);
        let sheet = Self { name: name.to_owned(), delimiter, rows, header, bytes, decoded };
        if ends_in_quotes && let Some(row) = sheet.rows.last() {
            return Err(sheet.error(row, "a quotation mark is never closed"));
        }
        Ok(sheet)
    }

    pub fn headings(&self) -> &SheetRow {
        &self.rows[self.header]
    }

    pub fn rows_above_headings(&self) -> &[SheetRow] {
        &self.rows[..self.header]
    }

    pub fn width(&self) -> usize {
        self.headings().cells.len()
    }

    /// The filled rows below the headings, with their indexes. Headings that are repeated, as
    /// where two sections' lists were pasted together, are passed over.
    pub fn body(&self) -> impl Iterator<Item = (usize, &SheetRow)> {
        let below = self.rows.iter().enumerate().skip(self.header + 1);
        below.filter(|(_, row)| row.filled() > 0 && row.cells != self.headings().cells)
    }

    /// One column of [`Self::body`].
    pub fn cells_under(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body().map(move |(_, row)| row.cell(column))
    }

    pub fn role(&self, column: usize) -> Option<ColumnRole> {
        ColumnRole::of(self.headings().cell(column))
    }

    pub fn columns(&self, role: ColumnRole) -> Vec<usize> {
        (0..self.width()).filter(|&column| self.role(column) == Some(role)).collect()
    }

    /// The columns of the first role, then those of the second, and so on.
    pub fn columns_of_each(&self, roles: &[ColumnRole]) -> Vec<usize> {
        roles.iter().flat_map(|&role| self.columns(role)).collect()
    }

    pub fn first_column(&self, role: ColumnRole) -> Option<usize> {
        self.columns(role).first().copied()
    }

    pub fn name_columns(&self) -> NameColumns {
        NameColumns {
            first: self.first_column(ColumnRole::FirstName),
            last: self.first_column(ColumnRole::LastName),
            whole: self.first_column(ColumnRole::Name),
        }
    }

    /// In backquotes, for a message.
    pub fn quote_heading(&self, column: usize) -> String {
        format!("`{}`", SafeText::line(self.headings().cell(column), 80))
    }

    pub fn quote_headings(&self, columns: &[usize]) -> String {
        let quoted: Vec<_> = columns.iter().map(|&column| self.quote_heading(column)).collect();
        quoted.join(", ")
    }

    /// An unquoted separator moves every later cell into the wrong column.
    pub fn check_width(&self, row: &SheetRow) -> Result<()> {
        if row.cells().skip(self.width()).all(str::is_empty) {
            return Ok(());
        }
        let separator = self.delimiter.escape_default();
        let why =
            format!("more cells than headings. Put quotes round a cell that holds `{separator}`");
        Err(self.error(row, why))
    }

    pub fn error(&self, row: &SheetRow, why: impl Display) -> Error {
        Error::usage(format!("{}, line {}: {why}", self.name, row.line))
    }

    pub fn line_end(&self) -> &'static str {
        let after = self.decoded.text.get(self.headings().span.end..).unwrap_or_default();
        ["\r\n", "\r"].into_iter().find(|end| after.starts_with(end)).unwrap_or("\n")
    }

    pub fn into_original_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The file with its edits made, in the encoding that it came in.
    pub fn edited_bytes(&self) -> Vec<u8> {
        splice::edit_bytes(&self.bytes, self.decoded.encoding, &self.decoded.text, &self.edits())
    }

    pub fn edited_text(&self) -> String {
        splice::edit_text(&self.decoded.text, &self.edits())
    }

    /// `text` as UTF-8, with a byte-order mark if the sheet came with one.
    pub fn encode_as_utf8(&self, text: &str) -> Vec<u8> {
        let mark = if self.decoded.has_byte_order_mark { "\u{feff}" } else { "" };
        format!("{mark}{text}").into_bytes()
    }

    /// Whether a row of either would read the same in the other.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        self.delimiter == other.delimiter && self.headings().cells == other.headings().cells
    }

    /// This sheet in UTF-8, with some `rows` of `other` below its own.
    pub fn with_rows(&self, other: &Self, rows: &[&SheetRow]) -> Result<Self> {
        let mut text = self.decoded.text.trim_end_matches(['\r', '\n']).to_owned();
        for row in rows {
            text += self.line_end();
            text += other.decoded.text.get(row.span.clone()).unwrap_or_default();
        }
        text += self.line_end();
        Self::parse(&self.name, self.encode_as_utf8(&text), &[])
    }

    fn edits(&self) -> Vec<CellEdit> {
        self.rows.iter().flat_map(|row| row.edits(&self.decoded.text, self.delimiter)).collect()
    }
}

pub struct NameColumns {
    first: Option<usize>,
    last: Option<usize>,
    whole: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameOrder {
    GivenFirst,
    FamilyFirst,
}

impl NameColumns {
    /// A name in one column may be written as "Family, Given".
    pub fn in_order(&self, row: &SheetRow, order: NameOrder) -> Option<String> {
        let name = self.name(row)?;
        let in_columns = (optional_cell(row, self.last), optional_cell(row, self.first));
        let in_columns =
            Some(in_columns).filter(|(last, first)| !last.is_empty() && !first.is_empty());
        Some(match in_columns.or_else(|| name.split_once(',')) {
            Some((last, first)) if order == NameOrder::GivenFirst => format!("{first} {last}"),
            Some((last, first)) => format!("{last} {first}"),
            None => name.clone(),
        })
    }

    /// The student's name in a row, from one column or from two.
    pub fn name(&self, row: &SheetRow) -> Option<String> {
        let first = optional_cell(row, self.first);
        let last = optional_cell(row, self.last);
        let has_both = !first.is_empty() && !last.is_empty();
        // Beside a column of first names alone, `Name` is the surname.
        let whole = if has_both { "" } else { optional_cell(row, self.whole) };
        let name = format!("{first} {whole} {last}");
        let parts: Vec<_> = name.split_whitespace().collect();
        if parts.is_empty() { None } else { Some(printable(&parts.join(" "))) }
    }
}

fn optional_cell(row: &SheetRow, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}
