//! `fairmark doctor`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::doctor::examine;
use crate::error::Result;

/// Say what is installed, prove the sandbox, and give the fix for whatever is missing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark doctor
  fairmark doctor --rubric rubric.lab9.toml    exit code 2 unless this assignment can be graded")]
pub struct DoctorArguments {}

pub(super) fn run(global: &GlobalOptions, _: DoctorArguments) -> Result<Exit> {
    let rubric = if global.rubric_path().is_ok() { Some(global.load_rubric()?) } else { None };
    let health = examine(rubric.as_ref(), global.sandbox)?;
    print(health.to_string())?;
    health.check_ready()?;
    Ok(Exit::Done)
}
