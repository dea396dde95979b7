//! Self-contained pages: one for the class, and two for each submission.
//!
//! They need no server, so that a folder of them can be mailed or put on a shared disk.

mod annotated;
mod averages;
mod class;
mod highlight;
mod queue;
mod source;
mod statistics;
mod submission;
mod templates;

pub use annotated::AnnotatedSource;
pub use class::ClassPage;
pub use highlight::lines as highlighted_lines;
pub use queue::PageLinks;
pub use source::{PageSource, indent};
pub use submission::SubmissionPage;
pub use templates::{OPENING, environment, value};
