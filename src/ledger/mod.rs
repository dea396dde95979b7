//! The output folder: results, marks, sources and pages, written by one process at a time.
//!
//! Only this module knows how they lie on disk. It returns data and words nothing but errors, so
//! that any front end can use it. Who may be given which mark is for `marking` to say.

mod folder;
mod history;
mod lock;
mod marks;
mod merge;
mod names;
mod pages;
mod publish;
mod reading;
mod roster;
mod rulings;
mod shard;
mod shard_set;
mod sources;
mod stored;
mod succession;
mod unfinished;

pub use folder::{Amendment, Ledger};
pub use history::RosterUse;
pub use marks::{FORMAT as MARK_FORMAT, Mark, MarkStore};
pub use merge::{MergeOutcome, merge};
pub use pages::CLASS_PAGE;
pub use publish::Published;
pub use reading::{read_for_export, read_results};
pub use roster::{ChosenRoster, choose_roster};
pub use rulings::team;
pub use shard::{Shard, entries_to_grade};
pub use sources::read as read_sources;
pub use succession::{Consent, Successor, roster_refusal};
pub use unfinished::UnfinishedRun;
