//! A place in a student's code.

use crate::file_name::FileName;
use crate::text::SafeText;
use serde::{Deserialize, Serialize};

/// A line of a submitted file, numbered as the student's editor shows it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: SafeText,
    /// In a notebook, it counts through the text that is made of all the cells.
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<CellLine>,
}

/// A line of a notebook. Cells of every kind are counted from the top, and both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CellLine {
    pub number: u32,
    pub line: u32,
}

impl Location {
    pub fn new(path: &str, line: u32) -> Self {
        Self { file: FileName::new(path).shown(), line, cell: None }
    }

    /// A place that a driver reported, with its file's name cut down to one line.
    pub fn bounded(&self) -> Self {
        Self::new(&self.file, self.line)
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.cell {
            Some(CellLine { number, line }) => {
                write!(f, "{} cell {number}, line {line}", self.file)
            }
            None => write!(f, "{}:{}", self.file, self.line),
        }
    }
}
