//! Grades the submission at a path, once or after each change. This is what `check` does.

use super::submission::{SubmissionGrader, content_hash};
use crate::error::Result;
use crate::files::{self, FileStamp};
use crate::intake::{self, SubmittedFile, Work};
use crate::lms::{self, gradescope};
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::run::{Cache, Engine, RunScope};
use crate::sandbox::{Confinement, Sandbox};
use crate::score;
use crate::text::SafeText;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

const POLL: Duration = Duration::from_millis(25);

pub struct SingleRunSettings {
    /// `None` is the strongest that works.
    pub confinement: Option<Confinement>,
    pub refuses_root: bool,
    pub scope: RunScope,
}

/// A grader for one's own work. Unlike a class's, it goes on where nothing can confine the code.
pub struct SingleRun {
    grader: SubmissionGrader,
    /// The code will run with the user's rights, and they did not ask for that.
    pub fell_back_to_unconfined: bool,
}

impl SingleRun {
    pub fn new(rubric: &Rubric, settings: &SingleRunSettings) -> Result<Self> {
        settings.scope.check_against(rubric)?;
        let mut sandbox = Sandbox::choose(settings.confinement)?;
        let fell_back_to_unconfined =
            settings.confinement.is_none() && sandbox.confinement() == Confinement::None;
        if settings.refuses_root {
            sandbox = sandbox.refusing_root();
        }
        let engine = Engine::with_scope(rubric, sandbox, settings.scope.clone());
        Ok(Self { grader: SubmissionGrader::with_engine(engine), fell_back_to_unconfined })
    }

    /// With Gradescope's metadata, which has the time of submission, the late policy applies.
    pub fn grade(
        &self,
        path: &Path,
        gradescope_metadata: Option<&Path>,
    ) -> Result<SubmissionResult> {
        let mut result = grade_path(&self.grader, path)?;
        if let Some(metadata) = gradescope_metadata {
            let metadata = gradescope::AutograderMetadata::read(metadata)?;
            let rubric = &self.grader.engine.rubric;
            result.late = lms::lateness_at(rubric, metadata.created_at, metadata.extension());
            score::settle(&mut result);
        }
        Ok(result)
    }

    pub fn watch<'a>(&'a self, path: &'a Path) -> Result<Watcher<'a>> {
        // A wrong path fails now. One that goes missing later is reported, and still watched.
        intake::read_submission(path)?;
        let rubric_stamp = stamp(&self.grader.engine.rubric);
        let cache = Cache::default();
        Ok(Watcher { grader: &self.grader, path, cache, last_graded: None, rubric_stamp })
    }
}

pub fn grade_path(grader: &SubmissionGrader, path: &Path) -> Result<SubmissionResult> {
    let work = read(&grader.engine.rubric, path)?;
    grade_named(grader, path, &work, &mut Cache::default())
}

fn grade_named(
    grader: &SubmissionGrader,
    path: &Path,
    work: &Work,
    cache: &mut Cache,
) -> Result<SubmissionResult> {
    let mut result = grader.grade_work(work, cache)?.result;
    // So that `.` goes by its folder's name.
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    result.id = SafeText::line(intake::id_of(&name), 200).to_string();
    Ok(result)
}

/// Reads the path, leaving out the assignment's own code where that lies inside it. Otherwise a
/// check in the assignment's folder could mark the reference in place of the student's work.
fn read(rubric: &Rubric, path: &Path) -> Result<Work> {
    let mut work = intake::read_submission(path)?;
    let (Work::Handed(submission), Ok(root)) = (&mut work, path.canonicalize()) else {
        return Ok(work);
    };
    if relative_to(&root, &rubric.path).is_some() {
        let mut own: Vec<PathBuf> =
            rubric.named_paths().filter_map(|named| relative_to(&root, named)).collect();
        // A reference of `.` is the very work that is being checked.
        own.retain(|relative| !relative.as_os_str().is_empty());
        submission.files.retain(|file| {
            !is_helper(rubric, file)
                && !own.iter().any(|own| Path::new(&file.path).starts_with(own))
        });
    }
    Ok(work)
}

fn relative_to(root: &Path, path: &Path) -> Option<PathBuf> {
    Some(path.canonicalize().ok()?.strip_prefix(root).ok()?.to_owned())
}

fn is_helper(rubric: &Rubric, file: &SubmittedFile) -> bool {
    let groups = rubric.problems.iter().flat_map(|problem| problem.groups());
    let mut helpers = groups.flat_map(|group| &group.target.helpers);
    helpers.any(|helper| file.path.ends_with(&helper.name) && file.bytes == helper.text.as_bytes())
}

/// Keeps the compiler warm and the observations at hand, so that a save reruns only what it changed.
pub struct Watcher<'a> {
    grader: &'a SubmissionGrader,
    path: &'a Path,
    cache: Cache,
    /// A [`fingerprint`].
    last_graded: Option<String>,
    rubric_stamp: Vec<FileStamp>,
}

impl Watcher<'_> {
    /// Waits until the files differ from those last graded, and grades them. `None` once the
    /// assignment itself has changed, and must be loaded again.
    pub fn next_result(&mut self) -> Option<Result<SubmissionResult>> {
        let mut last_seen = None;
        loop {
            let started = Instant::now();
            let work = read(&self.grader.engine.rubric, self.path);
            let seen = Some(fingerprint(&work));
            if seen == self.last_graded {
                if self.has_rubric_changed() {
                    return None;
                }
                // A large folder is slow to read, and must not keep a core busy.
                thread::sleep(POLL.max(started.elapsed() * 10));
            } else if seen != last_seen {
                // It must be seen twice, so that a save still under way is not graded.
                thread::sleep(POLL / 3);
            } else {
                self.last_graded = seen;
                let cache = &mut self.cache;
                return Some(work.and_then(|it| grade_named(self.grader, self.path, &it, cache)));
            }
            last_seen = seen;
        }
    }

    /// A file that was only saved again, or one that no case reads, is no change.
    fn has_rubric_changed(&mut self) -> bool {
        let rubric = &self.grader.engine.rubric;
        let now = stamp(rubric);
        if now == self.rubric_stamp {
            return false;
        }
        self.rubric_stamp = now;
        // A save may still be under way.
        thread::sleep(POLL);
        !Rubric::load(&rubric.path).is_ok_and(|again| again.hash == rubric.hash)
    }
}

fn stamp(rubric: &Rubric) -> Vec<FileStamp> {
    let walk = |path| WalkDir::new(path).follow_links(true).into_iter().flatten();
    let entries = rubric.loaded_paths().into_iter().flat_map(walk);
    entries.filter_map(|entry| files::stamp(entry.path())).collect()
}

/// A failure to read has one too, so that it is reported once and not at every look.
fn fingerprint(work: &Result<Work>) -> String {
    match work {
        Ok(Work::Handed(submission)) => content_hash(submission),
        other => format!("{other:?}"),
    }
}
