//! How much work reading syntax may take. It is counted and not timed, so that the same file gives
//! the same result on any machine. `docs/languages.md` gives the same figures.

use std::fmt::{self, Display};

/// A step costs memory as well as time, so this also bounds the size of the trees.
const MOST_STEPS: usize = 750_000;
/// A small file gets no more than its share, or many of them could each take the whole.
const STEPS_PER_BYTE: usize = 16;
const LEAST_STEPS: usize = 5_000;
/// Going over this much text, or keeping it, is one step.
pub(super) const BYTES_PER_STEP: usize = 32;
/// Levels of a tree. An `else if` takes up to two, and an operator in a chain one.
pub(super) const DEEPEST: usize = 10_000;
/// Tokens in which no statement or item of a list ends.
pub(super) const LONGEST_EXPRESSION: usize = 50_000;
pub(super) const MOST_ERRORS: usize = 200;

/// Why a text has no syntax tree. It reads on from the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseLimit {
    Steps,
    Depth,
    Expression,
    Errors,
}

/// The steps that are left for the files that are read together.
#[derive(Debug)]
pub struct ParseBudget {
    left: usize,
}

impl Default for ParseBudget {
    fn default() -> Self {
        Self { left: MOST_STEPS }
    }
}

impl ParseBudget {
    pub fn spent(&self) -> usize {
        MOST_STEPS - self.left
    }

    /// The most that one pass over `text` may take.
    pub(super) fn allowance(&self, text: &str) -> usize {
        self.left.min(LEAST_STEPS + text.len().saturating_mul(STEPS_PER_BYTE))
    }

    pub(super) fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps);
    }
}

impl Display for ParseLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps => write!(
                f,
                "goes past the limit on parsing, which is {STEPS_PER_BYTE} steps for each byte \
                 and {MOST_STEPS} in all"
            ),
            Self::Expression => write!(
                f,
                "has an expression past the limit of {LONGEST_EXPRESSION} tokens, or fewer that \
                 can be read in many ways"
            ),
            Self::Errors => write!(f, "is past the limit of {MOST_ERRORS} syntax errors"),
            Self::Depth => write!(f, "is nested past the limit of {DEEPEST} levels"),
        }
    }
}
