//! Asks a tool about itself once, and remembers the answer until something could have changed it.
//!
//! What `PATH` names is often a version manager's shim, which is slow to start and cannot work in
//! the sandbox.

use super::assets;
use crate::error::{Context, Error, Result};
use crate::sandbox::{self, Launch};
use crate::text::SafeText;
use crate::{files, text};
use std::path::{Path, PathBuf};

/// The settings by which version managers choose a tool.
pub struct VersionSettings {
    pub variables: &'static [&'static str],
    /// Looked for in the working folder, in those above it and in the home folder.
    pub files: &'static [&'static str],
}

/// What chooses a tool in any language.
const FOR_ANY_TOOL: VersionSettings =
    VersionSettings { variables: &["PATH"], files: &[".tool-versions", "mise.toml"] };

/// The first of these programs that is installed.
pub fn program(names: &[&str], remedy: &str) -> Result<PathBuf> {
    let Some(found) = names.iter().find_map(|name| sandbox::find_program(name)) else {
        let name = names.first().unwrap_or(&"a tool");
        return Err(Error::toolchain(format_args!("{name} is not installed. {remedy}")));
    };
    std::path::absolute(&found).or_fault("cannot tell the working folder")
}

/// The real program behind a shim. `real` finds it in what the shim prints for `question`.
pub fn behind_shim(
    shim: &Path,
    settings: &VersionSettings,
    question: &[&str],
    real: impl Fn(&str) -> PathBuf,
) -> Result<PathBuf> {
    let chosen_by = FOR_ANY_TOOL.describe() + &settings.describe();
    let remembered = real(remember(shim, question, &chosen_by)?.trim());
    if remembered.exists() {
        return Ok(remembered);
    }
    // That version has been uninstalled since.
    Ok(real(run(shim, question)?.trim()))
}

/// What a real program prints for `question`.
pub fn ask(program: &Path, question: &[&str]) -> Result<String> {
    remember(program, question, "")
}

/// The folder that a program is installed in, unless that would expose a home folder.
pub fn prefix(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok()?;
    let bin = real.parent()?;
    let prefix = bin.parent()?;
    let holds_home = dirs::home_dir().is_some_and(|home| home.starts_with(prefix));
    if bin.ends_with("bin") && !holds_home { Some(prefix.to_owned()) } else { None }
}

/// Tells a file from any other, and from itself after a change.
pub fn stamp(path: &Path) -> String {
    let details = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
    format!("{} {details:?}", path.display())
}

fn remember(program: &Path, question: &[&str], chosen_by: &str) -> Result<String> {
    let stamp = stamp(program);
    let key = [&[stamp.as_str(), chosen_by], question].concat();
    let folder = assets::prepare("tool", &key, |folder| {
        files::save(&folder.join("answer"), run(program, question)?)
    })?;
    let answer = folder.join("answer");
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

impl VersionSettings {
    /// A text that changes whenever one of the settings does.
    fn describe(&self) -> String {
        let mut description = String::new();
        for name in self.variables {
            description += &format!("{:?}", std::env::var_os(name));
        }
        let here = std::env::current_dir().unwrap_or_default();
        let home = dirs::home_dir();
        for folder in here.ancestors().chain(home.as_deref()) {
            for name in self.files {
                let path = folder.join(name);
                if path.exists() {
                    description += &stamp(&path);
                }
            }
        }
        description
    }
}
