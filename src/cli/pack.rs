//! `fairmark pack`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::author::pack::{PackRecipient, PackRequest, pack};
use crate::error::Result;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark pack --for students --out hw3.zip
  fairmark pack --for gradescope --out autograder.zip";

/// Zip an assignment for students or for Gradescope
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PackArguments {
    /// Who the zip is for
    #[arg(long = "for", value_name = "WHO")]
    recipient: PackRecipient,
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

pub(super) fn run(global: &GlobalOptions, arguments: PackArguments) -> Result<Exit> {
    let PackArguments { recipient, out, include, binary, setup } = arguments;
    let request =
        PackRequest { recipient, out, include, binary, setup, confinement: global.sandbox };
    print(pack(&global.load_rubric()?, request)?)?;
    Ok(Exit::Done)
}
