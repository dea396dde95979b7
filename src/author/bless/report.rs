//! What a run of `bless` found, and its wording.

use crate::text::count;
use std::fmt::{self, Display};

/// A broken reference can fail every case, each at the cost of a time limit.
const MOST_REFUSALS: usize = 10;
const MOST_NOTES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlessMode {
    /// Write every change, or none if any case is refused.
    Write,
    /// Write nothing, and count any change as a failure.
    Check,
}

pub struct BlessReport {
    pub(super) mode: BlessMode,
    /// Against the files as they were before the run.
    pub(super) diff: String,
    pub(super) changed: usize,
    pub(super) findings: BlessFindings,
}

#[derive(Default)]
pub(super) struct BlessFindings {
    /// How many cases the files list, with those still to be generated.
    pub cases: usize,
    /// A sentence for each case to which the references give no answer that could be written down.
    pub refusals: Vec<String>,
    /// Whether one of them is a mistake in a scenario, which is an error in the rubric.
    pub has_mistake: bool,
    /// A sentence for each thing that the references do and no case judges.
    pub notes: Vec<String>,
}

impl BlessFindings {
    pub fn has_enough_refusals(&self) -> bool {
        self.refusals.len() >= MOST_REFUSALS
    }

    pub fn add_mistake(&mut self, mistake: String) {
        self.refusals.push(mistake);
        self.has_mistake = true;
    }

    pub fn refusals_in_words(&self) -> String {
        format!("{}\nNothing was written.", self.refusals.join("\n"))
    }
}

impl BlessReport {
    /// A line for each.
    pub fn notes(&self) -> String {
        let notes = &self.findings.notes;
        let mut lines: String =
            notes.iter().take(MOST_NOTES).map(|it| format!("note: {it}.\n")).collect();
        if notes.len() > MOST_NOTES {
            lines += &format!("note: and {} more such.\n", notes.len() - MOST_NOTES);
        }
        lines
    }

    /// Whether the case files, as the run has left them, agree with the references.
    pub fn passed(&self) -> bool {
        self.findings.refusals.is_empty() && (self.mode == BlessMode::Write || self.changed == 0)
    }
}

impl Display for BlessReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diff)?;
        f.write_str(&self.notes())?;
        let cases = count(self.findings.cases, "case");
        let changed = self.changed;
        if !self.findings.refusals.is_empty() {
            writeln!(f, "{}", self.findings.refusals_in_words())
        } else if changed == 0 {
            writeln!(f, "Nothing to change in {cases}.")
        } else if self.mode == BlessMode::Write {
            writeln!(
                f,
                "Changed {changed} of {cases}. Read the diff: the reference may be wrong too."
            )
        } else {
            writeln!(f, "{changed} of {cases} would change. Run `fairmark bless` to write this.")
        }
    }
}
