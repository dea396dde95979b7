//! Asks a tool about itself once, and remembers the answer until something could have changed it.
//!
//! What `PATH` names is often a shim (pyenv, rustup) that is slow to start and cannot work in the
//! sandbox.

use crate::error::{Context, Error, Result};
use crate::language::shared::assets;
use crate::sandbox::{self, Launch};
use crate::text::SafeText;
use crate::{files, text};
use std::path::{Path, PathBuf};

/// The settings by which version managers choose a tool.
const VARIABLES: [&str; 6] =
    ["PATH", "PYENV_VERSION", "PYENV_ROOT", "VIRTUAL_ENV", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME"];
const SETTINGS: [&str; 7] = [
    ".python-version",
    ".pyenv/version",
    ".tool-versions",
    "mise.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".rustup/settings.toml",
];

/// The first of these programs that is installed.
pub fn program(names: &[&str], remedy: &str) -> Result<PathBuf> {
    let found = names.iter().find_map(|name| sandbox::find_program(name));
    let name = names.first().unwrap_or(&"a tool");
    let found =
        found.ok_or_else(|| Error::toolchain(format_args!("{name} is not installed. {remedy}")))?;
    std::path::absolute(&found).or_fault("cannot tell the working folder")
}

/// The real program behind a shim. `real` finds it in what the shim prints for `question`.
pub fn behind(shim: &Path, question: &[&str], real: impl Fn(&str) -> PathBuf) -> Result<PathBuf> {
    let remembered = real(remember(shim, question, &surroundings())?.trim());
    if remembered.exists() { Ok(remembered) } else { Ok(real(run(shim, question)?.trim())) }
}

/// What a real program prints for `question`.
pub fn ask(program: &Path, question: &[&str]) -> Result<String> {
    remember(program, question, "")
}

/// The folder that a program is installed in, unless that would expose a home folder.
pub fn prefix(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok()?;
    let prefix = real.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let holds_home = dirs::home_dir().is_some_and(|home| home.starts_with(prefix));
    (!holds_home).then(|| prefix.to_owned())
}

fn remember(program: &Path, question: &[&str], surroundings: &str) -> Result<String> {
    let stamp = stamp(program);
    let key = [&[stamp.as_str(), surroundings], question].concat();
    let fill = |folder: &Path| files::save(&folder.join("answer"), run(program, question)?);
    let answer = assets::prepare("tool", &key, fill)?.join("answer");
    std::fs::read_to_string(&answer).or_fault(format_args!("cannot read {}", answer.display()))
}

fn run(program: &Path, question: &[&str]) -> Result<String> {
    let finished = sandbox::run_trusted(&Launch::new(program).args(question), b"")?;
    if finished.succeeded() {
        return Ok(text::from_output(&finished.stdout));
    }
    let said = SafeText::block(text::from_output(&finished.stderr).trim(), 500);
    Err(Error::toolchain(format_args!("{} does not work: {said}", program.display())))
}

/// Tells a file from any other, and from itself after a change.
pub fn stamp(path: &Path) -> String {
    let details = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
    format!("{} {details:?}", path.display())
}

fn surroundings() -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let folders = here.ancestors().map(Path::to_owned).chain(dirs::home_dir());
    let settings = folders.flat_map(|folder| SETTINGS.map(|name| folder.join(name)));
    let stamps = settings.filter(|path| path.exists()).map(|path| stamp(&path));
    stamps.chain(VARIABLES.map(|name| format!("{:?}", std::env::var_os(name)))).collect()
}
