//! The output folder: results, marks, sources and pages, written by one process at a time.
//!
//! Only this module knows how they lie on disk. It returns data and words nothing but errors, so
//! that any front end can use it. Who may be given which mark is for `marking` to say.

mod claims;
mod folder;
mod handed;
mod history;
mod live;
mod lock;
mod marks;
pub mod mended;
mod merge;
mod overlay;
mod pages;
mod publish;
mod reading;
mod roster;
mod rulings;
mod shard;
mod shard_set;
mod similarity;
mod sources;
mod stored;
mod succession;
mod unfinished;

pub use claims::{Claim, ClaimBook};
pub use folder::Ledger;
pub use handed::HandedWork;
pub use history::{RosterUse, remembered_class_paths, remembered_rubric};
pub use live::{LiveFolder, WritePermit, marks_stamp};
pub use lock::PATIENCE;
pub use marks::{
    AdjustmentMark, CommentMark, EditedFile, ItemDefinition, ItemMark, ItemWording, LONGEST_ITEM,
    Mark, MarkContent, MarkRecord, MarkStore, MendMark, RecordChange, RecordKey, ScoreMark,
    item_in_force,
};
pub use merge::{MergeOutcome, merge};
pub use pages::{CLASS_PAGE, SIMILARITY_PAGE, student_page};
pub use publish::Published;
pub use reading::{read_for_export, read_results};
pub use roster::{ChosenRoster, choose_roster};
pub use rulings::{LONGEST_AUTHOR, LONGEST_REASON, in_force, of_current_holders, team};
pub use shard::{Shard, entries_to_grade};
pub use similarity::SimilarityFolder;
pub use sources::{read as read_sources, save as save_sources};
pub use succession::{Consent, Successor, roster_refusal};
pub use unfinished::UnfinishedRun;
