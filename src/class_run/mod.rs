//! One run of `grade`: reads a class, grades it, and writes the output folder.
//!
//! It joins `grade`, which knows no output folder, to `ledger`, which runs no code. It prints
//! nothing: a front end hears of progress through [`ClassEvent`], and words the [`ClassOutcome`].

mod addition;

use crate::error::{Error, ErrorKind, Result};
use crate::grade::class::{ClassSettings, count_submissions, grade_class};
use crate::grade::{SubmissionGrader, record};
use crate::groups::learn_counted_tests;
use crate::ledger::{self, Consent, Ledger, Published, Shard, Successor, UnfinishedRun};
use crate::results::{FORMAT, Results};
use crate::rubric::Rubric;
use crate::sandbox::{Confinement, Sandbox};
use crate::{files, lms, marking, parallel};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub struct ClassRequest {
    /// A folder of submissions, or a download from an LMS.
    pub class: PathBuf,
    /// `None` is the one that the folder remembers, if any.
    pub roster: Option<PathBuf>,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    /// Whether `class` joins the class that is in `out`, instead of replacing it.
    pub adds: bool,
    pub consent: Consent,
    /// `None` is one for each core, and one to fill the time that those spend waiting.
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
    // A mistake in a suite should stop the run, and not fail each submission in turn.
    learn_counted_tests(rubric, request.confinement)?;
    let jobs = request.jobs.unwrap_or(parallel::cores());
    let mut ledger = Ledger::open_for(&request.out, &request.class)?;
    let roster =
        ledger::choose_roster(&ledger, rubric, request.roster.as_deref(), request.consent)?;
    let mut class = if request.adds {
        addition::read(&ledger, rubric, &request.class, &roster, request.consent)?
    } else {
        lms::read_class(&request.class, rubric, roster.file.as_ref())?
    };
    class.notices.extend(roster.notice.clone());
    on_event(ClassEvent::Read { notices: &class.notices, unassigned: &class.unassigned });
    let shard = request.shard.as_ref().map(|shard| shard.of(&class, jobs)).transpose()?;
    let entries = ledger::entries_to_grade(&class, shard.as_ref());
    if !request.adds {
        // A shard's students may move to another shard, but a whole class's must all stay.
        let staying =
            if ledger.holds_a_shard() { class.entries.iter().collect() } else { entries.clone() };
        let successor = Successor::found(rubric, &staying).replacing(&class.replaced_ids);
        successor.check(&ledger, &roster.used, request.consent)?;
    }
    let unfinished = UnfinishedRun {
        roster_sha256: roster.file.as_ref().map(|file| files::hash(&file.bytes)),
        adding: request.adds.then(|| entries.iter().map(|entry| entry.id.clone()).collect()),
    };
    ledger.begin(&unfinished)?;

    let settings = ClassSettings {
        jobs,
        cache_folder: ledger.cache_folder(),
        reuses_cache: request.reuses_cache,
    };
    let grader = SubmissionGrader::new(rubric, hiding_the_class(sandbox, request, &ledger));
    on_event(ClassEvent::GradingBegan { submissions: count_submissions(&entries) });
    let graded = grade_class(&grader, &entries, &settings, |entry, work, graded| {
        on_event(ClassEvent::SubmissionGraded);
        ledger.keep_work(&entry.id, &graded.result, &graded.listings, &entry.every_file(work))
    });
    on_event(ClassEvent::GradingEnded);
    let graded = graded?;
    marking::grade_adopted_mends(&grader, ledger.path(), &graded.results, &settings)?;

    let mut results = Results {
        format: FORMAT,
        title: rubric.title.clone(),
        rubric_sha256: rubric.hash.clone(),
        shard: None,
        unassigned: class.unassigned.clone(),
        items: rubric.problems.iter().flat_map(|problem| problem.items.clone()).collect(),
        submissions: graded.results,
    };
    if request.adds {
        addition::include_the_rest(&mut results, ledger.class_to_add_to()?);
        ledger.history.added.extend(unfinished.adding.unwrap_or_default());
        if roster.file.is_some() {
            ledger.history.roster = roster.used.clone();
        }
    } else {
        // Only reading a student's folder shows that it has been emptied.
        let successor = Successor::graded(&results).replacing(&class.replaced_ids);
        if let Err(refusal) = successor.check_work_stays(&ledger, request.consent) {
            ledger.withdraw()?;
            return Err(refusal);
        }
        ledger.history.start_over(roster.used.clone(), Default::default());
    }
    ledger.history.note_class_path(&request.class);
    ledger.history.note_rubric_path(&rubric.path);
    ledger.keep_download(&class.kept, roster.file.as_ref())?;
    let published = ledger.finish(results, shard.as_ref())?;
    record::save(&request.out, &grader.engine, settings.jobs.get(), started.elapsed())?;
    let missing_toolchain =
        graded.errors.into_iter().find(|error| error.kind() == ErrorKind::Toolchain);
    Ok(ClassOutcome { published, missing_toolchain })
}

/// Any of these may lie where student code can read, and all hold other students' work.
fn hiding_the_class(sandbox: Sandbox, request: &ClassRequest, ledger: &Ledger) -> Sandbox {
    let mut sandbox = sandbox.hiding(&request.class).hiding(&request.out);
    if request.adds {
        for path in &ledger.history.class_paths {
            sandbox = sandbox.hiding(Path::new(path));
        }
    }
    sandbox
}
