//! Takes one submission through all of a rubric's problems, to its result.

use super::problem::{self, grade_problem};
use super::{cells, doubts, edited_copies, flag_places, mistaken_cases, opinion};
use crate::coach::{Coach, code_notes};
use crate::error::{Error, Result};
use crate::intake::{Submission, Work};
use crate::language::Listing;
use crate::manual::{self, ShownFile};
use crate::points::Points;
use crate::results::{FileRecord, Flag, FlagKind, ProblemResult, Status, SubmissionResult};
use crate::rubric::{Marking, Problem, Rubric};
use crate::run::{Cache, Engine, Runner};
use crate::sandbox::Sandbox;
use crate::text::SafeText;
use crate::{files, score};
use std::sync::Arc;

/// Of repairs, and of files.
const MOST_LISTED: usize = 100;

/// Shared by all the threads of a run.
pub struct SubmissionGrader {
    pub engine: Arc<Engine>,
    pub coach: Coach,
}

/// A result, and the source that its lines refer to.
pub struct Graded {
    pub result: SubmissionResult,
    pub listings: Vec<Listing>,
}

impl SubmissionGrader {
    pub fn new(rubric: &Rubric, sandbox: Sandbox) -> Self {
        Self::with_engine(Engine::new(rubric, sandbox))
    }

    pub fn with_engine(engine: Arc<Engine>) -> Self {
        Self { coach: Coach::new(&engine), engine }
    }

    /// Runs only what `cache` does not know, and adds to it.
    pub fn grade_work(&self, work: &Work, cache: &mut Cache) -> Result<Graded> {
        let result = match work {
            Work::Handed(submission) => return self.grade_submission(submission, cache),
            Work::Missing => self.unmarked(Status::Missing, Vec::new()),
            Work::Refused(reason) => {
                let flag = Flag::new(FlagKind::Refused, SafeText::block(reason, 1000));
                self.unmarked(Status::Review, vec![flag])
            }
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

    fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.engine.scope.problems(&self.engine.rubric)
    }

    fn total(&self) -> Points {
        self.problems().filter(|problem| !problem.is_extra).map(|problem| problem.points).sum()
    }

    fn unmarked(&self, status: Status, flags: Vec<Flag>) -> SubmissionResult {
        let problems = self.problems().map(problem::unmarked).collect();
        let mut result =
            SubmissionResult { status, max: self.total(), flags, problems, ..Default::default() };
        score::settle(&mut result);
        result
    }

    fn grade_submission(&self, submission: &Submission, cache: &mut Cache) -> Result<Graded> {
        let mut runner = Runner::new(&self.engine, submission, std::mem::take(cache));
        let graded = self.grade_with(&mut runner, submission);
        // What was observed before a failure is still worth keeping.
        *cache = runner.into_cache();
        graded
    }

    fn grade_with(&self, runner: &mut Runner, submission: &Submission) -> Result<Graded> {
        let rubric = &self.engine.rubric;
        let files = manual::shown_files(runner)?;
        let mut problems: Vec<ProblemResult> = Vec::new();
        for problem in self.problems() {
            let mut marked = self.mark_problem(runner, submission, problem, &files)?;
            // Problems may share a file, and so its warnings.
            marked.notes.retain(|note| problems.iter().all(|it| !it.notes.contains(note)));
            problems.push(marked);
        }
        let mut flags = submission.flags.clone();
        if let Some(wanted) = rubric.names {
            flags.extend(manual::missing_names(wanted, &files, self.engine.locator.starter()));
        }
        // Code that is missing for another problem is no doubt about the one being checked.
        // Nor is missing extra credit, unless some source lies unused.
        let code = runner.code();
        let has_spare_source = code.source_files().any(|file| !code.is_used(&file.source.path));
        let sought = self.problems().filter(|problem| has_spare_source || !problem.is_extra);
        let mut targets = sought.flat_map(|problem| {
            problem.groups().iter().map(|group| &group.target).chain([&problem.target])
        });
        if targets.any(|target| code.obstacle(target).is_some()) {
            flags.extend(doubts::overlooked_files(code, submission));
        }
        let mut result = SubmissionResult {
            max: self.total(),
            flags,
            repairs: repairs(submission, runner),
            sha256: content_hash(submission),
            files: file_records(runner),
            problems,
            ..Default::default()
        };
        opinion::settle_whole(&rubric.settle, &mut result);
        score::settle(&mut result);
        let mut listings: Vec<_> = files.into_iter().map(|file| file.listing).collect();
        self.note_problem_lines(runner, &mut listings);
        cells::name_cells(&mut result, &listings);
        Ok(Graded { result, listings })
    }

    fn note_problem_lines(&self, runner: &Runner, listings: &mut [Listing]) {
        for problem in self.problems() {
            if let Some(place) = flag_places::of_problem(runner.code(), problem)
                && let Some(listing) = listings.iter_mut().find(|it| it.path == *place.file)
            {
                listing.problem_lines.insert(problem.id.clone(), place.line);
            }
        }
    }

    fn mark_problem(
        &self,
        runner: &mut Runner,
        submission: &Submission,
        problem: &Problem,
        files: &[ShownFile],
    ) -> Result<ProblemResult> {
        match &problem.marking {
            Marking::Automatic(_) => {
                let mut graded = grade_problem(runner, problem)?;
                mistaken_cases::refuse(&self.coach, runner, &graded.run)?;
                edited_copies::check(runner, submission, &mut graded)?;
                self.coach.advise(runner, &graded.run, &mut graded.result);
                let notes = code_notes(runner, &graded.run, &graded.result);
                let mut result = opinion::reconsider(&self.coach, runner, submission, graded)?;
                flag_places::fill(&mut result, problem, runner.code());
                Ok(ProblemResult { notes, ..result })
            }
            Marking::Manual(marking) => {
                let manual = Some(manual::prepare(runner, problem, marking, files)?);
                Ok(ProblemResult { manual, ..problem::unmarked(problem) })
            }
        }
    }
}

/// One hash for all that was handed in. Marks record it, so it must never change.
pub fn content_hash(submission: &Submission) -> String {
    files::hash_parts(submission.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]))
}

fn repairs(submission: &Submission, runner: &Runner) -> Vec<SafeText> {
    let mut all: Vec<SafeText> =
        submission.repairs.iter().map(|repair| SafeText::from(&**repair)).collect();
    all.extend(runner.repairs());
    all.extend(runner.code().replaced().map(|copy| copy.repair().into()));
    for file in runner.code().source_files() {
        if !runner.code().is_accounted_for(&file.source.path) {
            all.push(
                format!(
                    "{}: left out, as {}",
                    file.source.file_name().shown(),
                    file.why_left_out()
                )
                .into(),
            );
        }
    }
    let mut distinct = Vec::new();
    for repair in all {
        if distinct.len() < MOST_LISTED && !distinct.contains(&repair) {
            distinct.push(repair);
        }
    }
    distinct
}

fn file_records(runner: &Runner) -> Vec<FileRecord> {
    let mut records = Vec::new();
    for file in runner.code().source_files().take(MOST_LISTED) {
        records.push(FileRecord { path: file.source.file_name().shown(), sha256: file.sha256() });
    }
    records
}
