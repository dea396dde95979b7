//! `fairmark audit`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::author::audit::{AuditSettings, audit};
use crate::error::Result;
use std::num::NonZeroUsize;

/// Test the cases: right code must earn everything, and wrong code must not
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fairmark audit
  fairmark audit --mutants 20   a quick look")]
pub struct AuditArguments {
    /// The most mutants to try for each reference
    #[arg(long, value_name = "N", default_value_t = 150)]
    mutants: usize,
    /// Mutants to grade at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub(super) fn run(global: &GlobalOptions, arguments: AuditArguments) -> Result<Exit> {
    let rubric = global.load_rubric()?;
    let settings = AuditSettings {
        most_mutants: arguments.mutants,
        jobs: arguments.jobs,
        confinement: global.sandbox,
    };
    let bar = indicatif::ProgressBar::no_length();
    let progress = |done: usize, of: usize| {
        bar.set_length(of as u64);
        bar.set_position(done as u64);
    };
    let report = audit(&rubric, &settings, &progress);
    bar.finish_and_clear();
    let report = report?;
    print(report.to_string())?;
    Ok(if report.passed() { Exit::Done } else { Exit::Found })
}
