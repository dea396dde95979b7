//! What a run of `bless` found, and its wording.

use crate::text::count;
use std::fmt::{self, Display};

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
    /// How many cases the files list, with those still to be generated.
    pub(super) cases: usize,
    pub(super) changed: usize,
    /// A sentence for each case to which the references give no answer that could be written down.
    pub(super) refusals: Vec<String>,
}

impl BlessReport {
    /// Whether the case files, as the run has left them, agree with the references.
    pub fn passed(&self) -> bool {
        self.refusals.is_empty() && (self.mode == BlessMode::Write || self.changed == 0)
    }
}

impl Display for BlessReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diff)?;
        let cases = count(self.cases, "case");
        let changed = self.changed;
        if !self.refusals.is_empty() {
            writeln!(f, "{}\nNothing was written.", self.refusals.join("\n"))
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
