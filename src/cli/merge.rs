//! `fairmark merge`.

use super::{Exit, Global, print};
use crate::error::Result;
use crate::results::Status;
use crate::{ledger, text};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Example:
  fairmark grade class.zip --shard 1/2 --out part1
  fairmark grade class.zip --shard 2/2 --out part2
  fairmark merge part1 part2 --out out";

/// Join the shards of a class into one output folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The output folder of every shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where to write. Marks already there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(_: &Global, Arguments { shards, out }: Arguments) -> Result<Exit> {
    let finished = ledger::merge(&shards, &out)?;
    let all = &finished.results.submissions;
    print(format!(
        "{}Merged {} from {}. Open {}\n",
        finished.changes,
        text::count(all.len(), "submission"),
        text::count(shards.len(), "shard"),
        out.join("index.html").display()
    ))?;
    let failed = all.iter().filter(|result| result.status == Status::Error).count();
    if failed == 0 {
        return Ok(Exit::Done);
    }
    print(format!("The grader failed on {}.\n", text::count(failed, "submission")))?;
    Ok(Exit::Fault)
}
