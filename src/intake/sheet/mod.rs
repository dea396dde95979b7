//! A roster or gradebook as a spreadsheet saved it. Rows that are not edited keep their bytes.

mod heading;
mod link;

pub use heading::{Role, words};
pub use link::{Basis, Directory, Links, Person, participant_number};

use crate::error::{Context, Error, Result};
use crate::text;
use crate::text::SafeText;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

/// How far down the headings may be.
const TITLE_ROWS: usize = 40;

#[derive(Debug, Clone)]
pub struct Sheet {
    /// For messages.
    pub name: String,
    pub delimiter: u8,
    /// Every row that is not an empty line.
    pub rows: Vec<Row>,
    /// The index of the row of headings.
    pub header: usize,
    text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    cells: Vec<String>,
    span: Range<usize>,
    edits: Vec<(usize, String)>,
}

impl Row {
    /// Without the blanks around it. A short row's missing cells are empty.
    pub fn cell(&self, column: usize) -> &str {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
        let cell = self.cells.get(column).map_or("", |cell| cell.trim_matches(is_padding));
        cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn set(&mut self, column: usize, value: String) {
        self.edits.push((column, value));
    }
}

impl Sheet {
    /// Reads a file, in which `known` are headings that the user has named.
    pub fn read(path: &Path, known: &[&str]) -> Result<Self> {
        let bytes = std::fs::read(path).or_usage(format_args!("cannot read {}", path.display()))?;
        Self::parse(&path.display().to_string(), &bytes, known)
    }

    pub fn parse(name: &str, bytes: &[u8], known: &[&str]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::usage(format!(
                "{name} is a workbook or a zip. Save the sheet as CSV"
            )));
        }
        let text::Decoded { text, encoding, has_byte_order_mark: has_mark, .. } =
            text::decode_verbatim(bytes);
        let known: Vec<_> = known.iter().map(|heading| words(heading)).collect();
        let readings = b"|\t;,".iter().filter_map(|&delimiter| {
            let (rows, is_closed) = split(&text, delimiter);
            let (fit, Reverse(header)) = best_header(&rows, &known)?;
            Some((fit, delimiter, rows, header, is_closed))
        });
        let Some((_, delimiter, rows, header, is_closed)) = readings.max_by_key(|(fit, ..)| *fit)
        else {
            return Err(Error::usage(format!("{name} is empty")));
        };
        let name = name.to_owned();
        let sheet = Self { name, delimiter, rows, header, text, encoding, has_mark };
        match sheet.rows.last() {
            Some(row) if !is_closed => Err(sheet.error(row, "a quotation mark is never closed")),
            _ => Ok(sheet),
        }
    }

    pub fn headings(&self) -> &Row {
        &self.rows[self.header]
    }

    pub fn width(&self) -> usize {
        self.headings().cells.len()
    }

    /// The rows below the headings, with their indexes.
    pub fn body(&self) -> impl Iterator<Item = (usize, &Row)> {
        let below = self.rows.iter().enumerate().skip(self.header + 1);
        below.filter(|(_, row)| row.filled() > 0 && row.cells != self.headings().cells)
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        Role::of(self.headings().cell(column))
    }

    pub fn columns(&self, role: Role) -> Vec<usize> {
        (0..self.width()).filter(|&column| self.role(column) == Some(role)).collect()
    }

    /// Headings in backquotes, for a message.
    pub fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let headings = columns.into_iter().map(|column| self.headings().cell(column));
        let quoted = headings.map(|heading| format!("`{}`", SafeText::line(heading, 80)));
        quoted.collect::<Vec<_>>().join(", ")
    }

    pub fn name_columns(&self) -> NameColumns {
        let column = |role| self.columns(role).first().copied();
        let (first, last) = (column(Role::FirstName), column(Role::LastName));
        NameColumns { first, last, whole: column(Role::Name) }
    }

    /// Where Sakai's `grades.csv` has the grade: fifth, or fourth in a sheet of groups.
    pub fn sakai_grade_column(&self) -> usize {
        let by_heading = [4, 3].into_iter().find(|&column| self.role(column) == Some(Role::Grade));
        by_heading.unwrap_or(if self.width() == 6 { 3 } else { 4 })
    }

    /// An unquoted separator moves every later cell into the wrong column.
    pub fn check_width(&self, row: &Row) -> Result<()> {
        if row.cells().skip(self.width()).all(str::is_empty) {
            return Ok(());
        }
        let separator = char::from(self.delimiter).escape_default();
        let why =
            format!("more cells than headings. Put quotes round a cell that holds `{separator}`");
        Err(self.error(row, why))
    }

    pub fn error(&self, row: &Row, why: impl std::fmt::Display) -> Error {
        Error::usage(format!("{}, line {}: {why}", self.name, row.line))
    }

    pub fn line_end(&self) -> &'static str {
        let after = self.text.get(self.headings().span.end..).unwrap_or_default();
        ["\r\n", "\r"].into_iter().find(|end| after.starts_with(end)).unwrap_or("\n")
    }

    /// The text with its edits made.
    pub fn to_text(&self) -> String {
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for row in self.rows.iter().filter(|row| !row.edits.is_empty()) {
            text.push_str(&self.text[copied..row.span.start]);
            text.push_str(&self.rewrite(row));
            copied = row.span.end;
        }
        text + &self.text[copied..]
    }

    fn rewrite(&self, row: &Row) -> String {
        let raw = &self.text[row.span.clone()];
        let mut fields = raw_fields(raw, char::from(self.delimiter));
        let all_quoted = fields.iter().all(|field| field.starts_with('"'));
        for (column, value) in &row.edits {
            fields.resize(fields.len().max(column + 1), String::new());
            let is_plain = !value.contains(['"', '\r', '\n', char::from(self.delimiter)]);
            fields[*column] = if is_plain && !all_quoted && !fields[*column].starts_with('"') {
                value.clone()
            } else {
                format!("\"{}\"", value.replace('"', "\"\""))
            };
        }
        fields.join(&char::from(self.delimiter).to_string())
    }

    /// `text` in the encoding that the sheet came in.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let marked = || self.has_mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
        match self.encoding {
            encoding if encoding == UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
            encoding if encoding == UTF_8 => self.encode_as_utf8(text),
            encoding => encoding.encode(text).0.into_owned(),
        }
    }

    pub fn encode_as_utf8(&self, text: &str) -> Vec<u8> {
        format!("{}{text}", if self.has_mark { "\u{feff}" } else { "" }).into_bytes()
    }
}

pub struct NameColumns {
    first: Option<usize>,
    last: Option<usize>,
    whole: Option<usize>,
}

impl NameColumns {
    /// The student's name in a row, from one column or from two.
    pub fn name(&self, row: &Row) -> Option<String> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let (first, last) = (cell(self.first), cell(self.last));
        // Beside a column of first names alone, `Name` is the surname.
        let whole = if first.is_empty() || last.is_empty() { cell(self.whole) } else { "" };
        let parts: Vec<_> =
            [first, whole, last].into_iter().flat_map(str::split_whitespace).collect();
        (!parts.is_empty()).then(|| super::names::printable(&parts.join(" ")))
    }
}

/// The rows, and whether every quoted cell was closed.
fn split(text: &str, delimiter: u8) -> (Vec<Row>, bool) {
    // An unclosed quote swallows the rest of the file, and with it this last row.
    const LAST_ROW: &str = "\0";
    let padded = format!("{text}\n{LAST_ROW}");
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(padded.as_bytes());
    let (mut rows, mut record) = (Vec::<Row>::new(), csv::StringRecord::new());
    let (mut from, mut line, mut counted) = (0, 1, 0);
    while let Ok(true) = reader.read_record(&mut record) {
        let to = reader.position().byte() as usize;
        let raw = padded.get(from..to).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let start = to - raw.len();
        let between = padded.get(counted..start).unwrap_or_default();
        line += between.matches('\n').count().max(between.matches('\r').count());
        let span = start..start + raw.trim_end_matches(['\r', '\n']).len();
        let cells = record.iter().map(str::to_owned).collect();
        rows.push(Row { line, cells, span, edits: Vec::new() });
        (from, counted) = (to, start);
    }
    let is_closed = rows.pop_if(|row| row.cells == [LAST_ROW]).is_some();
    (rows, is_closed)
}

/// The row with the most familiar headings, and then with the most cells.
fn best_header(rows: &[Row], known: &[String]) -> Option<((usize, usize), Reverse<usize>)> {
    let is_familiar = |cell: &String| Role::of(cell).is_some() || known.contains(cell);
    let filled = rows.iter().enumerate().filter(|(_, row)| row.filled() > 0).take(TITLE_ROWS);
    let fits = filled.map(|(index, row)| {
        let familiar: BTreeSet<_> = row.cells().map(words).filter(is_familiar).collect();
        // Alone, `Mark` is more likely a student.
        let familiar = if familiar.iter().eq(["mark"]) { 0 } else { familiar.len() };
        // With nothing familiar, a row of students can be fuller than its headings.
        let textual = row.cells().filter(|cell| cell.contains(char::is_alphabetic)).count();
        ((familiar, textual), Reverse(index))
    });
    fits.max()
}

/// A record's fields as they were written, quotes and all.
fn raw_fields(record: &str, delimiter: char) -> Vec<String> {
    let (mut fields, mut field) = (Vec::new(), String::new());
    // A quote is special at the start of a field, and straight after the quote that closed it.
    let (mut quoted, mut may_open) = (false, true);
    for c in record.chars() {
        if c == delimiter && !quoted {
            fields.push(std::mem::take(&mut field));
            may_open = true;
            continue;
        }
        field.push(c);
        (quoted, may_open) = match c {
            '"' if quoted => (false, true),
            '"' if may_open => (true, false),
            _ => (quoted, false),
        };
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 2000, ..Default::default() })]

        #[test]
        fn an_edit_changes_one_cell_and_no_other(body in "[ab\",;\r\n é]{0,40}", pick in 0..9usize) {
            let text = format!("id,name,email,grade\n{body}");
            let Ok(mut sheet) = Sheet::parse("sheet", text.as_bytes(), &[]) else { return Ok(()) };
            prop_assert_eq!(sheet.to_text(), text);
            let mut expected: Vec<_> = sheet.rows.iter().map(|row| row.cells.clone()).collect();
            let row = pick % expected.len();
            let width = expected[row].len().max(2);
            expected[row].resize(width, String::new());
            expected[row][1] = "1,\"5".to_owned();
            sheet.rows[row].set(1, "1,\"5".to_owned());
            let (rows, _) = split(&sheet.to_text(), b',');
            prop_assert_eq!(rows.into_iter().map(|row| row.cells).collect::<Vec<_>>(), expected);
        }
    }
}
