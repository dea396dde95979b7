//! Arguments in, exit code out.

mod audit;
mod bless;
mod check;
mod doctor;
mod export;
mod grade;
mod init;
mod mark;
mod merge;
mod pack;
mod review;
mod schema;

use crate::error::{Context, Error, ErrorKind, Result};
use crate::rubric::{self, Rubric};
use crate::sandbox::Confinement;
use clap::{CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  fairmark init hw3 hw3              write out a bundled assignment
  fairmark check my-work/            mark one submission
  fairmark grade class.zip --out out mark a class, then open out/index.html
  fairmark doctor                    see what is installed and what is missing

Exit codes: 0 done; 1 points lost or something found; 2 wrong usage, bad rubric or missing
toolchain; 3 a fault in the grader.";

/// An autograder that gives the mark a careful human would, and shows why.
#[derive(Parser)]
#[command(name = "fairmark", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Global {
    /// The rubric [default: the nearest rubric.toml upward from here]
    #[arg(long, global = true, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Force one way of confining student code [default: the strongest that works]
    #[arg(long, global = true, value_name = "KIND", env = "FAIRMARK_SANDBOX")]
    sandbox: Option<Confinement>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Grade(grade::Arguments),
    Review(review::Arguments),
    Mark(mark::Arguments),
    Export(export::Arguments),
    Merge(merge::Arguments),
    Init(init::Arguments),
    Bless(bless::Arguments),
    Audit(audit::Arguments),
    Pack(pack::Arguments),
    Doctor(doctor::Arguments),
    Schema(schema::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  fairmark completions bash >> ~/.bash_completion")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command that ran to its end turned out.
enum Exit {
    Done = 0,
    /// Points were lost, or a check found something.
    Found = 1,
    /// Some submission has status `error`.
    Fault = 3,
}

impl Global {
    /// The rubric, with its warnings written to standard error.
    fn load_rubric(&self) -> Result<Rubric> {
        Rubric::load(self.rubric_path()?).inspect(warn_about)
    }

    /// As [`Self::load_rubric`], but its cases may lack their answers.
    fn load_rubric_for_blessing(&self) -> Result<Rubric> {
        Rubric::load_for_blessing(&self.rubric_path()?).inspect(warn_about)
    }

    fn rubric_path(&self) -> Result<PathBuf> {
        if let Some(path) = &self.rubric {
            return Ok(path.clone());
        }
        let here = std::env::current_dir().or_usage("cannot tell the working folder")?;
        let mut candidates = here.ancestors().map(|folder| folder.join("rubric.toml"));
        candidates.find(|path| path.is_file()).ok_or_else(|| {
            Error::usage(
                "there is no rubric.toml in this folder or above it. Name one with --rubric FILE, \
                 or write an assignment with `fairmark init`",
            )
        })
    }
}

fn warn_about(rubric: &Rubric) {
    for warning in rubric::warnings(rubric) {
        notify(format_args!("warning: {warning}"));
    }
}

/// Writes to standard output. A reader that has gone away, such as `head`, is no failure.
fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_fault("cannot write to standard output"),
    }
}

/// Writes a line to standard error, where a failure has nowhere left to be reported.
fn notify(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn dispatch(CommandLine { global, command }: CommandLine) -> Result<Exit> {
    match command {
        Command::Check(arguments) => check::run(&global, arguments),
        Command::Grade(arguments) => grade::run(&global, arguments),
        Command::Review(arguments) => review::run(&global, arguments),
        Command::Mark(arguments) => mark::run(&global, arguments),
        Command::Export(arguments) => export::run(&global, arguments),
        Command::Merge(arguments) => merge::run(&global, arguments),
        Command::Init(arguments) => init::run(&global, arguments),
        Command::Bless(arguments) => bless::run(&global, arguments),
        Command::Audit(arguments) => audit::run(&global, arguments),
        Command::Pack(arguments) => pack::run(&global, arguments),
        Command::Doctor(arguments) => doctor::run(&global, arguments),
        Command::Schema(arguments) => schema::run(&global, arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "fairmark", &mut script);
            print(script).map(|()| Exit::Done)
        }
    }
}

/// The whole of the `fairmark` binary.
pub fn run_command_line() -> ExitCode {
    match dispatch(CommandLine::parse()) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            notify(format_args!("error: {error}"));
            ExitCode::from(if error.kind() == ErrorKind::Fault { 3 } else { 2 })
        }
    }
}
