//! What C, Python, Rust and rubric-defined languages have in common.

pub mod diagnostics;
pub mod discover;
pub mod naming;
mod workspace;

pub use crate::syntax::module_name;
pub use workspace::{Edits, Workspace};

use super::{Build, Obstacle, Plan, Unit};
use crate::error::Result;

/// The grader's trouble outside, and the student's inside.
pub type Attempt<T> = Result<Result<T, Obstacle>>;

/// Builds each plan in a folder of its own, so that one's trouble cannot reach another.
pub fn build_apart(
    build: &Build,
    extensions: &[&str],
    build_one: impl Fn(&Plan, &Workspace) -> Result<Unit>,
) -> Result<Vec<Unit>> {
    let each = |(index, plan): (usize, &&Plan)| {
        let folder = build.folder.join(index.to_string());
        build_one(plan, &Workspace::new(folder, plan, extensions, build.limits))
    };
    build.plans.iter().enumerate().map(each).collect()
}
