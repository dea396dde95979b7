//! Folders, archives and LMS downloads in, submissions out.

mod submission;

pub use submission::{Class, Entry, Submission, SubmittedFile, Work};
