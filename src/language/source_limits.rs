//! How much source is read for one submission. Every reader may take time and memory in proportion
//! to its text, so these bound them all. `docs/languages.md` gives the same figures.

use super::notebook::NotebookFault;
use super::source::Outline;
use crate::file_name::FileName;
use crate::observation::{Obstacle, ObstacleKind};
use std::fmt::{self, Display};

const MOST_MEGABYTES: usize = 8;
pub const MOST_SOURCE_BYTES: usize = MOST_MEGABYTES << 20;
const MOST_TOKENS: usize = 1_000_000;
/// Of all the files together. `syntax` has the limit for one.
const MOST_PARSE_STEPS: usize = 3_000_000;
/// That the files define or use, each counted once in a file.
pub const MOST_NAMES: usize = 200_000;
/// That one problem is built from.
pub const MOST_FILES: usize = 1_000;

/// Why a file is not read. It reads on from the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceLimit {
    Bytes,
    Tokens,
    Names,
    ParseSteps,
    Files,
    Notebook(NotebookFault),
}

/// What has been read so far.
#[derive(Default)]
pub struct SourceBudget {
    bytes: usize,
    tokens: usize,
    names: usize,
    parse_steps: usize,
}

impl SourceBudget {
    /// To be asked before a file is decoded. It charges nothing.
    pub fn has_room_for(&self, bytes: usize) -> Result<(), SourceLimit> {
        if self.bytes.saturating_add(bytes) > MOST_SOURCE_BYTES {
            return Err(SourceLimit::Bytes);
        }
        if self.parse_steps > MOST_PARSE_STEPS {
            return Err(SourceLimit::ParseSteps);
        }
        Ok(())
    }

    /// Charges for a text, or leaves the room to smaller ones.
    pub fn admit(&mut self, text: &str) -> Result<(), SourceLimit> {
        self.has_room_for(text.len())?;
        let room = MOST_TOKENS - self.tokens;
        let tokens = token_starts(text).take(room + 1).count();
        if tokens > room {
            return Err(SourceLimit::Tokens);
        }
        self.bytes += text.len();
        self.tokens += tokens;
        Ok(())
    }

    pub fn charge_for(&mut self, outline: &Outline) -> Result<(), SourceLimit> {
        self.parse_steps += outline.parse_steps;
        let names = outline.provides.len().max(outline.functions.len()) + outline.uses.len();
        if self.names + names > MOST_NAMES {
            return Err(SourceLimit::Names);
        }
        self.names += names;
        Ok(())
    }
}

/// One for each word, number, mark and line end, whatever the language.
fn token_starts(text: &str) -> impl Iterator<Item = char> {
    let mut in_word = false;
    text.chars().filter(move |&c| {
        let was_in_word = std::mem::replace(&mut in_word, c.is_alphanumeric() || c == '_');
        c != ' ' && c != '\t' && !(was_in_word && in_word)
    })
}

/// Leaves the problem to a person. `why` reads on from the file's name.
pub fn past_limit(file: FileName, why: impl Display) -> Obstacle {
    let message = format!("{} {why}, so it was not graded.", file.shown());
    Obstacle::new(ObstacleKind::Undecided, message)
}

impl Display for SourceLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = match self {
            Self::Bytes => format!("{MOST_MEGABYTES} MB"),
            Self::Tokens => format!("{MOST_TOKENS} words, marks and lines"),
            Self::Names => format!("{MOST_NAMES} names"),
            Self::ParseSteps => format!("{MOST_PARSE_STEPS} steps of parsing"),
            Self::Notebook(fault) => return fault.fmt(f),
            Self::Files => return write!(f, "needs more files than the limit of {MOST_FILES}"),
        };
        write!(f, "takes the source past the limit of {limit}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_marks_and_line_ends_are_counted() {
        assert_eq!(token_starts("año_1 += f(20)\n").collect::<String>(), "a+=f(2)\n");
    }

    #[test]
    fn a_text_that_is_refused_leaves_room_for_the_next() {
        let mut budget = SourceBudget::default();
        assert_eq!(budget.admit(&";".repeat(MOST_TOKENS - 1)), Ok(()));
        assert_eq!(budget.admit("a b"), Err(SourceLimit::Tokens));
        assert_eq!(budget.admit(&" ".repeat(MOST_SOURCE_BYTES)), Err(SourceLimit::Bytes));
        assert_eq!(budget.admit("a"), Ok(()));
    }
}
