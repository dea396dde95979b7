//! One thing for a toolchain to build.

use super::inspection::Inspection;
use super::script::Script;
use super::source::Source;
use super::suite::TestSuite;
use crate::files::TextFile;
use crate::sandbox::InputFile;
use crate::text::fold;
use crate::value::Signature;
use serde::Serialize;
use std::sync::Arc;

/// Some files, and what to make of them. Each plan is built to one entry or one obstacle.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The student's files: first the one that holds the target, then all that it needs.
    pub sources: Vec<Arc<Source>>,
    /// The instructor's helpers in this language, built with them.
    pub support: Vec<TextFile>,
    /// The student's other files, by their names in the working folder.
    pub data: Vec<InputFile>,
    /// The course's compiled libraries, such as jars, for both building and running.
    pub libraries: Vec<InputFile>,
    /// The cases of [`Product::Scenarios`]. They are all visible or all hidden.
    pub scripts: Vec<Arc<Script>>,
    /// In place of `scripts`. Such a plan is built by itself, in a folder of its own.
    pub suite: Option<Arc<TestSuite>>,
    /// Accepted names of the class or module. Empty accepts any.
    pub modules: Vec<String>,
    pub function: Option<Signature>,
    /// The functions that the rubric takes from this file for other cases. None is a near miss.
    pub other_functions: Vec<String>,
    pub product: Product,
    pub variant: Variant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Product {
    /// The definitions, ready to be called. The student's `main` does not run.
    Calls,
    /// The program, as the student would start it.
    Program,
    /// The plan's scripts or suite, with the definitions in scope. The student's `main` does not run.
    Scenarios,
}

/// What probes are wanted for. By default there are none but those that a language always has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Variant {
    /// To report each function that is entered while it is already active.
    pub is_traced: bool,
    /// The rubric sets `steps`.
    pub counts_steps: bool,
    /// The rubric sets `depth`.
    pub counts_depth: bool,
    /// For a second build, which has no probes and is built by itself.
    pub inspection: Option<Inspection>,
}

impl Plan {
    /// With nothing of a rubric's.
    pub fn of_files(sources: Vec<Arc<Source>>, product: Product) -> Self {
        Self {
            sources,
            support: Vec::new(),
            data: Vec::new(),
            libraries: Vec::new(),
            scripts: Vec::new(),
            suite: None,
            modules: Vec::new(),
            function: None,
            other_functions: Vec::new(),
            product,
            variant: Variant::default(),
        }
    }

    pub fn is_traced(&self) -> bool {
        self.variant.is_traced
    }

    pub fn wants_probes(&self) -> bool {
        self.variant.is_traced || self.variant.counts_steps || self.variant.counts_depth
    }

    /// Whether a function of this name, in any language's spelling, belongs to other cases.
    pub fn is_for_other_cases(&self, name: &str) -> bool {
        self.other_functions.iter().any(|other| fold(other) == fold(name))
    }

    /// Whether the two differ only in their product, so that one compilation may serve both.
    pub fn has_same_code(&self, other: &Self) -> bool {
        self.sources == other.sources
            && self.support == other.support
            && self.libraries == other.libraries
            && self.scripts == other.scripts
            && self.suite == other.suite
            && self.modules == other.modules
            && self.function == other.function
            && self.variant == other.variant
    }
}
