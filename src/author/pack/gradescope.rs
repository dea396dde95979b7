//! The autograder zip for Gradescope: fairmark itself, the whole assignment and three scripts.
//!
//! It carries its own binary, so that the version that grades is the one that made the pack. What
//! Gradescope reads and writes while grading is in `lms`.

use super::contents::{ELF_MAGIC, PackContents, ReadableBy};
use super::disk;
use super::packer::RubricPacker;
use super::secrets::PackSecrets;
use super::toml_tables::{read_table, tables_in};
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::lms::gradescope::HiddenReveal;
use crate::rubric::{self, Group, Rubric};
use crate::sandbox::{self, Launch};
use crate::text;
use clap::ValueEnum;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// By name.
const SCRIPTS: [(&str, &str); 3] = [
    ("setup.sh", include_str!("assets/setup.sh")),
    ("run_autograder", include_str!("assets/run_autograder")),
    ("check.sh", include_str!("assets/check.sh")),
];
const TOOLS_NOTE: &str = "It installs no linter, and nothing that a suite's own commands need. Give a \
    Bash script that does, with --setup FILE.\n";
/// Where an ELF header names its processor, and what it has there for x86-64.
const ELF_MACHINE: Range<usize> = 18..20;
const X86_64: &[u8] = &[62, 0];

pub struct GradescopeExtras {
    /// The fairmark to pack, in place of the one that is running.
    pub binary: Option<PathBuf>,
    /// A Bash script that installs more.
    pub setup: Option<PathBuf>,
    pub reveal_hidden: Option<HiddenReveal>,
}

impl GradescopeExtras {
    pub fn has_any(&self) -> bool {
        self.binary.is_some() || self.setup.is_some() || self.reveal_hidden.is_some()
    }
}

struct SharedLibrary {
    /// What the loader looks for, which may not be how `path` ends.
    name: String,
    path: PathBuf,
}

/// Returns a line that says what was packed.
pub fn pack(
    rubric: &Rubric,
    include: &[PathBuf],
    extras: GradescopeExtras,
    out: &Path,
) -> Result<String> {
    if extras.setup.is_none() {
        check_languages_are_built_in(rubric)?;
    }
    let note = if extras.setup.is_none() && runs_own_commands(rubric) { TOOLS_NOTE } else { "" };
    let mut packer = RubricPacker::new(rubric, PackSecrets::default());
    packer.add_included(include)?;
    let mut table = read_table(&rubric.path)?;
    table.remove("starter");
    table.remove("known");
    // These give students their hints and smallest failing inputs.
    packer.add_paths_of_key(&mut table, "reference")?;
    for problem in tables_in(&mut table, "problem") {
        for hint in tables_in(problem, "hint") {
            packer.add_paths_of_key(hint, "solution")?;
        }
    }
    let mut references = Vec::new();
    for reference in &rubric.reference {
        references.push(packer.name_in_pack(&reference.path));
    }

    let mut contents = packer.finish(table)?.moved_into("assignment");
    add_scripts(&mut contents, rubric, &references, extras.reveal_hidden)?;
    if let Some(setup) = &extras.setup {
        contents.add("more-setup.sh", text::decode(&disk::read(setup)?).text)?;
    }
    let binary = match extras.binary {
        Some(binary) => binary,
        None => std::env::current_exe().or_fault("cannot find the fairmark program")?,
    };
    add_binary(&mut contents, &binary)?;
    // Student code runs on the same machine, as another user.
    contents.save_as_zip(out, ReadableBy::Owner)?;
    Ok(format!(
        "Packed {} in {}. It holds the hidden cases: upload it to Gradescope and nowhere else.\n{note}",
        text::count(contents.file_count(), "file"),
        out.display()
    ))
}

fn runs_own_commands(rubric: &Rubric) -> bool {
    rubric.problems.iter().any(|problem| {
        let mut suites = problem.groups().iter().filter_map(Group::suite);
        problem.rules().iter().any(|rule| rule.lint.is_some())
            || suites.any(|suite| suite.code.commands.is_some())
    })
}

fn check_languages_are_built_in(rubric: &Rubric) -> Result<()> {
    for language in &rubric.languages {
        if language.commands.is_some() {
            return Err(Error::usage(format_args!(
                "fairmark does not know how to install `{}` on Gradescope. Give a Bash script that \
                 does, with --setup FILE",
                language.name
            )));
        }
    }
    Ok(())
}

/// `references` are paths in the pack. Setting up ends by checking each.
fn add_scripts(
    contents: &mut PackContents,
    rubric: &Rubric,
    references: &[String],
    reveal: Option<HiddenReveal>,
) -> Result<()> {
    let mut needs = String::new();
    for language in &rubric.languages {
        for needed in language.spec.packages {
            needs += &format!("need {} {}\n", needed.program, needed.packages.join(" "));
        }
    }
    for package in rubric::framework_packages(rubric) {
        needs += &format!("packages+=({package})\n");
    }
    let references = shlex::try_join(references.iter().map(String::as_str))
        .or_usage("cannot pack the reference solution")?;
    let when = reveal.and_then(|when| when.to_possible_value());
    let reveal =
        when.map(|when| format!(" --reveal-hidden {}", when.get_name())).unwrap_or_default();
    let values = [("needs", &*needs), ("reveal", &reveal), ("references", &references)];
    for (name, script) in SCRIPTS {
        contents.add_asset(name, script, &values)?;
    }
    Ok(())
}

fn add_binary(contents: &mut PackContents, path: &Path) -> Result<()> {
    let program = disk::read(path)?;
    if !program.starts_with(ELF_MAGIC) || program.get(ELF_MACHINE) != Some(X86_64) {
        return Err(Error::usage(format_args!(
            "{} is not a program for Linux on x86-64, so Gradescope could not run it. Name a \
             fairmark that is, with --binary FILE",
            path.display()
        )));
    }
    contents.add("bin/fairmark", program)?;
    // Built on a newer system than Gradescope's, it may need a newer C library too.
    let listing = run_ldd(path).unwrap_or_default();
    for library in listing.lines().filter_map(parse_ldd_line) {
        contents.add(&format!("lib/{}", library.name), disk::read(&library.path)?)?;
    }
    Ok(())
}

/// Lists the loader and libraries that a program runs with here. `None` off Linux.
fn run_ldd(program: &Path) -> Option<String> {
    let ldd = Launch::new(sandbox::find_program("ldd")?).arg(std::path::absolute(program).ok()?);
    let finished = sandbox::run_trusted(&ldd, b"").ok()?;
    Some(text::decode(&finished.stdout).text)
}

/// A line is `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)` for the loader.
fn parse_ldd_line(line: &str) -> Option<SharedLibrary> {
    let (line, _address) = line.trim().rsplit_once(" (0x")?;
    let (name, path) = line.split_once(" => ").unwrap_or((line, line));
    // `linux-vdso.so.1` is listed too, but is part of the kernel and no file.
    if !path.starts_with('/') {
        return None;
    }
    Some(SharedLibrary { name: FileName::new(name).name().to_owned(), path: path.into() })
}
