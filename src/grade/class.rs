//! Grades many submissions side by side. The order in which they finish decides nothing.

use super::{Graded, Grader, content_hash};
use crate::error::{Error, Result};
use crate::intake::Work;
use crate::language::language_for;
use crate::lms::{self, Class, ClassEntry};
use crate::parallel;
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::run::Cache;
use crate::score;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub struct Options {
    pub jobs: NonZeroUsize,
    /// Where each submission's observations are saved as it finishes.
    pub cache_folder: PathBuf,
    pub reuses_cache: bool,
}

pub struct Marked {
    pub results: Vec<SubmissionResult>,
    /// The grader's own failures, whose submissions have status `error`.
    pub errors: Vec<Error>,
}

/// Reads a class, in which a loose file counts as work if it is in one of the rubric's languages.
pub fn read_class(path: &Path, rubric: &Rubric, roster: Option<&Path>) -> Result<Class> {
    let languages: Vec<_> = rubric.languages.iter().filter_map(language_for).collect();
    let extensions = languages.iter().flat_map(|l| l.extensions()).map(str::to_owned).collect();
    lms::read_class(path, rubric, &extensions, roster)
}

/// `finished` hears of each submission as it is done. If it or the disk fails, the run stops.
pub fn grade_class(
    grader: &Grader,
    entries: &[&ClassEntry],
    options: &Options,
    finished: impl Fn(&Graded) -> Result<()> + Sync,
) -> Result<Marked> {
    let (partners, authors): (Vec<&ClassEntry>, Vec<&ClassEntry>) =
        entries.iter().partition(|entry| entry.student.submitted_by.is_some());
    grader.coach.remember_in(&options.cache_folder, options.reuses_cache);
    let done = parallel::map(&authors, options.jobs, |(): &mut (), entry| {
        let (graded, error) = grade_entry(grader, entry, options)?;
        finished(&graded)?;
        Ok((entry.id.as_str(), (graded.result, error)))
    })?;
    let mut by_id = BTreeMap::from_iter(done);

    let mut marked = Marked { results: Vec::with_capacity(entries.len()), errors: Vec::new() };
    for partner in partners {
        let shared = partner.student.submitted_by.as_deref().and_then(|author| by_id.get(author));
        let (result, _) = shared
            .ok_or_else(|| Error::fault(format_args!("{}'s partner was not graded", partner.id)))?;
        marked.results.push(attributed(result.clone(), partner));
    }
    for author in authors {
        if let Some((result, error)) = by_id.remove(author.id.as_str()) {
            marked.results.push(attributed(result, author));
            marked.errors.extend(error);
        }
    }
    Ok(marked)
}

fn grade_entry(
    grader: &Grader,
    entry: &ClassEntry,
    options: &Options,
) -> Result<(Graded, Option<Error>)> {
    let failed = |error: Error| {
        (Graded { result: grader.failed(&error), listings: Vec::new() }, Some(error))
    };
    let work = match entry.load() {
        Ok(work) => work,
        Err(error) => return Ok(failed(error)),
    };
    let sha256 =
        if let Work::Handed(submission) = &work { content_hash(submission) } else { String::new() };
    let path = options.cache_folder.join(&sha256);
    let mut cache = if options.reuses_cache { Cache::load(&path) } else { Cache::default() };
    match grader.grade_work(&work, &mut cache) {
        Ok(graded) => cache.save(&path).map(|()| (graded, None)),
        Err(error) => {
            let (mut graded, error) = failed(error);
            graded.result.sha256 = sha256;
            Ok((graded, error))
        }
    }
}

fn attributed(mut result: SubmissionResult, entry: &ClassEntry) -> SubmissionResult {
    result.id.clone_from(&entry.id);
    result.student = entry.student.clone();
    result.late.clone_from(&entry.late);
    result.flags.extend(entry.flags.iter().cloned());
    score::settle(&mut result);
    result
}
