//! How each language is read, built and started. `docs/architecture.md` shows how to add one.

pub mod assets;
mod c;
mod custom;
pub mod driver;
mod java;
pub mod locate;
pub mod protocol;
mod python;
mod racket;
mod registry;
mod rust;
mod shared;
mod toolchain;

pub use registry::{BUILT_IN, language_for};
pub use toolchain::{Build, Entry, Obstacle, ObstacleKind, Toolchain, Unit};

use crate::error::Result;
use crate::rubric::{LanguageChoice, Target};
use crate::sandbox::Sandbox;
use crate::value::Notation;
use std::collections::BTreeSet;

/// What can be known of a language without its tools installed.
pub trait Language: Send + Sync {
    fn name(&self) -> &str;

    /// Without the dot, in lower case.
    fn extensions(&self) -> Vec<&str>;

    /// Reads what a file declares. It must cope with code that does not compile.
    fn outline(&self, source: &Source) -> Outline;

    /// A rubric's function name in this language's convention. The rubric's own spelling is
    /// accepted too.
    fn spell(&self, function: &str) -> String;

    fn notation(&self) -> Notation {
        Notation::Plain
    }

    /// For rules, mutants and highlighting.
    fn grammar(&self) -> Option<Grammar>;

    /// Finds the tools, without starting them where that can be helped: a fully cached run pays
    /// for this. A missing tool is a toolchain error that gives the command to install it.
    fn toolchain(&self, choice: &LanguageChoice, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>>;
}

pub struct Grammar {
    pub parser: tree_sitter::Language,
    pub highlights: &'static str,
}

/// A submitted file as text with LF line ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// The student's own name for it, which every message uses.
    pub path: String,
    pub text: String,
    /// The file as it was handed in, for formats that decoding would spoil.
    pub bytes: Vec<u8>,
}

/// A source file as its author sees it in an editor. Reported lines count in this text.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Listing {
    pub path: String,
    pub language: String,
    pub text: String,
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The classes it declares, or `None` where a module is named by its file's stem.
    pub modules: Option<Vec<String>>,
    /// Names and lines of the functions that it defines.
    pub functions: Vec<(String, u32)>,
    /// Whether it can be run as a program.
    pub has_main: bool,
    /// Names by which other files can use this one.
    pub provides: BTreeSet<String>,
    /// Names that it may need from other files.
    pub uses: BTreeSet<String>,
    /// Whether the text alone shows that it is in this language, whatever the file is called.
    pub unmistakable: bool,
}

/// The files chosen for one target.
#[derive(Debug, Clone)]
pub struct Plan {
    /// With only this language's helpers.
    pub target: Target,
    /// First the file that holds the target, then all that it needs.
    pub sources: Vec<Source>,
    /// Whether any case calls a function or evaluates an expression.
    pub calls: bool,
    /// Whether any case runs the program.
    pub program: bool,
    /// Whether re-entered functions must be reported. Probes may be left out otherwise.
    pub trace: bool,
}
