//! A graded folder held in memory, so that a change to one student's marks costs the same whatever
//! the size of the class. Whatever another process or git does to the folder is noticed.

use super::lock::FolderLock;
use super::marks::{self, MarkRecord, MarkStore, RecordChange};
use super::overlay::{self, MarkBasis};
use super::publish::{Published, RESULTS, publish};
use super::reading::{check_is_graded, saved_results};
use super::rulings::team;
use super::{shard, stored};
use crate::error::Result;
use crate::files::{self, FileStamp};
use crate::results::{Results, SubmissionResult};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

pub struct LiveFolder {
    path: PathBuf,
    results: Results,
    marks: MarkStore,
    /// Of `results.json`, when it was last read or written.
    stamp: Option<FileStamp>,
    /// Threads share the lock, so that a save need not wait while the pages are drawn.
    lock: Weak<FolderLock>,
    /// Counts the times that the automatic results may have changed.
    edition: u64,
    /// Counts the changes to `marks`.
    revision: u64,
}

/// While any is held, no other process writes to the folder.
#[derive(Clone)]
pub struct WritePermit {
    _lock: Arc<FolderLock>,
}

/// The slow part of bringing `results.json` and the pages up to date. It needs no [`LiveFolder`].
pub struct Publication {
    folder: PathBuf,
    revision: u64,
    _permit: WritePermit,
}

impl LiveFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        check_is_graded(folder)?;
        // Before the reading, so that a write during it is noticed.
        let stamp = files::stamp(&folder.join(RESULTS));
        let (mut results, marks) = (saved_results(folder)?, MarkStore::read(folder)?);
        overlay::apply(&marks, &mut results);
        let path = folder.to_owned();
        Ok(Self { path, results, marks, stamp, lock: Weak::new(), edition: 0, revision: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    pub fn marks(&self) -> &MarkStore {
        &self.marks
    }

    /// What was worked out from automatic results holds for as long as this stays the same.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Waits at most `patience` for another process to let go of the folder.
    pub fn lock(&mut self, patience: Duration) -> Result<WritePermit> {
        if let Some(lock) = self.lock.upgrade() {
            return Ok(WritePermit { _lock: lock });
        }
        let lock = Arc::new(FolderLock::take(&self.path, patience)?);
        self.notice_new_results()?;
        self.lock = Arc::downgrade(&lock);
        Ok(WritePermit { _lock: lock })
    }

    /// Only while no other thread is saving, since its draft would look the same.
    pub fn sweep_drafts(&self, _: &WritePermit) -> Result<()> {
        marks::sweep_drafts(&self.path)
    }

    /// Takes in a regrade, and any change to the items.
    pub fn catch_up(&mut self) -> Result<()> {
        // Under our own lock, a new `results.json` is our own.
        if self.lock.strong_count() == 0 {
            self.notice_new_results()?;
        }
        if self.marks.read_again(None)? {
            self.lay_over_everyone();
        }
        Ok(())
    }

    /// Takes in any change to the marks of this student and their partners.
    pub fn catch_up_with(&mut self, student: &str) -> Result<()> {
        let ids = self.results.find(student).map_or_else(|| vec![student.to_owned()], team);
        for id in ids {
            if self.marks.read_again(Some(&id))? {
                self.lay_over_team(&id);
            }
        }
        Ok(())
    }

    /// Saves before it removes, so that a kill part of the way loses nothing.
    pub fn commit(&mut self, _: &WritePermit, changes: &[RecordChange]) -> Result<()> {
        let written = self.write(changes);
        let mut students: Vec<_> = changes.iter().map(|change| change.key.student()).collect();
        students.dedup();
        for student in students {
            match student {
                Some(student) => self.lay_over_team(student),
                None => self.lay_over_everyone(),
            }
        }
        written
    }

    /// What a result would be with one more mark. Nothing is saved.
    pub fn preview(&mut self, result: &SubmissionResult, with: MarkRecord) -> SubmissionResult {
        let mut result = result.clone();
        let Results { rubric_sha256, items, .. } = &self.results;
        self.marks.pretending(with, |marks| {
            overlay::apply_to_one(MarkBasis { marks, rubric_sha256, items }, &mut result);
        });
        result
    }

    pub fn begin_publication(&self, permit: WritePermit) -> Publication {
        Publication { folder: self.path.clone(), revision: self.revision, _permit: permit }
    }

    /// Takes in marks that the publication found on disk, unless there are newer ones in memory.
    pub fn end_publication(&mut self, publication: Publication, found: MarkStore) {
        self.stamp = files::stamp(&self.path.join(RESULTS));
        if publication.revision == self.revision && found != self.marks {
            self.marks = found;
            self.lay_over_everyone();
        }
    }

    fn write(&mut self, changes: &[RecordChange]) -> Result<()> {
        for record in changes.iter().filter_map(|change| change.after.clone()) {
            self.marks.save(record)?;
        }
        let mut removals = changes.iter().filter(|change| change.after.is_none());
        removals.try_for_each(|change| self.marks.remove(&change.key))
    }

    fn notice_new_results(&mut self) -> Result<()> {
        if files::stamp(&self.path.join(RESULTS)) != self.stamp {
            let (edition, revision) = (self.edition + 1, self.revision + 1);
            *self = Self { edition, revision, ..Self::open(&self.path)? };
        }
        Ok(())
    }

    fn lay_over_everyone(&mut self) {
        overlay::apply(&self.marks, &mut self.results);
        self.edition += 1;
        self.revision += 1;
    }

    fn lay_over_team(&mut self, student: &str) {
        self.revision += 1;
        for id in self.results.find(student).map(team).unwrap_or_default() {
            let Some(position) = self.results.position(&id) else { continue };
            let Results { rubric_sha256, items, submissions, .. } = &mut self.results;
            let result = &mut submissions[position];
            let graded_before = result.graded_sha256().to_owned();
            overlay::apply_to_one(MarkBasis { marks: &self.marks, rubric_sha256, items }, result);
            self.edition += u64::from(result.graded_sha256() != graded_before);
        }
    }
}

impl Publication {
    /// Reads the folder afresh, and gives back the marks that it found there.
    pub fn run(&self) -> Result<(Published, MarkStore)> {
        let (saved, marks) = (saved_results(&self.folder)?, MarkStore::read(&self.folder)?);
        let shard = shard::read_label(&self.folder)?.map(|label| label.shard);
        let published = publish(&self.folder, Some(&saved), saved.clone(), &marks, shard.as_ref())?;
        Ok((published, marks))
    }
}

/// Differs whenever a file under `marks/` is added, changed or removed. It reads none of them.
pub fn marks_stamp(folder: &Path) -> Result<Vec<FileStamp>> {
    let paths = stored::files_under(&folder.join(marks::FOLDER))?;
    Ok(paths.iter().filter_map(|path| files::stamp(path)).collect())
}
