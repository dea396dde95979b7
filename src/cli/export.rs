//! `fairmark export`.

use super::{Exit, Global, notify, print};
use crate::error::Result;
use crate::lms::gradebook::{self, Request};
use crate::{files, ledger};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fairmark export out --to csv --out marks.csv
  fairmark export out --to sakai --out upload.zip
  fairmark export out --to canvas --gradebook downloaded.csv --out upload.csv
  fairmark export out --to csv --gradebook other-lms.csv --column 'Lab 9' --out upload.csv";

/// Write the marks as a file that an LMS takes back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The output folder of `grade`
    dir: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    request: Request,
}

pub(super) fn run(_: &Global, Arguments { dir, out, request }: Arguments) -> Result<Exit> {
    let export = gradebook::export(&ledger::read_whole_class(&dir)?, &dir, &request)?;
    files::save(&out, &export.bytes)?;
    export.notices.iter().for_each(notify);
    print(format!("Wrote {} to {}.\n", export.summary, out.display()))?;
    Ok(Exit::Done)
}
