//! The arithmetic of marks: shares of cases to points, points and rulings to a total and a status,
//! and two runs' results to what changed.
//!
//! Nothing here does I/O or runs code, so a person's mark can be applied to stored results with
//! neither the rubric nor the class at hand.

pub mod changes;
pub mod item_changes;
mod shares;
mod status;

pub use shares::{Share, points};
pub use status::{
    grader_failures, has_open_flags, is_standing, lost_nothing, needs_a_person, settle,
};
