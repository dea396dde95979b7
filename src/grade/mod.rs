//! Takes a submission through running, judging and scoring, to its result.

pub mod class;
mod doubts;
mod manual;
mod problem;
pub mod record;
mod rules;
pub mod single;

pub use problem::grade_problem;

use crate::coach::Coach;
use crate::error::{Error, Result};
use crate::files;
use crate::intake::{Submission, Work};
use crate::judge;
use crate::language::Listing;
use crate::results::FlagKind;
use crate::results::{FileRecord, Flag, Status, SubmissionResult};
use crate::rubric::Rubric;
use crate::run::{Cache, Engine, Session};
use crate::sandbox::Sandbox;
use crate::score;
use crate::text::SafeText;
use std::sync::Arc;

const MOST_LISTED: usize = 100;

pub struct Grader {
    pub engine: Arc<Engine>,
    coach: Coach,
}

/// A result, and the source that its lines refer to.
pub struct Graded {
    pub result: SubmissionResult,
    pub listings: Vec<Listing>,
}

impl Grader {
    pub fn new(rubric: &Rubric, sandbox: Sandbox) -> Result<Self> {
        Ok(Self { engine: Arc::new(Engine::new(rubric, sandbox)?), coach: Coach::default() })
    }

    /// Runs only what `cache` does not know, and adds to it.
    pub fn grade_work(&self, work: &Work, cache: &mut Cache) -> Result<Graded> {
        let result = match work {
            Work::Handed(submission) => return self.grade_submission(submission, cache),
            Work::Missing => self.unmarked(Status::Missing, Vec::new()),
            Work::Refused(reason) => self.unmarked(
                Status::Review,
                vec![Flag::new(FlagKind::Refused, SafeText::block(reason, 1000))],
            ),
        };
        Ok(Graded { result, listings: Vec::new() })
    }

    /// The result of a submission on which the grader itself failed.
    pub fn failed(&self, error: &Error) -> SubmissionResult {
        SubmissionResult {
            error: Some(SafeText::block(&error.to_string(), 3000)),
            ..self.unmarked(Status::Error, Vec::new())
        }
    }

    fn unmarked(&self, status: Status, flags: Vec<Flag>) -> SubmissionResult {
        let rubric = &self.engine.rubric;
        let problems = rubric.problems.iter().map(problem::unmarked).collect();
        let mut result =
            SubmissionResult { status, max: rubric.total, flags, problems, ..Default::default() };
        score::settle(&mut result);
        result
    }

    fn grade_submission(&self, submission: &Submission, cache: &mut Cache) -> Result<Graded> {
        let mut session = Session::new(&self.engine, submission, std::mem::take(cache));
        let graded = self.examine(submission, &mut session);
        *cache = session.into_cache();
        graded
    }

    fn examine(&self, submission: &Submission, session: &mut Session) -> Result<Graded> {
        let rubric = &self.engine.rubric;
        let sources = session.listings()?;
        let mut result = SubmissionResult {
            max: rubric.total,
            flags: submission.flags.clone(),
            ..Default::default()
        };
        for (index, problem) in rubric.problems.iter().enumerate() {
            result.problems.push(match &problem.manual {
                Some(item) => manual::prepare(session, index, item, &sources)?,
                None => {
                    let (mut marked, verdicts) = grade_problem(session, index)?;
                    self.coach.advise(&self.engine, session, index, &verdicts, &mut marked);
                    marked
                }
            });
        }
        let language = sources.first().map(|(language, _)| language.clone());
        let listings: Vec<Listing> = sources.into_iter().map(|(_, listing)| listing).collect();
        if let Some((wanted, language)) = rubric.names.zip(language) {
            result.flags.extend(judge::manual::missing_names(wanted, &*language, &listings));
        }
        result.flags.extend(doubts::overlooked_files(session, submission));
        result.repairs = repairs(submission, session);
        result.sha256 = content_hash(submission);
        result.files = file_records(submission, session);
        score::settle(&mut result);
        Ok(Graded { result, listings })
    }
}

fn content_hash(submission: &Submission) -> String {
    files::hash_parts(submission.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]))
}

fn repairs(submission: &Submission, session: &Session) -> Vec<SafeText> {
    let unused = session.sources().filter(|(_, is_used)| !is_used);
    let unused = unused.map(|(path, _)| {
        format!("{}: left out, as no problem needs it", SafeText::line(path, 200))
    });
    let mut listed = Vec::new();
    for repair in submission
        .repairs
        .iter()
        .cloned()
        .chain(session.repairs())
        .chain(unused)
        .map(SafeText::from)
    {
        if listed.len() < MOST_LISTED && !listed.contains(&repair) {
            listed.push(repair);
        }
    }
    listed
}

fn file_records(submission: &Submission, session: &Session) -> Vec<FileRecord> {
    let record = |(path, _): (&str, bool)| {
        let file = submission.files.iter().find(|file| file.path == path)?;
        Some(FileRecord { path: SafeText::line(path, 200), sha256: files::hash(&file.bytes) })
    };
    session.sources().filter_map(record).take(MOST_LISTED).collect()
}
