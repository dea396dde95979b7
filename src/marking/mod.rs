//! What needs a person, and the giving and removing of their marks.
//!
//! This is a library for front ends, of which `terminal` is one. It asks nothing and prints
//! nothing, and returns data, so that a front end in a browser would mark by the same rules.
//! It needs only a graded folder, which is locked only while marks are saved, so several markers
//! can work in it at once.

mod alike;
mod author;
mod decision;
mod lookup;
mod queue;
mod removal;
mod subject;
pub mod terminal;

pub use author::author;
pub use decision::{Decision, MarkScope, give, refresh};
pub use queue::QueueFilter;
pub use removal::remove;
pub use subject::{Award, SubjectKey};
