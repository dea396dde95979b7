//! Advice that never changes a mark: notes on likely bugs, the instructor's hints, and a minimal
//! failing input.
//!
//! The last two need code of the instructor's. Where that is absent or cannot run, there is no advice.

mod advice;
mod answer;
mod hints;
mod minimal;
mod notes;
mod search;
mod simpler;
mod solution;

pub use advice::Coach;
pub use answer::answered;
pub use notes::code_notes;
pub use search::{Counterexample, InputSearch};
pub use solution::RunningSolution;
