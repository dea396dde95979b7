//! `.scenario` files: a few steps in the course's own language, each with what it should give.
//!
//! `line` says what each line is, `results` reads what follows `returns` and `throws`, and `parse`
//! puts the lines together into cases.

mod line;
mod parse;
mod results;

pub use line::without_trailing_blanks;
pub use parse::{Dialect, MOST_FILE_BYTES, parse};
