//! Joins the folders of a class's shards into the one that a single run would have written.

use super::folder::{CACHE_FOLDER, DOWNLOAD_FOLDER, Ledger, is_same_folder, saved_results};
use super::lock::{FolderLock, PATIENCE};
use super::marks::{Mark, MarkStore};
use super::publish::Published;
use super::shard::{self, ShardLabel};
use super::{sources, stored};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::grade::record;
use crate::report::marks::SupersededMark;
use crate::results::Results;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

/// Copied as they are. With the cache, a regrade into the merged folder repeats no work.
const CARRIED: [&str; 3] = [sources::FOLDER, DOWNLOAD_FOLDER, CACHE_FOLDER];
const MOST_NAMED: usize = 20;

pub struct MergeOutcome {
    pub published: Published,
    pub superseded_marks: Vec<SupersededMark>,
}

struct ShardFolder<'a> {
    path: &'a Path,
    label: ShardLabel,
    results: Results,
    marks: MarkStore,
}

impl fmt::Display for ShardFolder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {} in {}", self.label.shard, self.path.display())
    }
}

/// Writes nothing unless the folders are all the shards of one run, each given once.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<MergeOutcome> {
    let mut parts = Vec::new();
    for folder in folders {
        parts.push(read_shard(folder, out)?);
    }
    parts.sort_by_key(|part| part.label.shard.index);
    check_alike(&parts)?;
    check_none_repeated(&parts)?;
    check_none_missing(&parts)?;

    let ledger = Ledger::open(out)?;
    let superseded_marks = carry_marks(&parts, out)?;
    carry_files(&parts, out)?;
    carry_run_records(&parts, out)?;
    Ok(MergeOutcome { published: ledger.finish(join(parts), None)?, superseded_marks })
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
    Ok(ShardFolder { path, label, results: saved_results(path)?, marks: MarkStore::read(path)? })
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
            && first.label.shard == second.label.shard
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

/// Of two marks for the same work the later one counts. Returns those that gave way.
fn carry_marks(parts: &[ShardFolder], out: &Path) -> Result<Vec<SupersededMark>> {
    let mut merged = MarkStore::read(out)?;
    let mut superseded = Vec::new();
    for mark in parts.iter().flat_map(|part| part.marks.all()) {
        match merged.get(&mark.student, mark.problem.as_deref()) {
            None => merged.save(mark.clone())?,
            Some(kept) if kept == mark => {}
            Some(kept) if kept.date >= mark.date => superseded.push(gave_way(mark, kept)),
            Some(kept) => {
                superseded.push(gave_way(kept, mark));
                merged.save(mark.clone())?;
            }
        }
    }
    Ok(superseded)
}

fn gave_way(earlier: &Mark, later: &Mark) -> SupersededMark {
    SupersededMark {
        mark: earlier.name(),
        later_author: later.author.clone(),
        later_date: later.date,
    }
}

fn carry_files(parts: &[ShardFolder], out: &Path) -> Result<()> {
    // What an earlier download left must not reach this one's export.
    for path in stored::files_under(&out.join(DOWNLOAD_FOLDER))? {
        stored::remove(&path)?;
    }
    for part in parts {
        for name in CARRIED {
            for path in stored::files_under(&part.path.join(name))? {
                let doing = format!("cannot copy {}", path.display());
                let inside = path.strip_prefix(part.path).or_fault(&doing)?;
                files::save(&out.join(inside), fs::read(&path).or_fault(&doing)?)?;
            }
        }
    }
    Ok(())
}

/// The merged `run.json` lists each shard's own, or `null` for one that is lost.
fn carry_run_records(parts: &[ShardFolder], out: &Path) -> Result<()> {
    let mut runs: Vec<Option<Value>> = Vec::new();
    for part in parts {
        runs.push(stored::read_if_sound(&part.path.join(record::FILE), record::FORMAT)?);
    }
    stored::save(&out.join(record::FILE), &json!({ "format": record::FORMAT, "shards": runs }))
}

fn join(parts: Vec<ShardFolder>) -> Results {
    let mut parts = parts.into_iter();
    // Every shard has the same title, rubric and unassigned files.
    let mut joined = parts.next().map(|first| first.results).unwrap_or_default();
    for part in parts {
        joined.submissions.extend(part.results.submissions);
    }
    joined
}
