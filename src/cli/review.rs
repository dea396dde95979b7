//! `fairmark review`.

use super::output::{Exit, print};
use crate::error::Result;
use crate::marking::terminal::{self, MarkerDialogue};
use crate::marking::{Marker, QueueFilter, QueueShare};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark review out                     everything that needs a person
  fairmark review out --problem pattern   one problem
  fairmark review out --share 2/3         the second of three markers
  fairmark review out --list";

/// Go through flags and manual problems, with the evidence on screen
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReviewArguments {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Only this student
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// Only this section of the roster
    #[arg(long, value_name = "NAME", conflicts_with = "student")]
    section: Option<String>,
    /// Only one of several equal shares, such as 2/3
    #[arg(long, value_name = "K/N", conflicts_with = "student")]
    share: Option<QueueShare>,
    /// Print the queue and ask nothing
    #[arg(long)]
    list: bool,
    /// Who is marking [default: git's user.name, else the login name]
    #[arg(long, value_name = "NAME", env = "FAIRMARK_AUTHOR")]
    author: Option<String>,
}

pub(super) fn run(arguments: ReviewArguments) -> Result<Exit> {
    let filter = QueueFilter {
        student: arguments.student,
        problem: arguments.problem,
        section: arguments.section,
        share: arguments.share,
    };
    if arguments.list {
        print(terminal::list(&arguments.dir, &filter)?)?;
    } else {
        let marker = Marker::at_terminal(arguments.author.as_deref());
        let mut input = std::io::stdin().lock();
        let mut dialogue = MarkerDialogue::new(&mut input, |text| print(text));
        terminal::walk(&arguments.dir, &filter, &marker, &mut dialogue)?;
    }
    Ok(Exit::Done)
}
