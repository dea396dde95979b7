//! One run of `grade`: reads a class, grades it, and writes the output folder.
//!
//! It joins `grade`, which knows no output folder, to `ledger`, which runs no code. It prints
//! nothing: a front end hears of progress through [`ClassEvent`], and words the [`ClassOutcome`].

use crate::error::{Error, ErrorKind, Result};
use crate::grade::class::{ClassSettings, count_submissions, grade_class};
use crate::grade::{SubmissionGrader, record};
use crate::ledger::{self, Ledger, Published, Shard};
use crate::lms::read_class;
use crate::parallel;
use crate::results::{FORMAT, Results};
use crate::rubric::Rubric;
use crate::sandbox::{Confinement, Sandbox};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

pub struct ClassRequest {
    /// A folder of submissions, or a download from an LMS.
    pub class: PathBuf,
    pub roster: Option<PathBuf>,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    /// `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    pub reuses_cache: bool,
    /// `None` is the strongest that works.
    pub confinement: Option<Confinement>,
}

/// In the order in which they happen.
pub enum ClassEvent<'a> {
    /// Comes before any grading, so that a person can stop a run on the wrong class.
    Read { notices: &'a [String], unassigned: &'a [String] },
    /// Partners share one submission, so there may be fewer than there are students.
    GradingBegan { submissions: usize },
    /// Comes from whichever thread graded it.
    SubmissionGraded,
    /// Comes whether or not grading succeeded.
    GradingEnded,
}

pub struct ClassOutcome {
    pub published: Published,
    /// Why some submissions could not be graded, when the cure is to install something.
    pub missing_toolchain: Option<Error>,
}

/// The grader's failure on one submission is no error here. It is that submission's status.
pub fn run(
    rubric: &Rubric,
    request: &ClassRequest,
    on_event: impl Fn(ClassEvent) + Sync,
) -> Result<ClassOutcome> {
    let started = Instant::now();
    let sandbox = Sandbox::choose_confined(request.confinement)?;
    let ledger = Ledger::open_for(&request.out, &request.class)?;
    let class = read_class(&request.class, rubric, request.roster.as_deref())?;
    on_event(ClassEvent::Read { notices: &class.notices, unassigned: &class.unassigned });
    ledger.keep_download(&class)?;

    let shard = request.shard.as_ref().map(|shard| shard.of(&class));
    let entries = ledger::entries_to_grade(&class, shard.as_ref());
    let settings = ClassSettings {
        jobs: request.jobs.unwrap_or_else(parallel::cores),
        cache_folder: ledger.cache_folder(),
        reuses_cache: request.reuses_cache,
    };
    // Either may lie where student code can read, and both hold other students' work.
    let grader = SubmissionGrader::new(rubric, sandbox.hiding(&request.class).hiding(&request.out));
    on_event(ClassEvent::GradingBegan { submissions: count_submissions(&entries) });
    let graded = grade_class(&grader, &entries, &settings, |graded| {
        on_event(ClassEvent::SubmissionGraded);
        ledger.keep_sources(&graded.result, &graded.listings)
    });
    on_event(ClassEvent::GradingEnded);
    let graded = graded?;

    let results = Results {
        format: FORMAT,
        title: rubric.title.clone(),
        rubric_sha256: rubric.hash.clone(),
        unassigned: class.unassigned.clone(),
        submissions: graded.results,
    };
    let published = ledger.finish(results, shard.as_ref())?;
    record::save(&request.out, &grader.engine, settings.jobs.get(), started.elapsed())?;
    let missing_toolchain =
        graded.errors.into_iter().find(|error| error.kind() == ErrorKind::Toolchain);
    Ok(ClassOutcome { published, missing_toolchain })
}
