//! The tools for setting an assignment, one folder for each command.
//!
//! They use the same engine as grading, and grading uses nothing of theirs.

pub mod audit;
pub mod bless;
pub mod init;
pub mod pack;
mod required_references;
