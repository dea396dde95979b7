//! `fairmark schema`.

use super::output::{Exit, print};
use crate::error::Result;
use crate::rubric::{case_file_schema, rubric_schema};

const EXAMPLE: &str = "\
Example:
  fairmark schema > rubric.schema.json
Then open rubric.toml with the line `#:schema rubric.schema.json`.";

/// Print the JSON Schema that gives editors completion in a rubric
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct SchemaArguments {
    /// Print the schema of case files instead
    #[arg(long)]
    cases: bool,
}

pub(super) fn run(arguments: SchemaArguments) -> Result<Exit> {
    print(if arguments.cases { case_file_schema() } else { rubric_schema() }).map(|()| Exit::Done)
}
