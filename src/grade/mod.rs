//! Takes a submission through running, judging and scoring, to its result.

mod cells;
pub mod class;
mod doubts;
mod edited_copies;
mod encoding;
mod flag_places;
mod group;
mod mistaken_cases;
mod newer_version;
mod opinion;
mod problem;
pub mod record;
mod second_call;
pub mod single;
mod submission;

pub use group::{PassCount, share_of};
pub use opinion::reconsider;
pub use problem::{GradedProblem, grade_problem};
pub use submission::{SubmissionGrader, content_hash};
