//! Reads the folders given to `merge`, and refuses any that are not all the shards of one run.

use super::folder::is_same_folder;
use super::history::FolderHistory;
use super::lock::{FolderLock, PATIENCE};
use super::marks::MarkStore;
use super::reading::saved_results;
use super::shard::{self, ShardLabel};
use super::unfinished;
use crate::error::{Error, Result};
use crate::grade::record;
use crate::intake::briefly;
use crate::results::Results;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

const MOST_NAMED: usize = 20;

pub struct ShardFolder<'a> {
    pub path: &'a Path,
    label: ShardLabel,
    pub results: Results,
    pub marks: MarkStore,
    pub history: FolderHistory,
}

impl fmt::Display for ShardFolder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {} in {}", self.label.shard, self.path.display())
    }
}

/// In the order of their numbers.
pub fn read_shards<'a>(folders: &'a [PathBuf], out: &Path) -> Result<Vec<ShardFolder<'a>>> {
    let mut parts = Vec::new();
    for folder in folders {
        parts.push(read_shard(folder, out)?);
    }
    parts.sort_by_key(|part| part.label.shard.index);
    check_alike(&parts)?;
    check_none_repeated(&parts)?;
    check_none_missing(&parts)?;
    check_same_files(&parts)?;
    Ok(parts)
}

fn read_shard<'a>(path: &'a Path, out: &Path) -> Result<ShardFolder<'a>> {
    if !path.exists() {
        return Err(refusal(path, "is missing, so that shard has not run"));
    }
    if is_same_folder(path, out) {
        return Err(refusal(path, "is both a shard and --out. Merge into a folder of its own"));
    }
    // Once before the lock, which would leave its file in a folder that is no shard, and again
    // under it, so that the label and the results are of one run.
    required_label(path)?;
    let _lock = FolderLock::take(path, PATIENCE)?;
    let label = required_label(path)?;
    if let Some(run) = unfinished::read(path)? {
        return Err(run.refusal(path));
    }
    let (marks, history) = (MarkStore::read(path)?, FolderHistory::read(path)?);
    Ok(ShardFolder { path, label, results: saved_results(path)?, marks, history })
}

fn required_label(path: &Path) -> Result<ShardLabel> {
    match shard::read_label(path)? {
        Some(label) => Ok(label),
        None => Err(refusal(path, "holds no finished shard. Write one with `grade --shard I/N`")),
    }
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::usage(format_args!("{} {why}", path.display()))
}

fn difference(a: &ShardFolder, b: &ShardFolder) -> Option<&'static str> {
    if a.label.shard.count != b.label.shard.count {
        Some("number of shards")
    } else if a.results.rubric_sha256 != b.results.rubric_sha256 {
        Some("rubric")
    } else if a.label.shard.class_sha256 != b.label.shard.class_sha256 {
        Some("class or roster")
    } else if a.label.fairmark != b.label.fairmark {
        Some("version of fairmark")
    } else {
        None
    }
}

fn check_alike(parts: &[ShardFolder]) -> Result<()> {
    // All are held against one of the majority, so that the odd one out is the one blamed.
    // `max_by_key` takes the last of equals, and reversed that is the lowest shard.
    let Some(usual) = parts.iter().rev().max_by_key(|part| count_alike(part, parts)) else {
        return Ok(());
    };
    for part in parts {
        if let Some(what) = difference(usual, part) {
            return Err(Error::usage(format_args!(
                "{part} does not match {usual}: it was graded with a different {what}"
            )));
        }
    }
    Ok(())
}

fn count_alike(part: &ShardFolder, parts: &[ShardFolder]) -> usize {
    parts.iter().filter(|other| difference(part, other).is_none()).count()
}

fn check_none_repeated(sorted: &[ShardFolder]) -> Result<()> {
    for pair in sorted.windows(2) {
        if let [first, second] = pair
            && first.label.shard.index == second.label.shard.index
        {
            return Err(Error::usage(format_args!(
                "{first} is repeated in {}. Give each shard once",
                second.path.display()
            )));
        }
    }
    Ok(())
}

fn check_none_missing(parts: &[ShardFolder]) -> Result<()> {
    let count = parts.first().map_or(0, |part| part.label.shard.count);
    let present: BTreeSet<u32> = parts.iter().map(|part| part.label.shard.index).collect();
    let mut missing = Vec::new();
    for index in 1..=count {
        if !present.contains(&index) {
            missing.push(format!("{index}/{count}"));
        }
        if missing.len() == MOST_NAMED {
            break;
        }
    }
    match missing.as_slice() {
        [] => Ok(()),
        [one] => Err(Error::usage(format_args!("shard {one} is missing"))),
        _ => Err(Error::usage(format_args!(
            "only {} of {count} shards were given. Missing: {}",
            parts.len(),
            missing.join(", ")
        ))),
    }
}

/// Each shard's results are held against what every other shard saw under the same ids.
fn check_same_files(parts: &[ShardFolder]) -> Result<()> {
    for grader in parts {
        let mut results: Vec<_> = grader.results.submissions.iter().collect();
        // These have no hash to compare.
        results.retain(|result| !(result.has_own_work() && result.work_sha256().is_empty()));
        for witness in parts {
            let mut ids = Vec::new();
            for result in &results {
                let seen = witness.label.shard.others_work.get(&result.id);
                if seen.is_some_and(|sha256| sha256 != result.work_sha256()) {
                    ids.push(&result.id);
                }
            }
            if !ids.is_empty() {
                return Err(Error::usage(format_args!(
                    "{grader} does not match {witness}: they were given different files for {}. \
                     Grade every shard from one download",
                    briefly(&ids)
                )));
            }
        }
    }
    Ok(())
}

/// Shards left from an earlier run must not undo what has been graded into `out` since.
pub fn check_none_older(parts: &[ShardFolder], out: &Path, current: &Results) -> Result<()> {
    let Some(graded_at) = record::first_finished(out) else { return Ok(()) };
    let by_id = current.by_id();
    for part in parts {
        if record::first_finished(part.path).is_none_or(|finished| finished >= graded_at) {
            continue;
        }
        let mut ids = Vec::new();
        for old in &part.results.submissions {
            if let Some(new) = by_id.get(old.id.as_str())
                && !(new.has_same_work(old) && new.late == old.late && new.student == old.student)
            {
                ids.push(&old.id);
            }
        }
        let what = if part.results.rubric_sha256 != current.rubric_sha256 {
            "another rubric".to_owned()
        } else if !ids.is_empty() {
            format!("other files, partners or times for {}", briefly(&ids))
        } else {
            continue;
        };
        return Err(Error::usage(format_args!(
            "{part} is older than the results in {}, and has {what}. Grade the shards again",
            out.display()
        )));
    }
    Ok(())
}
