//! `fairmark grade`.

use super::{Exit, Global, notify, print};
use crate::error::{ErrorKind, Result};
use crate::grade::class::{Marked, Options, grade_class, read_class};
use crate::grade::{Grader, record};
use crate::intake;
use crate::ledger::{self, Ledger, Shard};
use crate::report;
use crate::results::{FORMAT, Results, Status};
use crate::rubric::Rubric;
use crate::sandbox::Sandbox;
use indicatif::{ProgressBar, ProgressStyle};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

/// Mark a class. Run it again to resume, or to regrade only what has changed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark grade submissions/ --out out
  fairmark grade download.zip --out out --roster roster.csv")]
pub struct Arguments {
    /// A folder whose children are submissions, or a download from an LMS
    class: PathBuf,
    /// The folder for results, pages and marks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run all student code again
    #[arg(long)]
    no_cache: bool,
    /// Grade only part I of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// A spreadsheet of students, partners and extensions
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
}

pub(super) fn run(global: &Global, arguments: Arguments) -> Result<Exit> {
    let started = Instant::now();
    let rubric = Rubric::load(global.rubric_path()?)?;
    let sandbox = Sandbox::choose_confined(global.sandbox)?;
    let ledger = Ledger::open_for(&arguments.out, &arguments.class)?;
    let class = read_class(&arguments.class, &rubric, arguments.roster.as_deref())?;
    class.notices.iter().for_each(notify);
    if !class.unassigned.is_empty() {
        notify(format_args!(
            "These belong to no submission: {}",
            intake::briefly(&class.unassigned)
        ));
    }
    ledger.keep_download(&class)?;

    let shard = arguments.shard.map(|shard| shard.of(&class));
    let entries = ledger::entries_to_grade(&class, shard.as_ref());
    let jobs = arguments
        .jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .unwrap_or(NonZeroUsize::MIN);
    let options = Options {
        jobs,
        cache_folder: arguments.out.join("cache"),
        reuses_cache: !arguments.no_cache,
    };
    let grader = Grader::new(&rubric, sandbox.hiding(&arguments.class).hiding(&arguments.out))?;
    let progress =
        progress_bar(entries.iter().filter(|entry| entry.student.submitted_by.is_none()).count());
    let marked = grade_class(&grader, &entries, &options, |graded| {
        progress.inc(1);
        ledger.record(&graded.result, &graded.listings)
    });
    progress.finish_and_clear();
    let Marked { results: submissions, errors } = marked?;

    let (title, rubric_sha256) = (rubric.title.clone(), rubric.hash.clone());
    let results = Results {
        format: FORMAT,
        title,
        rubric_sha256,
        unassigned: class.unassigned.clone(),
        submissions,
    };
    let finished = ledger.finish(results, shard)?;
    record::save(&arguments.out, &grader.engine, jobs.get(), started.elapsed())?;
    print(report::summary::class(&finished.results))?;
    print(&finished.changes)?;
    print(format!("The class's page is {}\n", arguments.out.join("index.html").display()))?;

    if let Some(missing) = errors.into_iter().find(|error| error.kind() == ErrorKind::Toolchain) {
        return Err(missing);
    }
    let failed: Vec<_> = finished
        .results
        .submissions
        .iter()
        .filter(|result| result.status == Status::Error)
        .collect();
    for result in &failed {
        notify(format_args!(
            "error: {}: {}",
            result.id,
            result.error.as_deref().unwrap_or_default()
        ));
    }
    Ok(if failed.is_empty() { Exit::Done } else { Exit::Fault })
}

/// Drawn on standard error, and only where that is a terminal.
fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len}, {eta} left");
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
