//! Arguments in, exit code out.

mod audit;
mod bless;
mod check;
mod doctor;
mod export;
mod global_options;
mod grade;
mod init;
mod mark;
mod merge;
mod output;
mod pack;
mod review;
mod schema;
mod serve;
mod similar;

use crate::error::{ErrorKind, Result};
use clap::{CommandFactory, Parser, Subcommand};
use global_options::GlobalOptions;
use output::{Exit, notify, print};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  fairmark init hw3 hw3              write out a bundled assignment
  fairmark check my-work/            mark one submission
  fairmark grade class.zip --out out mark a class, then open out/index.html
  fairmark serve out                 give the marks that need a person
  fairmark doctor                    see what is installed and what is missing

Exit codes: 0 done; 1 points lost or something found; 2 wrong usage, bad rubric or missing
toolchain; 3 a fault in the grader.";

/// An autograder that gives the mark a careful human would, and shows why.
#[derive(Parser)]
#[command(name = "fairmark", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(flatten)]
    global: GlobalOptions,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::CheckArguments),
    Grade(grade::GradeArguments),
    Serve(serve::ServeArguments),
    Review(review::ReviewArguments),
    Mark(mark::MarkArguments),
    Similar(similar::SimilarArguments),
    Export(export::ExportArguments),
    Merge(merge::MergeArguments),
    Init(init::InitArguments),
    Bless(bless::BlessArguments),
    Audit(audit::AuditArguments),
    Pack(pack::PackArguments),
    Doctor(doctor::DoctorArguments),
    Schema(schema::SchemaArguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  fairmark completions bash >> ~/.bash_completion")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn dispatch(CommandLine { global, command }: CommandLine) -> Result<Exit> {
    match command {
        Command::Check(arguments) => check::run(&global, arguments),
        Command::Grade(arguments) => grade::run(&global, arguments),
        Command::Serve(arguments) => serve::run(&global, arguments),
        Command::Review(arguments) => review::run(arguments),
        Command::Mark(arguments) => mark::run(arguments),
        Command::Similar(arguments) => similar::run(&global, arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Init(arguments) => init::run(&global, arguments),
        Command::Bless(arguments) => bless::run(&global, arguments),
        Command::Audit(arguments) => audit::run(&global, arguments),
        Command::Pack(arguments) => pack::run(&global, arguments),
        Command::Doctor(arguments) => doctor::run(&global, arguments),
        Command::Schema(arguments) => schema::run(arguments),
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
