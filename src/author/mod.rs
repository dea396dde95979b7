//! The tools for setting an assignment.

pub mod audit;
pub mod bless;
pub mod init;
pub mod pack;
