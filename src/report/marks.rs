//! Notices about people's marks that do not count. `ledger` finds them. The types are here
//! because the class page shows them as well as the terminal.

use crate::text::SafeText;
use std::fmt;

/// Enough to tell a person which mark is meant. Its parts are as the mark's file has them.
pub struct MarkName {
    pub author: String,
    pub student: String,
    /// `None` for a mark on the submission as a whole.
    pub problem: Option<String>,
}

/// A mark on work that is not in the results. It counts again if the work comes back.
pub struct UnusedMark {
    pub mark: MarkName,
    pub cause: UnusedCause,
}

pub enum UnusedCause {
    NoSuchStudent,
    NoSuchProblem,
}

/// The earlier of two marks on the same work, which met in a merge.
pub struct SupersededMark {
    pub mark: MarkName,
    pub later_author: String,
    pub later_date: jiff::Timestamp,
}

impl fmt::Display for MarkName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.problem.as_deref().unwrap_or("the submission");
        write!(f, "{}'s mark for {} on {subject}", self.author, self.student)
    }
}

impl UnusedMark {
    pub fn sentence(&self) -> SafeText {
        let why = match self.cause {
            UnusedCause::NoSuchStudent => "the class has no such student",
            UnusedCause::NoSuchProblem => "the results have no such problem",
        };
        SafeText::line(&format!("{} is kept but not counted: {why}.", self.mark), 500)
    }
}

impl SupersededMark {
    pub fn sentence(&self) -> SafeText {
        format!("{} gives way to {}'s of {}.", self.mark, self.later_author, self.later_date).into()
    }
}
