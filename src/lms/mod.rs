//! Reads a class as a learning management system hands it over, and writes the marks back.

pub mod gradebook;
pub mod gradescope;

pub use crate::intake::{Class, ClassEntry, lateness_at, read_class};
