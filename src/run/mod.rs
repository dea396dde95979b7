//! Builds and runs a submission's code on demand, and reports what it did.
//!
//! Nothing here knows an expected answer, apart from the instructor's own checker, which runs
//! outside the sandbox. That is what lets the cache outlive a change to the answers or the points.

mod builds;
mod cache;
mod checker;
mod engine;
mod execute;
mod runner;
mod stimulus;

pub use cache::Cache;
pub use checker::ask_checker;
pub use engine::{Engine, Tally};
pub use runner::Runner;
pub use stimulus::{Stimulus, Task};
