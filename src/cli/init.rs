//! `fairmark init`.

use super::global_options::GlobalOptions;
use super::output::{Exit, print};
use crate::author::init;
use crate::author::init::from_tests::{self, SuiteToWrap};
use crate::error::Result;
use crate::language::{BUILT_IN, SUGGESTED};
use crate::text;
use std::path::{Path, PathBuf};

fn examples() -> String {
    format!(
        "Examples:\n  {:<30}a small assignment to make your own\n  {:<30}a class hierarchy, tested by scenarios\n  \
         {:<30}a linked structure, likewise\n  {:<30}the bundled Homework 3\n  \
         fairmark init --from-tests tests --reference solution",
        format!("fairmark init {} week1", SUGGESTED.name),
        "fairmark init parcels week7",
        "fairmark init queue week9",
        "fairmark init hw3 hw3"
    )
}

fn choices() -> String {
    let names: Vec<&str> = BUILT_IN.iter().map(|spec| spec.name).collect();
    format!(
        "{}, or a language: {} [default: {}]",
        init::assignment_names().join(", "),
        names.join(", "),
        SUGGESTED.name
    )
}

/// Write out a bundled assignment, or a small new one
#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct InitArguments {
    #[arg(help = choices(), value_name = "WHAT")]
    name: Option<String>,
    /// Where to write it, by default here. No file that is there will be changed
    #[arg(value_name = "DIR", conflicts_with = "from_tests")]
    folder: Option<PathBuf>,
    /// In place of WHAT, write a rubric round this file or folder of tests. It may be repeated
    #[arg(long, value_name = "FILE")]
    from_tests: Vec<PathBuf>,
    /// A solution that passes those tests. By default one is looked for near them
    #[arg(long, value_name = "PATH", requires = "from_tests")]
    reference: Option<PathBuf>,
}

pub(super) fn run(global: &GlobalOptions, arguments: InitArguments) -> Result<Exit> {
    let InitArguments { name, folder, from_tests: tests, reference } = arguments;
    if !tests.is_empty() {
        let folder = name.unwrap_or(".".to_owned()).into();
        print(from_tests::write(&SuiteToWrap {
            tests,
            reference,
            folder,
            confinement: global.sandbox,
        })?)?;
        return Ok(Exit::Done);
    }
    let (name, folder) = (name.unwrap_or(SUGGESTED.name.to_owned()), folder.unwrap_or(".".into()));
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
