//! Joins the folders of a class's shards into the one that a single run would have written.

use super::folder::{CACHE_FOLDER, DOWNLOAD_FOLDER, Ledger};
use super::marks::{Mark, MarkRecord, MarkStore, RecordKey};
use super::publish::Published;
use super::shard_set::{ShardFolder, check_none_older, read_shards};
use super::succession::{Consent, Successor};
use super::unfinished::UnfinishedRun;
use super::{handed, mended, sources, stored};
use crate::error::{Context, Result};
use crate::files;
use crate::grade::record;
use crate::report::marks::SupersededMark;
use crate::results::Results;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Copied as they are. With the cache, a regrade into the merged folder repeats no work.
const CARRIED: [&str; 5] =
    [sources::FOLDER, handed::FOLDER, mended::FOLDER, DOWNLOAD_FOLDER, CACHE_FOLDER];

pub struct MergeOutcome {
    pub published: Published,
    pub superseded_marks: Vec<SupersededMark>,
}

/// Writes nothing unless the folders are all the shards of one run, each given once.
pub fn merge(folders: &[PathBuf], out: &Path, consent: Consent) -> Result<MergeOutcome> {
    let mut parts = read_shards(folders, out)?;
    let mut ledger = Ledger::open(out)?;
    if let Some(current) = &ledger.previous {
        check_none_older(&parts, out, current)?;
    }
    let results = join(&mut parts);
    let history = parts.first().map(|first| first.history.clone()).unwrap_or_default();
    Successor::graded(&results).check(&ledger, &history.roster, consent)?;

    ledger.begin(&UnfinishedRun::default())?;
    ledger.history.start_over(history.roster, history.class_paths);
    ledger.history.rubric_path = history.rubric_path;
    let superseded_marks = carry_marks(&parts, out, &mut ledger.history.merged_marks)?;
    carry_files(&parts, out)?;
    carry_run_records(&parts, out)?;
    Ok(MergeOutcome { published: ledger.finish(results, None)?, superseded_marks })
}

/// Of two marks for the same work the later one counts. Returns those that gave way.
fn carry_marks(
    parts: &[ShardFolder],
    out: &Path,
    carried: &mut BTreeSet<String>,
) -> Result<Vec<SupersededMark>> {
    let mut merged = MarkStore::read(out)?;
    let mut superseded = Vec::new();
    for part in parts {
        for key in replaced_in(&part.marks, &merged, carried) {
            merged.remove(&key)?;
        }
    }
    for mark in parts.iter().flat_map(|part| part.marks.records()) {
        let is_new = carried.insert(mark.hash());
        match merged.get(&mark.key()) {
            // It came with an earlier merge, and has been removed since.
            None if !is_new => {}
            None => merged.save(mark.clone())?,
            Some(kept) if kept == mark => {}
            Some(kept) if kept.date() >= mark.date() => superseded.push(gave_way(mark, kept)),
            Some(kept) => {
                superseded.push(gave_way(kept, mark));
                merged.save(mark.clone())?;
            }
        }
    }
    Ok(superseded)
}

/// The marks that an earlier merge brought, on problems that the shard has since marked otherwise.
fn replaced_in(
    shard: &MarkStore,
    merged: &MarkStore,
    carried: &BTreeSet<String>,
) -> Vec<RecordKey> {
    let is_marked_there = |mark: &Mark| {
        shard
            .on(std::slice::from_ref(&mark.student), mark.problem.as_deref())
            .iter()
            .any(|it| it.is_ruling())
    };
    let doubtful = merged.all().filter(|mark| mark.is_ruling() && is_marked_there(mark));
    let records = doubtful.map(|mark| MarkRecord::OnWork(mark.clone()));
    let gone = records.filter(|it| shard.get(&it.key()).is_none() && carried.contains(&it.hash()));
    gone.map(|record| record.key()).collect()
}

fn gave_way(earlier: &MarkRecord, later: &MarkRecord) -> SupersededMark {
    SupersededMark {
        mark: earlier.name(),
        later_author: later.name().author,
        later_date: later.date(),
    }
}

fn carry_files(parts: &[ShardFolder], out: &Path) -> Result<()> {
    // What an earlier download left must not reach this one's export.
    for path in stored::files_under(&out.join(DOWNLOAD_FOLDER))? {
        files::remove(&path)?;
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

fn join(parts: &mut [ShardFolder]) -> Results {
    let mut parts = parts.iter_mut().map(|part| std::mem::take(&mut part.results));
    // Every shard has the same title, rubric and unassigned files.
    let mut joined = parts.next().unwrap_or_default();
    for part in parts {
        joined.submissions.extend(part.submissions);
    }
    joined
}
