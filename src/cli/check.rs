//! `fairmark check`.

use super::global_options::GlobalOptions;
use super::output::{Exit, notify, print};
use crate::error::{Error, Result};
use crate::grade::single::{SingleRun, SingleRunSettings};
use crate::lms::gradescope;
use crate::report::view::{ResultView, StaffView};
use crate::report::{json, junit, student, terminal};
use crate::results::SubmissionResult;
use crate::rubric::Rubric;
use crate::run::RunScope;
use crate::score;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

const UNCONFINED_NOTE: &str =
    "note: nothing here can confine the code, so it runs as you. Check only code that you trust.";
const WATCHING: &str = "\nWatching for changes. Press Ctrl-C to stop.";
const RETRY: Duration = Duration::from_millis(300);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Mark one submission and say what to fix
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark check                       the files in this folder
  fairmark check hw3.zip --format json
  fairmark check --problem gcd -v      every failure of one problem
  fairmark check my-work/ --watch      a new report after each save")]
pub struct CheckArguments {
    /// A folder, an archive or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value_t = CheckFormat::Text)]
    format: CheckFormat,
    /// Check only the problem with this id
    #[arg(long, value_name = "ID", conflicts_with = "gradescope_metadata")]
    problem: Option<String>,
    /// Show every failing case that is not hidden, with what the code printed
    #[arg(long, short)]
    verbose: bool,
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
    /// With --format gradescope: when students may see the cases of hidden groups
    #[arg(long, value_name = "WHEN")]
    reveal_hidden: Option<gradescope::HiddenReveal>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Text,
    Json,
    Junit,
    Gradescope,
}

pub(super) fn run(global: &GlobalOptions, arguments: CheckArguments) -> Result<Exit> {
    if arguments.reveal_hidden.is_some() && !matches!(arguments.format, CheckFormat::Gradescope) {
        return Err(Error::usage("--reveal-hidden goes with --format gradescope"));
    }
    let rubric = global.load_rubric()?;
    let scope =
        RunScope { problem: arguments.problem.clone(), lists_every_failure: arguments.verbose };
    let settings = SingleRunSettings {
        confinement: global.sandbox,
        refuses_root: arguments.unprivileged,
        scope,
    };
    let run = SingleRun::new(&rubric, &settings)?;
    if run.fell_back_to_unconfined {
        notify(UNCONFINED_NOTE);
    }
    if arguments.watch {
        return watch(global, (run, rubric.title), &settings, &arguments);
    }
    let result = run
        .grade(&arguments.path, arguments.gradescope_metadata.as_deref())
        .map_err(|error| as_shown(error, &arguments))?;
    print(render(&rubric.title, &result, &arguments)?)?;
    Ok(if score::lost_nothing(&result) { Exit::Done } else { Exit::Found })
}

fn watch(
    global: &GlobalOptions,
    (mut run, mut title): (SingleRun, String),
    settings: &SingleRunSettings,
    arguments: &CheckArguments,
) -> Result<Exit> {
    loop {
        let mut watcher = run.watch(&arguments.path)?;
        while let Some(result) = watcher.next_result() {
            show(result.and_then(|result| render(&title, &result, arguments)), arguments)?;
        }
        let rubric = wait_for_valid_rubric(global, arguments)?;
        (run, title) = (SingleRun::new(&rubric, settings)?, rubric.title);
    }
}

/// Each mistake is shown once.
fn wait_for_valid_rubric(global: &GlobalOptions, arguments: &CheckArguments) -> Result<Rubric> {
    let mut shown = String::new();
    loop {
        match global.load_rubric() {
            Ok(rubric) => return Ok(rubric),
            Err(error) if error.to_string() == shown => thread::sleep(RETRY),
            Err(error) => {
                shown = error.to_string();
                show(Err(error), arguments)?;
            }
        }
    }
}

fn show(report: Result<String>, arguments: &CheckArguments) -> Result<()> {
    if std::io::stdout().is_terminal() {
        print(CLEAR_SCREEN)?;
    }
    match report {
        Ok(report) => print(report)?,
        Err(error) => notify(format_args!("error: {}", as_shown(error, arguments))),
    }
    notify(WATCHING);
    Ok(())
}

fn as_shown(error: Error, arguments: &CheckArguments) -> Error {
    if arguments.show_hidden { error } else { error.for_student() }
}

fn render(title: &str, result: &SubmissionResult, arguments: &CheckArguments) -> Result<String> {
    let view: &dyn ResultView =
        if arguments.show_hidden { &StaffView(result) } else { &student::view(result) };
    match arguments.format {
        CheckFormat::Text => Ok(terminal::submission(view)),
        CheckFormat::Json => json::render(view),
        CheckFormat::Junit => junit::render(title, view),
        // Students read this one, so it makes their view by itself, whatever was asked for.
        CheckFormat::Gradescope => gradescope::render(result, arguments.reveal_hidden),
    }
}
