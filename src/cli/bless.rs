//! `fairmark bless`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::author::bless::{BlessMode, bless};
use crate::error::Result;

/// Fill in what the cases expect from what the reference does, and show the diff
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark bless           after adding cases or changing the reference
  fairmark bless --check   in CI")]
pub struct BlessArguments {
    /// Change nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

pub(super) fn run(global: &GlobalOptions, arguments: BlessArguments) -> Result<Exit> {
    let rubric = global.load_rubric_for_blessing()?;
    let mode = if arguments.check { BlessMode::Check } else { BlessMode::Write };
    let report = bless(&rubric, mode, global.sandbox)?;
    print(report.to_string())?;
    Ok(if report.passed() { Exit::Done } else { Exit::Found })
}
