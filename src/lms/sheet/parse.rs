//! Finds a sheet's separator and its row of headings. The two are found together: the right
//! separator is the one under which some row looks most like headings.

use super::heading::ColumnRole;
use super::row::SheetRow;
use crate::lms::words::words;
use std::collections::BTreeSet;

/// In a tie the earlier wins.
const DELIMITERS: &[u8] = b",;\t|";
/// How far down the headings may be.
pub const TITLE_ROWS: usize = 40;

pub struct ParsedSheet {
    pub delimiter: u8,
    pub rows: Vec<SheetRow>,
    pub header: usize,
    /// A quotation mark in the last row is never closed.
    pub ends_in_quotes: bool,
    fit: HeadingFit,
}

/// How much a row looks like headings. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeadingFit {
    familiar_cells: usize,
    /// Numbers are not counted, since a row of students can be fuller than its headings.
    cells_with_letters: usize,
}

/// `named_headings` are those that the user gave as options. An empty sheet gives `None`.
pub fn parse(text: &str, named_headings: &[&str]) -> Option<ParsedSheet> {
    let named_headings: Vec<_> = named_headings.iter().map(|heading| words(heading)).collect();
    let mut best: Option<ParsedSheet> = None;
    for &delimiter in DELIMITERS {
        let Some(parsed) = parse_with(text, delimiter, &named_headings) else { continue };
        if best.as_ref().is_none_or(|best| parsed.fit > best.fit) {
            best = Some(parsed);
        }
    }
    best
}

fn parse_with(text: &str, delimiter: u8, named_headings: &[String]) -> Option<ParsedSheet> {
    // The csv crate forgives an unclosed quote, which then swallows the rest of the file. An extra
    // row shows this up by going missing.
    const EXTRA_ROW: &str = "\0";
    let mut rows = split_rows(&format!("{text}\n{EXTRA_ROW}"), delimiter);
    let ends_in_quotes = rows.pop_if(|row| row.cells == [EXTRA_ROW]).is_none();

    let mut header = 0;
    let mut best_fit = None;
    let filled_rows = rows.iter().enumerate().filter(|(_, row)| row.filled() > 0);
    for (index, row) in filled_rows.take(TITLE_ROWS) {
        let fit = Some(heading_fit(row, named_headings));
        if fit > best_fit {
            best_fit = fit;
            header = index;
        }
    }
    Some(ParsedSheet { delimiter, rows, header, ends_in_quotes, fit: best_fit? })
}

fn heading_fit(row: &SheetRow, named_headings: &[String]) -> HeadingFit {
    let mut familiar = BTreeSet::new();
    for cell in row.cells().map(words) {
        if ColumnRole::of(&cell).is_some() || named_headings.contains(&cell) {
            familiar.insert(cell);
        }
    }
    // Alone, `Mark` is more likely a student.
    if familiar.iter().eq(["mark"]) {
        familiar.clear();
    }
    HeadingFit {
        familiar_cells: familiar.len(),
        cells_with_letters: row.cells().filter(|cell| cell.contains(char::is_alphabetic)).count(),
    }
}

/// Every row that is not an empty line.
pub fn split_rows(text: &str, delimiter: u8) -> Vec<SheetRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    let mut line = 1;
    let mut previous = 0..0;
    while let Ok(true) = reader.read_record(&mut record) {
        // What the reader went through includes empty lines before the row, and its line end.
        let end = reader.position().byte() as usize;
        let raw = text.get(previous.end..end).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let start = end - raw.len();
        line += count_line_ends(text.get(previous.start..start).unwrap_or_default());
        let span = start..start + raw.trim_end_matches(['\r', '\n']).len();
        rows.push(SheetRow::new(line, record.iter().map(str::to_owned).collect(), span));
        previous = start..end;
    }
    rows
}

/// The csv crate counts only LF, and Excel for the Mac ends lines with CR.
fn count_line_ends(text: &str) -> usize {
    text.matches('\n').count().max(text.matches('\r').count())
}
