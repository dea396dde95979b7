//! Finds each target's code in a submission by what the files declare, whatever they are called.
//!
//! It reads no disk and starts no tool, so the same files always give the same choice.

mod candidate;
mod choose;
mod copies;
mod dependencies;
mod every_file;
mod located;
mod locator;
mod naming;
mod own_tests;
mod placing;
mod provided;
mod provided_program;
mod reading;
mod scenarios;
mod script_needs;
mod shared_endings;
mod wanted;

pub use candidate::Candidate;
pub use located::Located;
pub use locator::{LocatedSubmission, Locator};
pub use reading::SourceGate;
