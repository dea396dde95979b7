//! An assignment as a zip: for students to check their own work, or for Gradescope to grade with.
//!
//! `students` and `gradescope` each choose what of the rubric to keep. `packer` then copies whatever
//! that still names, and `verify` loads the result.

mod contents;
mod disk;
mod gradescope;
mod packer;
mod request;
mod secrets;
mod students;
mod toml_tables;
mod verify;

pub use gradescope::GradescopeExtras;
pub use request::{PackRecipient, PackRequest, pack};
