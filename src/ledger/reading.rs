//! Reads an output folder, with no lock. Whatever `results.json` says of people's marks, they are
//! taken from `marks/` as it is now, which git may have changed since.

use super::lock::FolderLock;
use super::marks::{self, MarkStore};
use super::publish::RESULTS;
use super::{overlay, pages, rulings, shard, sources, stored, unfinished};
use crate::error::{Error, Result};
use crate::report::marks::{UnusedCause, UnusedMark};
use crate::results::{self, Results, Status};
use crate::score::changes::{self, StudentChange};
use std::collections::HashSet;
use std::path::Path;

/// A whole class, from a run that finished, under today's marks.
pub struct CurrentResults {
    pub results: Results,
    /// How they differ from `results.json`.
    pub changes: Vec<StudentChange>,
    pub unused_marks: Vec<UnusedMark>,
    /// They hold rulings, and there is nothing to check those against.
    pub is_lone_copy: bool,
}

pub fn read_results(folder: &Path) -> Result<Results> {
    let mut results = saved_results(folder)?;
    if !is_lone_copy(folder) {
        overlay::apply(&MarkStore::read(folder)?, &mut results);
    }
    Ok(results)
}

/// Refuses what is not current. `leave_open` passes over marks that match nothing.
pub fn read_for_export(folder: &Path, leave_open: bool) -> Result<CurrentResults> {
    if let Some(run) = unfinished::read(folder)? {
        return Err(run.refusal(folder));
    }
    let saved = saved_results(folder)?;
    check_is_whole(folder, &saved)?;
    let marks = MarkStore::read(folder)?;
    let is_lone_copy = is_lone_copy(folder) && saved.submissions.iter().any(overlay::is_marked);
    let mut results = saved.clone();
    if !is_lone_copy {
        overlay::apply(&marks, &mut results);
    }
    let changes = changes::between(&saved, &results);
    let unused_marks = overlay::unused(&marks, &results, None);
    if !unused_marks.is_empty() && !leave_open {
        let lines: Vec<_> = unused_marks.iter().map(|mark| mark.sentence().to_string()).collect();
        return Err(Error::usage(format_args!(
            "nothing was exported, since a mark matches nothing in the results.\n  {}\nCorrect \
             each one's file, remove it with `fairmark mark {} ID [PROBLEM] --remove`, or pass \
             --leave-open to export the rest",
            lines.join("\n  "),
            folder.display()
        )));
    }
    hold_back(&mut results, &unused_marks);
    Ok(CurrentResults { results, changes, unused_marks, is_lone_copy })
}

/// A mark on a problem that has been renamed was meant to count, so that total is not settled.
fn hold_back(results: &mut Results, unused_marks: &[UnusedMark]) {
    let mut ids = HashSet::new();
    for unused in unused_marks {
        if let UnusedCause::NoSuchProblem = unused.cause {
            ids.insert(&unused.mark.student);
        }
    }
    for result in &mut results.submissions {
        if result.status == Status::Graded
            && rulings::team(result).iter().any(|id| ids.contains(id))
        {
            result.status = Status::Review;
        }
    }
}

/// Git removes `marks/` with the last mark, so its absence alone does not show a copy.
pub fn is_lone_copy(folder: &Path) -> bool {
    let parts = [marks::FOLDER, sources::FOLDER, pages::CLASS_PAGE];
    !FolderLock::was_taken(folder) && !parts.iter().any(|name| folder.join(name).exists())
}

/// Part of a class must not pass for all of it.
pub fn check_is_whole(folder: &Path, results: &Results) -> Result<()> {
    let labelled = shard::read_label(folder)?.and_then(|label| label.shard.name_if_part());
    let Some(shard) = results.shard.clone().or(labelled) else { return Ok(()) };
    Err(Error::usage(format_args!(
        "{} holds only shard {shard} of the class. Join the shards with `fairmark merge` first",
        folder.display()
    )))
}

/// `results.json` as it is, whatever has become of the marks.
pub fn saved_results(folder: &Path) -> Result<Results> {
    check_is_graded(folder)?;
    stored::read(&folder.join(RESULTS), results::FORMAT)
}

pub fn check_is_graded(folder: &Path) -> Result<()> {
    if folder.join(RESULTS).is_file() {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "there is no {RESULTS} in {}. Name the folder that `fairmark grade --out` wrote",
        folder.display()
    )))
}
