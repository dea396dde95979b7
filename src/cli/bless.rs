//! `fairmark bless`.

use super::{Exit, Global, print};
use crate::author::bless::Blessing;
use crate::error::Result;
use crate::sandbox::Sandbox;

/// Fill in what the cases expect from what the reference does, and show the diff
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark bless           after adding cases or changing the reference
  fairmark bless --check   in CI")]
pub struct Arguments {
    /// Change nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

pub(super) fn run(global: &Global, arguments: Arguments) -> Result<Exit> {
    let blessing = Blessing::prepare(&global.rubric_path()?, Sandbox::choose(global.sandbox)?)?;
    // The diff is against the files as they are now.
    let report = blessing.report(!arguments.check);
    if !arguments.check {
        blessing.save()?;
    }
    print(report)?;
    let is_done = if arguments.check { blessing.is_settled() } else { !blessing.has_troubles() };
    Ok(if is_done { Exit::Done } else { Exit::Found })
}
