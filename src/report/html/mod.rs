//! Self-contained pages: one for the class, and two for each submission.
//!
//! They need no server, so that a folder of them can be mailed or put on a shared disk.

mod class;
mod highlight;
mod source;
mod statistics;
mod submission;
mod templates;

pub use class::ClassPage;
pub use source::PageSource;
pub use submission::SubmissionPage;
pub use templates::OPENING;
