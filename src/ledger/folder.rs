//! A [`Ledger`] writes a run's results to an output folder. A `LiveFolder` changes only its marks.

use super::history::{FolderHistory, KEPT_ROSTER, RosterUse};
use super::lock::FolderLock;
use super::marks::{MarkStore, sweep_drafts};
use super::publish::{Published, RESULTS, publish};
use super::reading::check_is_whole;
use super::shard::{self, Shard};
use super::unfinished::{self, UnfinishedRun};
use super::{handed, mended, overlay, pages, sources, stored};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::intake::HandedFile;
use crate::language::Listing;
use crate::lms::{KeptFile, RosterFile};
use crate::results::{self, Results, SubmissionResult};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Holds what `export` needs of the download.
pub const DOWNLOAD_FOLDER: &str = "lms";
pub const CACHE_FOLDER: &str = "cache";

/// An output folder that this process alone may write to.
pub struct Ledger {
    pub(super) folder: PathBuf,
    /// What the last run left, if it can be read.
    pub(super) previous: Option<Results>,
    pub(super) has_marks: bool,
    /// A run before this one that never got to its end.
    pub(super) interrupted: Option<UnfinishedRun>,
    /// Saved by `finish`.
    pub history: FolderHistory,
    _lock: FolderLock,
}

impl Ledger {
    /// Makes and locks the folder. Whatever would stop `finish` is reported now, before the work.
    pub fn open(folder: &Path) -> Result<Self> {
        check_is_ours(folder)?;
        fs::create_dir_all(folder)
            .or_usage(format_args!("cannot make the folder {}", folder.display()))?;
        let lock = FolderLock::take(folder, Duration::ZERO)?;
        sweep_drafts(folder)?;
        Ok(Self {
            has_marks: MarkStore::read(folder)?.records().next().is_some(),
            previous: sound_results(folder)?,
            interrupted: unfinished::read(folder)?,
            history: FolderHistory::read(folder)?,
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    /// As `open`, for grading the class at `class`, which must be left as it is.
    pub fn open_for(folder: &Path, class: &Path) -> Result<Self> {
        check_is_apart(folder, class)?;
        Self::open(folder)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn holds_a_shard(&self) -> bool {
        self.previous.as_ref().is_some_and(|results| check_is_whole(&self.folder, results).is_err())
    }

    pub fn cache_folder(&self) -> PathBuf {
        self.folder.join(CACHE_FOLDER)
    }

    /// The results that a student can be added to: those of a whole class, from a run that finished.
    pub fn class_to_add_to(&self) -> Result<&Results> {
        if let Some(run) = self.interrupted.as_ref().filter(|run| run.adding.is_none()) {
            return Err(run.refusal(&self.folder));
        }
        let Some(results) = &self.previous else {
            return Err(Error::usage(format_args!(
                "{} holds no graded class to add to. Grade the class first, without --add",
                self.folder.display()
            )));
        };
        check_is_whole(&self.folder, results)?;
        Ok(results)
    }

    /// From now until `finish`, however the process ends, the folder is not exported or merged.
    pub fn begin(&self, run: &UnfinishedRun) -> Result<()> {
        if let Some(earlier) = &self.interrupted
            && let Some(adding) = &run.adding
            && !earlier.adding.as_ref().is_some_and(|ids| ids.is_subset(adding))
        {
            return Err(earlier.refusal(&self.folder));
        }
        unfinished::save(&self.folder, run)
    }

    /// Undoes `begin`, for a run that is refused before it has changed any result.
    pub fn withdraw(&self) -> Result<()> {
        match &self.interrupted {
            Some(earlier) => unfinished::save(&self.folder, earlier),
            None => unfinished::remove(&self.folder),
        }
    }

    /// Keeps what `export` needs of the download, and the roster for the next run.
    pub fn keep_download(&self, kept: &[KeptFile], roster: Option<&RosterFile>) -> Result<()> {
        for file in kept {
            files::save(&self.folder.join(DOWNLOAD_FOLDER).join(file.name), &file.bytes)?;
        }
        match roster {
            Some(roster) => files::save(&self.kept_roster(), &roster.bytes),
            None if self.history.roster == RosterUse::Unused => files::remove(&self.kept_roster()),
            None => Ok(()),
        }
    }

    pub(super) fn kept_roster(&self) -> PathBuf {
        kept_roster(&self.folder)
    }

    /// Keeps a submission's source and files, so that they can be shown without the class at hand.
    pub fn keep_work(
        &self,
        id: &str,
        result: &SubmissionResult,
        listings: &[Listing],
        handed: &[HandedFile],
    ) -> Result<()> {
        sources::save(&self.folder, &result.sha256, listings)?;
        handed::save(&self.folder, id, result.work_sha256(), handed)
    }

    /// Applies the marks, and writes `results.json` and the pages.
    pub fn finish(&self, mut results: Results, shard: Option<&Shard>) -> Result<Published> {
        results.format = results::FORMAT;
        results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
        results.shard = shard.and_then(Shard::name_if_part);
        results.unassigned.sort();
        let marks = MarkStore::read(&self.folder)?;
        if let Some(previous) = &self.previous {
            overlay::note_changed_refusals(&marks, previous, &mut results);
        }
        self.history.save(&self.folder)?;
        // A run that dies between these steps must not leave one shard's label on other results.
        shard::remove_label(&self.folder)?;
        let published = publish(&self.folder, self.previous.as_ref(), results, &marks, shard)?;
        sources::keep_only(&self.folder, &published.results)?;
        handed::keep_only(&self.folder, &published.results)?;
        mended::keep_only(&marks, &published.results)?;
        if let Some(shard) = shard {
            shard::save_label(&self.folder, shard)?;
        }
        for name in [DOWNLOAD_FOLDER, CACHE_FOLDER] {
            stored::sweep(&self.folder.join(name), |_| false)?;
        }
        unfinished::remove(&self.folder)?;
        Ok(published)
    }
}

pub fn kept_roster(folder: &Path) -> PathBuf {
    folder.join(DOWNLOAD_FOLDER).join(KEPT_ROSTER)
}

pub fn sound_results(folder: &Path) -> Result<Option<Results>> {
    stored::read_if_sound(&folder.join(RESULTS), results::FORMAT)
}

/// False when either is absent.
pub fn is_same_folder(one: &Path, other: &Path) -> bool {
    let Ok(one) = fs::canonicalize(one) else { return false };
    fs::canonicalize(other).is_ok_and(|other| one == other)
}

pub fn check_is_apart(folder: &Path, class: &Path) -> Result<()> {
    if is_same_folder(folder, class) {
        return Err(Error::usage(format_args!(
            "{} is both the class and --out. Give the results a folder of their own",
            folder.display()
        )));
    }
    Ok(())
}

/// Somebody else's `index.html` must not be overwritten. A copy may have lost its lock file.
pub fn check_is_ours(folder: &Path) -> Result<()> {
    if !folder.join(pages::CLASS_PAGE).exists()
        || FolderLock::was_taken(folder)
        || sound_results(folder)?.is_some()
    {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "{} holds an index.html that fairmark did not write. Give --out another folder",
        folder.display()
    )))
}
