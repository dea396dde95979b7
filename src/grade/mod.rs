//! Takes a submission through running, judging and scoring, to its result.

pub mod class;
mod doubts;
mod encoding;
mod group;
mod problem;
pub mod record;
pub mod single;
mod submission;

pub use group::{PassCount, share_of};
pub use problem::{GradedProblem, grade_problem};
pub use submission::SubmissionGrader;
