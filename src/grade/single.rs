//! Grades the submission at a path, once or after each change.

use super::{Grader, content_hash};
use crate::error::Result;
use crate::intake::{self, Work};
use crate::lms;
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::run::Cache;
use crate::score;
use crate::text::SafeText;
use jiff::Timestamp;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(25);

pub fn grade_path(grader: &Grader, path: &Path, cache: &mut Cache) -> Result<SubmissionResult> {
    grade_named(grader, path, &read(&grader.engine.rubric, path)?, cache)
}

/// Applies the rubric's late policy to work that came in at this time.
pub fn charge_lateness(rubric: &Rubric, result: &mut SubmissionResult, handed_in: Timestamp) {
    result.late = lms::lateness_at(rubric, handed_in);
    score::settle(result);
}

fn grade_named(
    grader: &Grader,
    path: &Path,
    work: &Work,
    cache: &mut Cache,
) -> Result<SubmissionResult> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    Ok(SubmissionResult {
        id: SafeText::line(intake::id_of(&name), 200).into(),
        ..grader.grade_work(work, cache)?.result
    })
}

/// Reads the path, leaving out the assignment's own code where that lies inside it. Otherwise a
/// check in the assignment's folder could mark the reference in place of the student's work.
fn read(rubric: &Rubric, path: &Path) -> Result<Work> {
    let mut work = intake::read_submission(path)?;
    let (Work::Handed(submission), Ok(root)) = (&mut work, path.canonicalize()) else {
        return Ok(work);
    };
    let inside = |own: &Path| Some(own.canonicalize().ok()?.strip_prefix(&root).ok()?.to_owned());
    let problems = || rubric.problems.iter();
    let own = (rubric
        .reference
        .iter()
        .chain(&rubric.starter)
        .map(|solution| solution.path.as_path()))
    .chain(rubric.known.iter().map(|known| known.path.as_path()))
    .chain(problems().flat_map(|problem| &problem.hints).map(|hint| hint.solution.as_path()))
    .chain(
        problems().flat_map(|problem| &problem.groups).filter_map(|group| group.source.as_deref()),
    );
    let own: Vec<_> =
        own.filter_map(inside).filter(|relative| !relative.as_os_str().is_empty()).collect();
    let helpers: Vec<_> = problems()
        .flat_map(|problem| &problem.groups)
        .flat_map(|group| &group.target.helpers)
        .collect();
    if inside(&rubric.path).is_some() {
        submission.files.retain(|file| {
            let is_helper = helpers.iter().any(|helper| {
                file.path.ends_with(&helper.name) && file.bytes == helper.text.as_bytes()
            });
            !is_helper && !own.iter().any(|own| Path::new(&file.path).starts_with(own))
        });
    }
    Ok(work)
}

/// Keeps the compiler warm and the observations at hand, so that a save reruns only what it changed.
pub struct Watcher<'a> {
    grader: &'a Grader,
    path: &'a Path,
    cache: Cache,
    graded: Option<String>,
}

impl<'a> Watcher<'a> {
    pub fn new(grader: &'a Grader, path: &'a Path) -> Result<Self> {
        intake::read_submission(path)?;
        Ok(Self { grader, path, cache: Cache::default(), graded: None })
    }

    /// Waits until the files differ from those last graded, and grades them.
    pub fn next_result(&mut self) -> Result<SubmissionResult> {
        let mut last_seen = None;
        loop {
            let started = Instant::now();
            let work = read(&self.grader.engine.rubric, self.path);
            let state = Some(match &work {
                Ok(Work::Handed(submission)) => content_hash(submission),
                other => format!("{other:?}"),
            });
            // Seen twice, so that a save still under way is not graded.
            if state != self.graded && state == last_seen {
                self.graded = state;
                return grade_named(self.grader, self.path, &work?, &mut self.cache);
            }
            thread::sleep(if state == self.graded {
                POLL.max(started.elapsed() * 10)
            } else {
                POLL / 3
            });
            last_seen = state;
        }
    }
}
