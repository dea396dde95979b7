//! People's marks on disk. Each score, item and comment has a file to itself, so git meets a
//! conflict only where two people decided the same thing.

mod definition;
mod file;
mod mark;
mod record;
mod store;

pub use definition::{ItemDefinition, ItemWording, LONGEST_ITEM, item_in_force};
pub use mark::{
    AdjustmentMark, CommentMark, EditedFile, ItemMark, Mark, MarkContent, MendMark, ScoreMark,
};
pub use record::{MarkRecord, RecordChange, RecordKey};
pub use store::{FOLDER, MarkStore, sweep_drafts};
