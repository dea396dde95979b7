//! The headings that part a notebook's cells in its text, and the way back from a line to its cell.

use crate::file_name::FileName;
use crate::results::{CellLine, Location};
use lazy_regex::regex_captures;

pub const EXTENSION: &str = "ipynb";

/// Where each of a notebook's cells begins. It is empty for any other file.
pub struct CellMap {
    /// The line of each heading, and its cell's number.
    headings: Vec<(u32, u32)>,
}

/// Also with something added, as in `lab.ipynb.json`.
pub fn is_notebook(path: &str) -> bool {
    FileName::new(path).endings().iter().any(|ending| ending.starts_with(EXTENSION))
}

pub(super) fn append(source: &mut String, number: u32, text: &str) {
    *source += &format!("# ---- cell {number} ----\n");
    for line in text.lines() {
        // The student's own line must not pass for a heading.
        source.extend([line, if cell_opened_by(line).is_some() { " \n" } else { "\n" }]);
    }
}

fn cell_opened_by(line: &str) -> Option<u32> {
    regex_captures!(r"^# ---- cell ([0-9]+) ----$", line).map(|(_, it)| it.parse().unwrap_or(0))
}

impl CellMap {
    pub fn of(path: &str, text: &str) -> Self {
        let lines = (1..).zip(if is_notebook(path) { text } else { "" }.lines());
        let headings = lines.filter_map(|(line, text)| Some((line, cell_opened_by(text)?)));
        Self { headings: headings.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.headings.is_empty()
    }

    pub fn is_heading(&self, line: u32) -> bool {
        self.headings.binary_search_by_key(&line, |(start, _)| *start).is_ok()
    }

    /// A heading counts as its cell's first line.
    pub fn cell_line(&self, line: u32) -> Option<CellLine> {
        let after = self.headings.partition_point(|(start, _)| *start <= line);
        let (start, number) = self.headings[after.checked_sub(1)?];
        Some(CellLine { number, line: (line - start).max(1) })
    }

    pub fn place(&self, path: &str, line: u32) -> Location {
        Location { cell: self.cell_line(line), ..Location::new(path, line) }
    }
}
