//! Grades many submissions side by side. The order in which they finish decides nothing.

use super::opinion::settle_whole;
use super::submission::{Graded, SubmissionGrader, content_hash};
use crate::error::{Error, Result};
use crate::intake::Work;
use crate::lms::ClassEntry;
use crate::parallel;
use crate::results::{RefusedWork, SubmissionResult};
use crate::rubric::Settlements;
use crate::run::Cache;
use crate::score;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub struct ClassSettings {
    pub jobs: NonZeroUsize,
    /// Where each submission's observations are saved as it finishes.
    pub cache_folder: PathBuf,
    pub reuses_cache: bool,
}

pub struct GradedClass {
    pub results: Vec<SubmissionResult>,
    /// The grader's own failures, whose submissions have status `error`.
    pub errors: Vec<Error>,
}

/// One submission's result, which has status `error` if there is an `error`.
struct GradedEntry {
    graded: Graded,
    error: Option<Error>,
}

/// How many times `grade_class` will call `on_graded`.
pub fn count_submissions(entries: &[&ClassEntry]) -> usize {
    entries.iter().filter(|entry| is_submitter(entry)).count()
}

/// `on_graded` hears of each submission as it is done. If it or the disk fails, the run stops.
pub fn grade_class(
    grader: &SubmissionGrader,
    entries: &[&ClassEntry],
    settings: &ClassSettings,
    on_graded: impl Fn(&ClassEntry, &Work, &Graded) -> Result<()> + Sync,
) -> Result<GradedClass> {
    let mut submitters = entries.to_vec();
    submitters.retain(|entry| is_submitter(entry));
    grader.coach.remember_in(&settings.cache_folder, settings.reuses_cache);
    let done = parallel::map(&submitters, settings.jobs, |(): &mut (), entry| {
        let (mut done, work) = match entry.load() {
            Ok(work) => (grade_entry(grader, entry, &work, settings)?, work),
            Err(error) => (failed_entry(grader, String::new(), error), Work::Missing),
        };
        on_graded(entry, &work, &done.graded)?;
        // Otherwise the source of the whole class would stay in memory.
        done.graded.listings = Vec::new();
        Ok(done)
    })?;

    let mut class = GradedClass { results: Vec::new(), errors: Vec::new() };
    let mut by_submitter = BTreeMap::new();
    for (submitter, done) in submitters.iter().zip(done) {
        by_submitter.insert(submitter.id.as_str(), done.graded.result);
        class.errors.extend(done.error);
    }
    for entry in entries {
        let submitter = entry.student.submitter(&entry.id);
        let Some(result) = by_submitter.get(submitter) else {
            return Err(Error::fault(format_args!("{}'s partner was not graded", entry.id)));
        };
        class.results.push(attributed(result.clone(), entry, &grader.engine.rubric.settle));
    }
    Ok(class)
}

/// What `work_sha256` of the entry's result would be, without grading it.
pub fn work_sha256(entry: &ClassEntry) -> Result<String> {
    Ok(match entry.load()? {
        Work::Handed(submission) => content_hash(&submission),
        Work::Refused(_) => entry.unread_hash(),
        Work::Missing => String::new(),
    })
}

/// The others are partners, who get a copy of their submitter's result.
fn is_submitter(entry: &ClassEntry) -> bool {
    entry.student.submitted_by.is_none()
}

/// Fails only when the cache cannot be saved. Any other failure costs just this submission.
fn grade_entry(
    grader: &SubmissionGrader,
    entry: &ClassEntry,
    work: &Work,
    settings: &ClassSettings,
) -> Result<GradedEntry> {
    let sha256 = match work {
        Work::Handed(submission) => content_hash(submission),
        Work::Missing | Work::Refused(_) => String::new(),
    };
    let cache_file = settings.cache_folder.join(&sha256);
    let mut cache = if settings.reuses_cache { Cache::load(&cache_file) } else { Cache::default() };
    match grader.grade_work(work, &mut cache) {
        Ok(mut graded) => {
            if let Work::Refused(_) = work {
                let refused = RefusedWork { sha256: entry.unread_hash(), follows_marks: false };
                graded.result.refused = Some(refused);
            }
            cache.save(&cache_file)?;
            Ok(GradedEntry { graded, error: None })
        }
        Err(error) => Ok(failed_entry(grader, sha256, error)),
    }
}

/// The hash stays, so that people's marks on these files do not turn stale.
fn failed_entry(grader: &SubmissionGrader, sha256: String, error: Error) -> GradedEntry {
    let result = SubmissionResult { sha256, ..grader.failed(&error) };
    GradedEntry { graded: Graded { result, listings: Vec::new() }, error: Some(error) }
}

/// Adds what the download and the roster say of this student.
fn attributed(
    mut result: SubmissionResult,
    entry: &ClassEntry,
    settle: &Settlements,
) -> SubmissionResult {
    result.id.clone_from(&entry.id);
    result.student = entry.student.clone();
    result.late.clone_from(&entry.late);
    result.flags.extend_from_slice(&entry.flags);
    settle_whole(settle, &mut result);
    score::settle(&mut result);
    result
}
