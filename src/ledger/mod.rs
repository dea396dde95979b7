//! The output folder: results, marks and pages, written by one run at a time.

mod alike;
mod changes;
mod lock;
mod marking;
mod marks;
mod merge;
mod names;
mod pages;
pub mod review;
mod rulings;
mod shard;
mod sources;
mod stored;

pub use marking::{Decision, author, mark, refresh, remove_mark};
pub use merge::merge;
pub use shard::{Shard, entries_to_grade};

use crate::error::{Context, Error, Result};
use crate::files;
use crate::language::Listing;
use crate::lms::Class;
use crate::results::{self, Results, SubmissionResult};
use lock::Lock;
use marks::Marks;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const RESULTS: &str = "results.json";
/// How long to wait for the lock: enough for other markers' saves, not for a run of `grade`.
const PATIENCE: Duration = Duration::from_secs(10);

/// An output folder that this process alone may write to.
pub struct Ledger {
    folder: PathBuf,
    /// What the last run left, if it can be read.
    previous: Option<Results>,
    _lock: Lock,
}

pub struct Finished {
    pub results: Results,
    /// Whose mark changed, and which marks could not be applied. Empty when there is nothing to say.
    pub changes: String,
}

impl Ledger {
    /// Makes and locks the folder. Whatever would stop `finish` is reported now, before the work.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        check_is_ours(folder)?;
        fs::create_dir_all(folder)
            .or_usage(format_args!("cannot make the folder {}", folder.display()))?;
        let lock = Lock::take(folder, Duration::ZERO)?;
        Marks::read(folder)?;
        let previous = stored::read_if_sound(&folder.join(RESULTS), results::FORMAT)?;
        Ok(Self { folder: folder.to_owned(), previous, _lock: lock })
    }

    /// As `open`, for grading the class at `class`, which must be left as it is.
    pub fn open_for(folder: &Path, class: &Path) -> Result<Self> {
        if fs::canonicalize(folder).is_ok_and(|out| fs::canonicalize(class).is_ok_and(|c| c == out))
        {
            return Err(Error::usage(format_args!(
                "{} is both the class and --out. Give the results a folder of their own",
                folder.display()
            )));
        }
        Self::open(folder)
    }

    /// Keeps what `export` needs of the download.
    pub fn keep_download(&self, class: &Class) -> Result<()> {
        let folder = self.folder.join("lms");
        class.kept.iter().try_for_each(|file| files::save(&folder.join(file.name), &file.bytes))
    }

    /// Keeps a submission's source, so that its pages can be drawn without the class at hand.
    pub fn record(&self, result: &SubmissionResult, listings: &[Listing]) -> Result<()> {
        sources::save(&self.folder, &result.sha256, listings)
    }

    /// Applies the marks, and writes `results.json` and the pages.
    pub fn finish(&self, mut results: Results, shard: Option<Shard>) -> Result<Finished> {
        results.format = results::FORMAT;
        results.submissions.sort_by(|a, b| a.id.cmp(&b.id));
        results.unassigned.sort();
        let marks = Marks::read(&self.folder)?;
        // A run that dies between these steps must not leave one shard's label on other results.
        shard::remove_label(&self.folder)?;
        let finished = self.publish(results, &marks, shard.as_ref())?;
        sources::keep_only(&self.folder, &finished.results)?;
        if let Some(shard) = &shard {
            shard.save_label(&self.folder)?;
        }
        Ok(finished)
    }

    /// Changes the marks of a graded folder, and brings its results and pages up to date.
    fn amend(folder: &Path, change: impl FnOnce(&mut Marks) -> Result<()>) -> Result<Finished> {
        results_path(folder)?;
        let lock = Lock::take(folder, PATIENCE)?;
        let results = saved_results(folder)?;
        let shard = shard::read_label(folder)?.map(|label| label.shard);
        let mut marks = Marks::read(folder)?;
        change(&mut marks)?;
        let ledger =
            Self { folder: folder.to_owned(), previous: Some(results.clone()), _lock: lock };
        ledger.publish(results, &marks, shard.as_ref())
    }

    fn publish(
        &self,
        mut results: Results,
        marks: &Marks,
        shard: Option<&Shard>,
    ) -> Result<Finished> {
        rulings::apply(marks, &mut results);
        stored::save(&self.folder.join(RESULTS), &results)?;
        let mut notices = rulings::unused(marks, &results, shard);
        let changes = changes::describe(self.previous.as_ref(), &results, &notices);
        notices.extend(shard.map(|shard| format!("This is shard {shard}, not the whole class.")));
        pages::write(&self.folder, &results, &notices)?;
        Ok(Finished { results, changes })
    }
}

/// A folder's results under the marks as they stand now, which git may have changed since.
pub fn read_results(folder: impl AsRef<Path>) -> Result<Results> {
    let folder = folder.as_ref();
    let mut results = saved_results(folder)?;
    if folder.join(marks::FOLDER).is_dir() {
        rulings::apply(&Marks::read(folder)?, &mut results);
    }
    Ok(results)
}

/// As `read_results`, for a use in which part of a class must not pass for all of it.
pub fn read_whole_class(folder: &Path) -> Result<Results> {
    match shard::read_label(folder)? {
        Some(label) if label.shard.count > 1 => Err(Error::usage(format_args!(
            "{} holds only shard {} of the class. Join the shards with `fairmark merge` first",
            folder.display(),
            label.shard
        ))),
        _ => read_results(folder),
    }
}

/// Somebody else's `index.html` must not be overwritten. A copy may have lost its lock file.
fn check_is_ours(folder: &Path) -> Result<()> {
    if !folder.join("index.html").exists()
        || Lock::was_taken(folder)
        || stored::read_if_sound::<Results>(&folder.join(RESULTS), results::FORMAT)?.is_some()
    {
        return Ok(());
    }
    Err(Error::usage(format_args!(
        "{} holds an index.html that fairmark did not write. Give --out another folder",
        folder.display()
    )))
}

fn saved_results(folder: &Path) -> Result<Results> {
    stored::read(&results_path(folder)?, results::FORMAT)
}

fn results_path(folder: &Path) -> Result<PathBuf> {
    let path = folder.join(RESULTS);
    if !path.is_file() {
        return Err(Error::usage(format_args!(
            "there is no {RESULTS} in {}. Name the folder that `fairmark grade --out` wrote",
            folder.display()
        )));
    }
    Ok(path)
}
