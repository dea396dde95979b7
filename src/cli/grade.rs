//! `fairmark grade`.

use super::global_options::GlobalOptions;
use super::output::{Exit, notify, print};
use crate::class_run::{self, ClassEvent, ClassOutcome, ClassRequest};
use crate::error::Result;
use crate::ledger::{CLASS_PAGE, Consent, Shard};
use crate::report::{changes, summary};
use crate::{lms, score};
use indicatif::{ProgressBar, ProgressStyle};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Mark a class. Run it again to resume, or to regrade only what has changed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark grade submissions/ --out out
  fairmark grade download.zip --out out --roster roster.csv
  fairmark grade --add late/jdoe --out out")]
pub struct GradeArguments {
    /// A folder whose children are submissions, or a download from an LMS
    class: PathBuf,
    /// The folder for results, pages and marks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many submissions to grade at once [default: as many as there are cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run all student code again
    #[arg(long)]
    no_cache: bool,
    /// Grade only part I of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// A spreadsheet of students, partners and extensions [default: the last one used for --out]
    #[arg(long, value_name = "FILE", conflicts_with = "no_roster")]
    roster: Option<PathBuf>,
    /// Add this work to the class already graded in --out, and grade nobody else
    #[arg(long, conflicts_with_all = ["shard", "allow_drop", "same_assignment"])]
    add: bool,
    #[command(flatten)]
    consent: ConsentArguments,
}

// For the commands that replace a folder's results.
#[derive(clap::Args)]
pub(super) struct ConsentArguments {
    /// Go on though students, or their work, would leave the results in --out
    #[arg(long)]
    allow_drop: bool,
    /// Go on without the roster that --out was graded with
    #[arg(long)]
    no_roster: bool,
    /// Go on though --out seems to hold another assignment
    #[arg(long)]
    same_assignment: bool,
}

impl From<ConsentArguments> for Consent {
    fn from(ConsentArguments { allow_drop, no_roster, same_assignment }: ConsentArguments) -> Self {
        Self { allow_drop, no_roster, same_assignment }
    }
}

pub(super) fn run(global: &GlobalOptions, arguments: GradeArguments) -> Result<Exit> {
    let rubric = global.load_rubric()?;
    let request = ClassRequest {
        class: arguments.class,
        roster: arguments.roster,
        out: arguments.out,
        shard: arguments.shard,
        adds: arguments.add,
        consent: arguments.consent.into(),
        jobs: arguments.jobs,
        reuses_cache: !arguments.no_cache,
        confinement: global.sandbox,
    };
    let bar = progress_bar();
    let ClassOutcome { published, missing_toolchain } =
        class_run::run(&rubric, &request, |event| show_event(event, &bar))?;

    print(summary::class(&published.results))?;
    print(changes::render(&published.changes, &published.unused_marks))?;
    print(format!("The class's page is {}\n", request.out.join(CLASS_PAGE).display()))?;
    if let Some(error) = missing_toolchain {
        return Err(error);
    }
    let failed = score::grader_failures(&published.results);
    for result in &failed {
        let cause = result.error.as_deref().unwrap_or_default();
        notify(format_args!("error: {}: {cause}", result.id));
    }
    Ok(if failed.is_empty() { Exit::Done } else { Exit::Fault })
}

fn show_event(event: ClassEvent, bar: &ProgressBar) {
    match event {
        ClassEvent::Read { notices, unassigned } => {
            for notice in notices {
                notify(notice);
            }
            if let Some(notice) = lms::unassigned_notice(unassigned) {
                notify(notice);
            }
        }
        ClassEvent::GradingBegan { submissions } => {
            bar.set_length(submissions as u64);
            // Reading the class says nothing of how long a submission takes.
            bar.reset_eta();
        }
        ClassEvent::SubmissionGraded => bar.inc(1),
        ClassEvent::GradingEnded => bar.finish_and_clear(),
    }
}

/// Drawn on standard error once it has a length, and only where that is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len}, {eta} left");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
