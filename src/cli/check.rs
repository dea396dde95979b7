//! `fairmark check`.

use super::{Exit, Global, notify, print};
use crate::error::Result;
use crate::grade::Grader;
use crate::grade::single::{Watcher, charge_lateness, grade_path};
use crate::lms::gradescope;
use crate::report::{json, junit, student, terminal};
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::run::Cache;
use crate::sandbox::{Confinement, Sandbox};
use crate::score;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Mark one submission and say what to fix
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark check                       the files in this folder
  fairmark check hw3.zip --format json
  fairmark check my-work/ --watch      a new report after each save")]
pub struct Arguments {
    /// A folder, an archive or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Show the cases of hidden groups too
    #[arg(long)]
    show_hidden: bool,
    /// Fail rather than run student code as root
    #[arg(long)]
    unprivileged: bool,
    /// Gradescope's submission_metadata.json, to apply the rubric's late policy
    #[arg(long, value_name = "FILE")]
    gradescope_metadata: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    Gradescope,
}

pub(super) fn run(global: &Global, arguments: Arguments) -> Result<Exit> {
    let rubric = Rubric::load(global.rubric_path()?)?;
    let sandbox = Sandbox::choose(global.sandbox)?;
    if global.sandbox.is_none() && sandbox.confinement() == Confinement::None {
        notify(
            "note: nothing here can confine the code, so it runs as you. Check only code that you trust.",
        );
    }
    let grader = Grader::new(
        &rubric,
        if arguments.unprivileged { sandbox.refusing_root() } else { sandbox },
    )?;
    if arguments.watch {
        return watch(&grader, &arguments);
    }
    let mut result = grade_path(&grader, &arguments.path, &mut Cache::default())?;
    if let Some(metadata) = &arguments.gradescope_metadata {
        charge_lateness(&rubric, &mut result, gradescope::submitted_at(metadata)?);
    }
    print(render(&rubric, &result, &arguments)?)?;
    Ok(if score::lost_nothing(&result) { Exit::Done } else { Exit::Found })
}

fn watch(grader: &Grader, arguments: &Arguments) -> Result<Exit> {
    let mut watcher = Watcher::new(grader, &arguments.path)?;
    loop {
        let report = watcher
            .next_result()
            .and_then(|result| render(&grader.engine.rubric, &result, arguments));
        if std::io::stdout().is_terminal() {
            print("\x1b[2J\x1b[H")?;
        }
        match report {
            Ok(report) => print(report)?,
            Err(error) => notify(format_args!("error: {error}")),
        }
        notify("\nWatching for changes. Press Ctrl-C to stop.");
    }
}

fn render(rubric: &Rubric, result: &SubmissionResult, arguments: &Arguments) -> Result<String> {
    let shown = if arguments.show_hidden { result.clone() } else { student::view(result) };
    match arguments.format {
        Format::Text => Ok(terminal::submission(&shown)),
        Format::Json => json::render(&shown),
        Format::Junit => junit::render(&rubric.title, &shown),
        Format::Gradescope => gradescope::render(result),
    }
}
