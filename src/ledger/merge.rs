//! Joins the folders of a class's shards into the one that a single run would have written.

use super::lock::Lock;
use super::marks::{Mark, Marks};
use super::shard::{self, Label};
use super::{Finished, Ledger, PATIENCE, saved_results, sources, stored};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::results::Results;
use crate::text::SafeText;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Copied as they are. With the cache, a regrade into the merged folder repeats no work.
const CARRIED: [&str; 3] = [sources::FOLDER, "lms", "cache"];
const RUN: &str = "run.json";
const MOST_NAMED: usize = 20;

struct Part<'a> {
    folder: &'a Path,
    label: Label,
    results: Results,
    marks: Marks,
}

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Finished> {
    let parts = folders.iter().map(|folder| read(folder, out));
    let mut parts = parts.collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.label.shard.index);
    check_alike(&parts)?;
    check_complete(&parts)?;

    let ledger = Ledger::open(out)?;
    let notes = carry_marks(&parts, out)?;
    carry_files(&parts, out)?;
    let mut finished = ledger.finish(join(parts), None)?;
    finished.changes += &notes;
    Ok(finished)
}

fn read<'a>(folder: &'a Path, out: &Path) -> Result<Part<'a>> {
    let refusal = |why: &str| Error::usage(format_args!("{} {why}", folder.display()));
    let real =
        fs::canonicalize(folder).map_err(|_| refusal("is missing, so that shard has not run"))?;
    if fs::canonicalize(out).is_ok_and(|out| out == real) {
        return Err(refusal("is both a shard and --out. Merge into a folder of its own"));
    }
    let unlabelled = || refusal("holds no finished shard. Write one with `grade --shard I/N`");
    shard::read_label(folder)?.ok_or_else(unlabelled)?;
    // Read again under the lock, so that the label and the results are of one run.
    let _lock = Lock::take(folder, PATIENCE)?;
    let label = shard::read_label(folder)?.ok_or_else(unlabelled)?;
    Ok(Part { folder, label, results: saved_results(folder)?, marks: Marks::read(folder)? })
}

impl std::fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "shard {} in {}", self.label.shard, self.folder.display())
    }
}

fn difference(a: &Part, b: &Part) -> Option<&'static str> {
    let differences = [
        (a.label.shard.count != b.label.shard.count, "number of shards"),
        (a.results.rubric_sha256 != b.results.rubric_sha256, "rubric"),
        (a.label.shard.class_sha256 != b.label.shard.class_sha256, "class or roster"),
        (a.label.fairmark != b.label.fairmark, "version of fairmark"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn check_alike(parts: &[Part]) -> Result<()> {
    // Held against the largest camp, so that the odd one out is the one named first.
    let allies = |part: &&Part| parts.iter().filter(|p| difference(part, p).is_none()).count();
    let Some(usual) = parts.iter().rev().max_by_key(allies) else { return Ok(()) };
    match parts.iter().find_map(|part| Some((part, difference(usual, part)?))) {
        Some((odd, what)) => Err(Error::usage(format_args!(
            "{odd} does not match {usual}: it was graded with a different {what}"
        ))),
        None => Ok(()),
    }
}

fn check_complete(parts: &[Part]) -> Result<()> {
    let mut neighbours = parts.iter().zip(parts.iter().skip(1));
    if let Some((a, b)) = neighbours.find(|(a, b)| a.label.shard == b.label.shard) {
        let again = b.folder.display();
        return Err(Error::usage(format_args!("{a} is repeated in {again}. Give each shard once")));
    }
    let count = parts.first().map_or(0, |part| part.label.shard.count);
    let present: BTreeSet<u32> = parts.iter().map(|part| part.label.shard.index).collect();
    let absent = (1..=count).filter(|index| !present.contains(index));
    let absent: Vec<_> = absent.take(MOST_NAMED).map(|index| format!("{index}/{count}")).collect();
    Err(Error::usage(match absent.as_slice() {
        [] => return Ok(()),
        [one] => format!("shard {one} is missing"),
        _ => format!(
            "only {} of {count} shards were given. Missing: {}",
            parts.len(),
            absent.join(", ")
        ),
    }))
}

/// Of two marks for the same work the later one counts. Returns a line for each that gave way.
fn carry_marks(parts: &[Part], out: &Path) -> Result<String> {
    let mut merged = Marks::read(out)?;
    let mut notes = String::new();
    let mut note = |old: &Mark, new: &Mark| {
        notes += &format!("{old} gives way to {}'s of {}.\n", new.author, new.date);
    };
    for mark in parts.iter().flat_map(|part| part.marks.all()) {
        match merged.get(&mark.student, mark.problem.as_deref()) {
            Some(kept) if kept == mark => continue,
            Some(kept) if kept.date >= mark.date => {
                note(mark, kept);
                continue;
            }
            Some(kept) => note(kept, mark),
            None => {}
        }
        merged.save(mark.clone())?;
    }
    Ok(SafeText::block(&notes, usize::MAX).into())
}

fn carry_files(parts: &[Part], out: &Path) -> Result<()> {
    // What an earlier download left must not reach this one's export.
    stored::files_under(&out.join("lms"))?.iter().try_for_each(|path| stored::remove(path))?;
    let mut runs = Vec::new();
    for part in parts {
        for name in CARRIED {
            for path in stored::files_under(&part.folder.join(name))? {
                let doing = format!("cannot copy {}", path.display());
                let inside = path.strip_prefix(part.folder).or_fault(&doing)?;
                files::save(&out.join(inside), fs::read(&path).or_fault(&doing)?)?;
            }
        }
        runs.push(stored::read_if_sound::<serde_json::Value>(&part.folder.join(RUN), 1)?);
    }
    stored::save(&out.join(RUN), &serde_json::json!({ "format": 1, "shards": runs }))
}

fn join(parts: Vec<Part>) -> Results {
    let all = parts.into_iter().map(|part| part.results);
    let joined = all.reduce(|mut joined, part| {
        joined.submissions.extend(part.submissions);
        joined
    });
    joined.unwrap_or_default()
}
