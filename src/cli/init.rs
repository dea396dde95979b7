//! `fairmark init`.

use super::output::{Exit, print};
use crate::author::init;
use crate::error::Result;
use crate::language::{BUILT_IN, SUGGESTED};
use crate::text;
use std::path::{Path, PathBuf};

fn examples() -> String {
    format!(
        "Examples:\n  {:<30}a small assignment to make your own\n  {:<30}a class hierarchy, tested by scenarios\n  \
         {:<30}a linked structure, likewise\n  {:<30}the bundled Homework 3",
        format!("fairmark init {} week1", SUGGESTED.name),
        "fairmark init parcels week7",
        "fairmark init queue week9",
        "fairmark init hw3 hw3"
    )
}

fn choices() -> String {
    let names: Vec<&str> = BUILT_IN.iter().map(|spec| spec.name).collect();
    format!("{}, or a language: {}", init::assignment_names().join(", "), names.join(", "))
}

/// Write out a bundled assignment, or a small new one
#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct InitArguments {
    #[arg(help = choices(), default_value = SUGGESTED.name, value_name = "WHAT")]
    name: String,
    /// Where to write it. No file that is there will be changed
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(InitArguments { name, folder }: InitArguments) -> Result<Exit> {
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
