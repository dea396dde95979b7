//! The texts that a file might have been, but for one slip or one wrong name. These are guesses:
//! the compiler and the cases decide which, if any, is right.

mod brackets;
mod punctuation;
mod rename;
mod rules;

pub use punctuation::with_one_more_mark;
pub use rename::with_names_changed;
pub use rules::{RemedyRules, Supplied};
