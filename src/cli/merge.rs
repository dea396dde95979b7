//! `fairmark merge`.

use super::grade::ConsentArguments;
use super::output::{Exit, print};
use crate::error::Result;
use crate::ledger::{self, CLASS_PAGE, MergeOutcome};
use crate::report::changes;
use crate::score;
use crate::text::count;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Example:
  fairmark grade class.zip --shard 1/2 --out part1
  fairmark grade class.zip --shard 2/2 --out part2
  fairmark merge part1 part2 --out out";

/// Join the shards of a class into one output folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct MergeArguments {
    /// The output folder of every shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where to write. Marks already there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    consent: ConsentArguments,
}

pub(super) fn run(MergeArguments { shards, out, consent }: MergeArguments) -> Result<Exit> {
    let MergeOutcome { published, superseded_marks } =
        ledger::merge(&shards, &out, consent.into())?;
    print(changes::render(&published.changes, &published.unused_marks))?;
    for mark in &superseded_marks {
        print(format!("{}\n", mark.sentence()))?;
    }
    print(format!(
        "Merged {} from {}. Open {}\n",
        count(published.results.submissions.len(), "submission"),
        count(shards.len(), "shard"),
        out.join(CLASS_PAGE).display()
    ))?;
    let failed = score::grader_failures(&published.results);
    if failed.is_empty() {
        return Ok(Exit::Done);
    }
    print(format!("The grader failed on {}.\n", count(failed.len(), "submission")))?;
    Ok(Exit::Fault)
}
