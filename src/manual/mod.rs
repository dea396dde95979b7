//! Gathers what a person needs in order to mark by hand: the likely comments and definitions, the
//! student's own tests, and whether the authors are named. None of it decides a score.

mod excerpts;
mod names;
mod own_tests;
mod shown_file;

pub use names::missing_names;
pub use shown_file::{ShownFile, shown_files};

use crate::error::Result;
use crate::results::ManualItem;
use crate::rubric::{ManualMarking, Problem};
use crate::run::Runner;
use crate::syntax::ParseBudget;

pub fn prepare(
    runner: &mut Runner,
    problem: &Problem,
    manual: &ManualMarking,
    files: &[ShownFile],
) -> Result<ManualItem> {
    let mut budget = ParseBudget::default();
    let mut excerpts: Vec<_> =
        files.iter().flat_map(|file| excerpts::matching(manual, file, &mut budget)).collect();
    if let Some(function) = &manual.tests {
        excerpts.extend(own_tests::run(runner, problem, function)?);
    }
    Ok(ManualItem { guide: manual.guide.clone(), start: manual.start, excerpts })
}
