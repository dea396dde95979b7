//! What is looked for on behalf of one target.

use super::candidate::Candidate;
use super::script_needs::ScriptNeeds;
use crate::language::TestSuite;
use crate::rubric::Target;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Wanted {
    pub target: Target,
    /// Whether any case runs it as a program.
    pub is_run: bool,
    /// Whether any case calls it, or evaluates an `expr`.
    pub is_called: bool,
    pub expression_words: BTreeSet<String>,
    /// A position among the locator's sets of provided files.
    pub provided: Option<usize>,
    /// The names that the instructor's helpers need from the submission.
    pub helpers_use: BTreeSet<String>,
    /// The languages in which a helper has the program's `main`.
    pub started_by_helper: BTreeSet<String>,
    /// For each of its scenarios, by language.
    pub scripts: BTreeMap<String, Vec<ScriptNeeds>>,
    /// Rules look at all the source, and nothing is run.
    pub takes_every_file: bool,
    /// It counts as one scenario.
    pub suite: Option<Arc<TestSuite>>,
}

impl Wanted {
    /// Whether this file would be run by a `main` of the student's.
    pub fn needs_main_for(&self, file: &Candidate) -> bool {
        self.is_run && !self.is_started_for(file)
    }

    pub fn is_started_for(&self, file: &Candidate) -> bool {
        self.is_run && self.started_by_helper.contains(&file.language.name)
    }
}
