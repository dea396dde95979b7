//! `fairmark init`.

use super::{Exit, Global, print};
use crate::author::init;
use crate::error::Result;
use crate::text;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  fairmark init python week1    a small assignment to make your own
  fairmark init hw3 hw3         the bundled Homework 3";

/// Write out a bundled assignment, or a small new one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// hw3, lab9, or a language: java, racket, python, c or rust
    #[arg(default_value = "python", value_name = "WHAT")]
    name: String,
    /// Where to write it. No file that is there will be changed
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(_: &Global, Arguments { name, folder }: Arguments) -> Result<Exit> {
    let written = init::write(&name, &folder)?;
    let shown = folder.to_string_lossy();
    let quoted = shlex::try_quote(&shown).unwrap_or_else(|_| shown.clone());
    let enter = if folder == Path::new(".") { String::new() } else { format!("  cd {quoted}\n") };
    print(format!(
        "Wrote {}. The rubric is {}. To try it:\n{enter}  fairmark check {}\n",
        text::count(written.files, "file"),
        folder.join("rubric.toml").display(),
        written.reference.display()
    ))?;
    Ok(Exit::Done)
}
