//! What needs a person, and the giving and removing of their marks.
//!
//! This is a library for front ends: `terminal` here, `mark`, and the desk. It asks nothing, prints
//! nothing and returns data, so all of them mark by the same rules. It needs only a graded folder,
//! which is locked only while marks are saved, so several markers can work in it at once.

mod alike;
mod author;
mod edit;
mod editable;
mod handout;
mod items;
mod lookup;
mod mending;
mod plan;
mod queue;
mod seen;
mod session;
mod subject;
pub mod terminal;
mod work_files;

pub use author::{Marker, author};
pub use edit::{Edit, FORGIVEN};
pub use editable::editable_text;
pub use handout::NextWork;
pub use items::{ItemDraft, ItemEdit, uses as item_uses};
pub use mending::{grade_adopted_mends, rerun};
pub use queue::{
    QueueFilter, QueueShare, open_in_team, problem_order, sections, teams, teams_after,
};
pub use seen::Seen;
pub use session::{MarkScope, MarkingSession, SaveOutcome};
pub use subject::{Award, MarkSubject, SubjectKey};
pub use work_files::WorkFiles;
