//! The autograder zip for Gradescope: fairmark itself, the whole assignment and three scripts.

use super::assignment::{Assignment, read_table, tables};
use super::bundle::{self, Bundle, fill_in};
use crate::error::{Context, Error, Result};
use crate::rubric::Rubric;
use crate::sandbox::{self, Launch};
use crate::text;
use std::path::{Path, PathBuf};

const SCRIPTS: [(&str, &str); 3] = [
    ("setup.sh", include_str!("assets/setup.sh")),
    ("run_autograder", include_str!("assets/run_autograder")),
    ("check.sh", include_str!("assets/check.sh")),
];

pub struct GradescopeExtras {
    /// The fairmark to pack, in place of the one that is running.
    pub binary: Option<PathBuf>,
    /// A Bash script that installs more.
    pub setup: Option<PathBuf>,
}

/// Returns a line that says what was packed.
pub fn pack(
    rubric: &Rubric,
    include: &[PathBuf],
    extras: GradescopeExtras,
    out: &Path,
) -> Result<String> {
    let custom = rubric.languages.iter().find(|language| language.commands.is_some());
    if let Some(language) = custom.filter(|_| extras.setup.is_none()) {
        return Err(Error::usage(format_args!(
            "fairmark does not know how to install `{}` on Gradescope. Give a Bash script that \
             does, with --setup FILE",
            language.name
        )));
    }
    let mut assignment = Assignment::new(rubric, Vec::new());
    assignment.include(include)?;
    let mut written = read_table(&rubric.path)?;
    written.retain(|key, _| key != "starter" && key != "known");
    assignment.add_named(written.get_mut("reference"))?;
    for problem in tables(&mut written, "problem") {
        tables(problem, "hint")
            .try_for_each(|hint| assignment.add_named(hint.get_mut("solution")))?;
    }
    let references = rubric.reference.iter().map(|one| assignment.place(&one.path)).collect();

    let mut bundle = assignment.finish(written)?.inside("assignment");
    add_scripts(&mut bundle, rubric, references)?;
    if let Some(setup) = &extras.setup {
        bundle.add("more-setup.sh", text::decode(&bundle::read(setup)?).text)?;
    }
    let running = || std::env::current_exe().or_fault("cannot find the fairmark program");
    add_binary(&mut bundle, &extras.binary.map_or_else(running, Ok)?)?;
    bundle.save(out, 0o700)?;
    Ok(format!(
        "Packed {} in {}. It holds the hidden cases: upload it to Gradescope and nowhere else.\n",
        text::count(bundle.len(), "file"),
        out.display()
    ))
}

fn add_scripts(bundle: &mut Bundle, rubric: &Rubric, references: Vec<String>) -> Result<()> {
    let mut needs = String::new();
    for needed in rubric.languages.iter().flat_map(|language| language.spec.packages) {
        needs += &format!("need {} {}\n", needed.program, needed.packages.join(" "));
    }
    let references = shlex::try_join(references.iter().map(String::as_str));
    let references = references.or_usage("cannot pack the reference solution")?;
    let values = [("needs", needs.as_str()), ("references", &references)];
    SCRIPTS.iter().try_for_each(|(name, script)| bundle.add(name, fill_in(script, &values)))
}

fn add_binary(bundle: &mut Bundle, path: &Path) -> Result<()> {
    const X86_64: &[u8] = &[62, 0];
    let program = bundle::read(path)?;
    if !program.starts_with(b"\x7fELF") || program.get(18..20) != Some(X86_64) {
        return Err(Error::usage(format_args!(
            "{} is not a program for Linux on x86-64, so Gradescope could not run it. Name a \
             fairmark that is, with --binary FILE",
            path.display()
        )));
    }
    bundle.add("bin/fairmark", program)?;
    // Built on a newer system than Gradescope's, it may need a newer C library too.
    for (name, library) in libraries(path) {
        bundle.add(&format!("lib/{name}"), bundle::read(&library)?)?;
    }
    Ok(())
}

/// The loader and libraries that a program runs with here. None for a static one, or off Linux.
fn libraries(program: &Path) -> Vec<(String, PathBuf)> {
    let listed = || {
        let ldd =
            Launch::new(sandbox::find_program("ldd")?).arg(std::path::absolute(program).ok()?);
        Some(text::decode(&sandbox::run_trusted(&ldd, b"").ok()?.stdout).text)
    };
    // Lines are `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)` for the loader.
    let library = |line: &str| {
        let (line, _) = line.trim().rsplit_once(" (0x")?;
        let (name, path) = line.split_once(" => ").unwrap_or((line, line));
        let name = Path::new(name).file_name()?.to_str()?.to_owned();
        path.starts_with('/').then(|| (name, path.into()))
    };
    listed().unwrap_or_default().lines().filter_map(library).collect()
}
