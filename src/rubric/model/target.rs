//! The code that cases run.

use crate::files::TextFile;
use crate::sandbox::InputFile;
use crate::value::Signature;
use std::path::PathBuf;

/// The groups of one problem that name the same code share an id, and so share one build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TargetId(usize);

impl TargetId {
    pub fn new(number: usize) -> Self {
        Self(number)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub id: TargetId,
    /// Accepted spellings of the class, module or file stem. Empty accepts any.
    pub modules: Vec<String>,
    pub function: Option<Signature>,
    /// The instructor's code, built with the submission. `function` may be one of theirs.
    pub helpers: Vec<TextFile>,
    /// The rubric's, and then the problem's.
    pub provided: Vec<ProvidedFile>,
}

/// A source, header, library or data file of the course's, which replaces a student's copy.
#[derive(Debug, Clone, PartialEq)]
pub struct ProvidedFile {
    /// Its bytes as saved. Its name is its last part, or its path within a folder that was listed.
    pub file: InputFile,
    /// Absolute.
    pub path: PathBuf,
}

impl Target {
    /// Whether the two are the same but for their ids.
    pub fn names_same_code(&self, other: &Self) -> bool {
        self.modules == other.modules
            && self.function == other.function
            && self.helpers == other.helpers
            && self.provided == other.provided
    }
}
