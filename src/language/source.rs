//! A source file as a language is given it, and what a language says that it declares.

use crate::file_name::FileName;
use crate::files::TextFile;
use crate::syntax::ParseLimit;
use encoding_rs::{Encoding, UTF_8};
use std::collections::BTreeSet;

/// A submitted file as text with LF line ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// The student's own name for it, which every message uses.
    pub path: String,
    pub text: String,
    /// The file as it was handed in, for formats that decoding would spoil.
    pub bytes: Vec<u8>,
    /// What `bytes` were read as.
    pub encoding: &'static Encoding,
    /// It is the course's, from `provided`, and stands where the student's copy would.
    pub is_provided: bool,
}

impl Source {
    pub fn from_text(path: &str, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            text: text.to_owned(),
            bytes: text.into(),
            encoding: UTF_8,
            is_provided: false,
        }
    }

    pub fn file_name(&self) -> FileName<'_> {
        FileName::new(&self.path)
    }
}

impl From<&TextFile> for Source {
    fn from(file: &TextFile) -> Self {
        Self::from_text(&file.name, &file.text)
    }
}

/// A source file as its author sees it in an editor. Reported lines count in this text.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Listing {
    pub path: String,
    pub language: String,
    pub text: String,
    /// For each problem whose code is in it, the line at which that starts.
    #[serde(default)]
    pub problem_lines: std::collections::BTreeMap<String, u32>,
}

/// What a file declares, as far as choosing files needs to know.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The classes it declares, or `None` where a module is named by its file's stem.
    pub modules: Option<Vec<String>>,
    pub functions: Vec<Definition>,
    /// Whether it can be run as a program.
    pub has_main: bool,
    /// Whether it is linked with the other files, so that any one's `main` can start the program.
    pub is_linked: bool,
    /// Names by which other files can use this one.
    pub provides: BTreeSet<String>,
    /// Names that it may need from other files.
    pub uses: BTreeSet<String>,
    /// Whether the text alone shows that it is in this language, whatever the file is called.
    pub unmistakable: bool,
    /// Set where the rest had to be guessed from its lines.
    pub unparsed: Option<ParseLimit>,
    pub parse_steps: usize,
}

/// A function that a file defines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub line: u32,
}

impl Definition {
    pub fn new(name: &str, line: u32) -> Self {
        Self { name: name.to_owned(), line }
    }
}
