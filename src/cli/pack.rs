//! `fairmark pack`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::author::pack::{GradescopeExtras, PackRecipient, PackRequest, pack};
use crate::error::Result;
use crate::lms::gradescope::HiddenReveal;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark pack --for students --out hw3.zip
  fairmark pack --for gradescope --out autograder.zip
  fairmark pack --for gradescope --reveal-hidden after-due-date --out autograder.zip";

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
    /// For Gradescope: when students may see the cases of hidden groups [default: never]
    #[arg(long, value_name = "WHEN")]
    reveal_hidden: Option<HiddenReveal>,
}

pub(super) fn run(global: &GlobalOptions, arguments: PackArguments) -> Result<Exit> {
    let PackArguments { recipient, out, include, binary, setup, reveal_hidden } = arguments;
    let extras = GradescopeExtras { binary, setup, reveal_hidden };
    let request = PackRequest { recipient, out, include, extras, confinement: global.sandbox };
    print(pack(&global.load_rubric()?, request)?)?;
    Ok(Exit::Done)
}
