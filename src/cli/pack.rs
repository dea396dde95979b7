//! `fairmark pack`.

use super::{Exit, Global, print};
use crate::author::pack::{self, Extras};
use crate::error::{Error, Result};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark pack --for students --out hw3.zip
  fairmark pack --for gradescope --out autograder.zip";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Recipient {
    /// Starter files, the rubric and the visible cases
    Students,
    /// An autograder with fairmark, every case and the reference
    Gradescope,
}

/// Zip an assignment for students or for Gradescope
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Who the zip is for
    #[arg(long = "for", value_name = "WHO")]
    recipient: Recipient,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also pack this file or folder, such as a module that a checker imports
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// For Gradescope: a fairmark built for Linux on x86-64 [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// For Gradescope: a Bash script that installs whatever else the assignment needs
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
}

pub(super) fn run(global: &Global, arguments: Arguments) -> Result<Exit> {
    let Arguments { recipient, out, include, binary, setup } = arguments;
    if out.is_dir() || out.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("zip")) {
        return Err(Error::usage("--out must name the zip to write, such as pack.zip"));
    }
    let rubric = global.load_rubric()?;
    let summary = match recipient {
        Recipient::Students if binary.is_some() || setup.is_some() => {
            return Err(Error::usage("--binary and --setup go with --for gradescope"));
        }
        Recipient::Students => pack::for_students(&rubric, &include, &out)?,
        Recipient::Gradescope => {
            pack::for_gradescope(&rubric, &include, Extras { binary, setup }, &out)?
        }
    };
    print(summary).map(|()| Exit::Done)
}
