//! `.scenario` files: a few steps in the course's own language, each with what it should give.
//!
//! `line` says what each line is, `results` reads what follows `returns` and `throws`, and `parse`
//! puts the lines together into cases. `bless` and `pack` write such files, and ask here how.

mod line;
mod parse;
mod results;
#[cfg(test)]
mod tests;

pub(super) use line::without_trailing_blanks;
pub use line::{line_of_key, without_comments};
pub use parse::MOST_FILE_BYTES;
pub(super) use parse::{Dialect, NamedScenario, parse};
pub use results::{before_comment, ending_as_line};
