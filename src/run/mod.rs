//! A rubric and a submission in, observations out.

mod cache;
mod engine;
mod execute;
mod session;
mod stimulus;

pub use crate::language::protocol::{Observation, Outcome};
pub use cache::Cache;
pub use engine::{Engine, Site, Tally};
pub use session::Session;
pub use stimulus::{Action, Stimulus};
