//! The output folder: results, marks, sources and pages, written by one process at a time.
//!
//! Only this module knows how they lie on disk. It returns data and words nothing but errors, so
//! that any front end can use it. Who may be given which mark is for `marking` to say.

mod folder;
mod lock;
mod marks;
mod merge;
mod names;
mod pages;
mod publish;
mod rulings;
mod shard;
mod sources;
mod stored;

pub use folder::{Amendment, Ledger, read_results, read_whole_class};
pub use marks::{FORMAT as MARK_FORMAT, Mark, MarkStore};
pub use merge::{MergeOutcome, merge};
pub use pages::CLASS_PAGE;
pub use publish::Published;
pub use rulings::team;
pub use shard::{Shard, entries_to_grade};
pub use sources::read as read_sources;
