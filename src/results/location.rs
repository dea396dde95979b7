//! A place in a student's code.

use crate::file_name::FileName;
use crate::text::SafeText;
use serde::{Deserialize, Serialize};

/// A line of a submitted file, numbered as the student's editor shows it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: SafeText,
    pub line: u32,
}

impl Location {
    pub fn new(path: &str, line: u32) -> Self {
        Self { file: FileName::new(path).shown(), line }
    }

    /// A place that a driver reported, with its file's name cut down to one line.
    pub fn bounded(&self) -> Self {
        Self::new(&self.file, self.line)
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
