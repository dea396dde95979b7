//! Builds and runs a submission's code on demand, and reports what it did.
//!
//! Nothing here knows an expected answer, apart from the instructor's own checker, which runs
//! outside the sandbox. That is what lets the cache outlive a change to the answers or the points.
//!
//! `runner` looks in the `cache`, has `builds` make what is missing, and hands a `step` to
//! `execute`, which runs it through `driver_session` or as a `program`. Drivers report raw facts.
//! `reply` makes outcomes of them, with `ending` for a process's end and `obstacles` for code that
//! cannot be run.

mod builds;
mod cache;
mod checker;
mod command_suite;
mod data_files;
mod driver_session;
#[cfg(test)]
mod earlier_calls_tests;
mod ending;
mod engine;
mod execute;
mod inspect;
mod lint;
mod obstacles;
mod plans;
mod program;
mod reply;
mod request;
mod runner;
mod scenario;
mod scope;
mod step;
mod stimulus;
mod suite;
mod trial;

pub use cache::Cache;
pub use checker::ask_checker;
pub use engine::{Engine, Tally};
pub use inspect::Patience;
pub use lint::lint;
pub use runner::Runner;
pub use scope::RunScope;
pub use stimulus::{Stimulus, Task, Visibility};
pub use suite::as_that_of_a_test;
