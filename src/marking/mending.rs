//! Grades a copy of a submission with a marker's edits, and keeps what it earned in the folder.

use super::editable::{edited_bytes, whole_text};
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::grade::class::ClassSettings;
use crate::grade::{SubmissionGrader, content_hash};
use crate::intake::{Submission, SubmittedFile, Work};
use crate::language::{CellMap, Listing};
use crate::ledger::mended::{self, MendedCopy};
use crate::ledger::{self, EditedFile, HandedWork, MarkStore};
use crate::parallel;
use crate::results::{FileDiff, SubmissionResult};
use crate::run::Cache;
use crate::text::SafeText;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
use std::path::Path;

const CONTEXT: usize = 2;
/// Between the first and last line that differ. It bounds the time that a diff takes.
const MOST_COMPARED: usize = 5_000;
const WIDEST: usize = 1_000;

/// Adopting the mend is then only a matter of saving its mark.
pub fn rerun(
    grader: &SubmissionGrader,
    folder: &Path,
    result: &SubmissionResult,
    edits: &[EditedFile],
) -> Result<()> {
    let mut copy = handed_in(folder, result)?;
    let mut texts = Vec::new();
    for edit in edits {
        let Some(file) = copy.files.iter_mut().find(|file| file.path == edit.path) else {
            let path = FileName::new(&edit.path).shown();
            return Err(Error::usage(format_args!("the submission has no {path} to mend")));
        };
        texts.push((whole_text(&file.path, &file.bytes), edit));
        file.bytes = edited_bytes(&file.bytes, edit);
    }
    texts.retain(|(before, edit)| *before != edit.text);
    if texts.is_empty() {
        return Err(Error::usage("the copy is the same as what was handed in"));
    }
    let sha256 = content_hash(&copy);
    let graded = grader.grade_work(&Work::Handed(copy), &mut Cache::default())?;
    let diffs = texts.iter().map(|(before, edit)| diff(before, edit, &graded.listings));
    let copy = MendedCopy {
        diffs: diffs.collect::<Result<_>>()?,
        sha256,
        problems: graded.result.problems,
    };
    ledger::save_sources(folder, &copy.sha256, &graded.listings)?;
    mended::save(folder, &mended::key(&grader.engine.rubric.hash, &result.sha256, edits), &copy)
}

/// For a run of `grade`. A mend that cannot be graded is left to be flagged, and stops nothing.
pub fn grade_adopted_mends(
    grader: &SubmissionGrader,
    folder: &Path,
    results: &[SubmissionResult],
    settings: &ClassSettings,
) -> Result<()> {
    let marks = MarkStore::read(folder)?;
    let own = results.iter().filter(|result| result.has_own_work());
    let mends: Vec<_> =
        own.filter_map(|result| Some((result, mended::adopted_edits(&marks, result)?))).collect();
    parallel::map(&mends, settings.jobs, |(): &mut (), (result, edits)| {
        rerun(grader, folder, result, edits).or_else(|_| {
            mended::remove(folder, &mended::key(&grader.engine.rubric.hash, &result.sha256, edits))
        })
    })?;
    Ok(())
}

fn handed_in(folder: &Path, result: &SubmissionResult) -> Result<Submission> {
    let absent = || Error::usage("this folder does not have the files. Run `fairmark grade` again");
    let mut handed = HandedWork::open(folder, result).ok_or_else(absent)?;
    let mut submission = Submission::default();
    for (number, file) in handed.files.clone().into_iter().enumerate() {
        if file.is_graded {
            submission.files.push(SubmittedFile { path: file.path, bytes: handed.read(number)? });
        } else {
            submission.not_kept.push(file.path);
        }
    }
    if content_hash(&submission) == result.sha256 { Ok(submission) } else { Err(absent()) }
}

/// Its places are those of the mended source, which is what the student's page shows.
fn diff(before: &str, edit: &EditedFile, listings: &[Listing]) -> Result<FileDiff> {
    let path = FileName::new(&edit.path).shown();
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), edit.text.lines().collect());
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    if old.len().max(new.len()).saturating_sub(same_start + same_end) > MOST_COMPARED {
        return Err(Error::usage(format_args!(
            "the edits to {path} span over {MOST_COMPARED} lines"
        )));
    }
    let listing = listings.iter().find(|listing| listing.path == *path);
    let hidden_start = listing.and_then(|listing| edit.text.strip_suffix(&listing.text));
    let hidden_lines = hidden_start.map_or(0, |start| start.lines().count());
    let cells = CellMap::of(&path, &edit.text);
    let mut lines: Vec<SafeText> = Vec::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT) {
        let changes = hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new));
        let first = hunk.first().map_or(0, |operation| operation.new_range().start);
        let line = first.saturating_sub(hidden_lines) as u32 + 1;
        lines.push(format!("@ {}", cells.place(&edit.path, line)).into());
        for change in changes.skip(hidden_lines.saturating_sub(first)) {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            lines.push(SafeText::block(&format!("{sign} {}", change.value()), WIDEST));
        }
    }
    Ok(FileDiff { path, lines })
}
