//! A language's driver: carried in the binary as source, and compiled once for each machine by the
//! tool that is installed there.
//!
//! A language gives its folder and its commands. When to compile, where the result is kept and what
//! a failure says are the same for all.

use super::{assets, discover};
use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::sandbox::{self, Launch};
use crate::text::SafeText;
use crate::{files, text};
use include_dir::Dir;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const LONGEST_COMPLAINT: usize = 2000;

pub struct DriverSources {
    /// Names its folder in the machine's cache.
    pub name: &'static str,
    pub files: Dir<'static>,
    /// Only these files count. A checkout may also hold bytecode caches and editors' backups.
    pub extensions: &'static [&'static str],
    /// Where in the driver's folder the files go; empty for its top.
    pub subfolder: &'static str,
    /// What to install if the tool cannot compile them.
    pub remedy: &'static str,
}

/// A driver for one installed tool. Nothing is written or compiled until its folder is asked for,
/// so a run that is served from the cache pays nothing.
pub struct EmbeddedDriver {
    sources: &'static DriverSources,
    tool: PathBuf,
    settings: String,
    folder: OnceLock<Result<PathBuf>>,
}

/// The driver's files, written out and waiting to be compiled.
pub struct UnpackedDriver<'a> {
    /// Whatever is left here is kept.
    pub folder: &'a Path,
    sources: &'static DriverSources,
}

struct DriverFile {
    name: &'static str,
    text: &'static str,
}

impl EmbeddedDriver {
    /// The driver is compiled anew when its files, the `tool` file or the `settings` change. The
    /// settings are all else that the result depends on, such as the tool's version and flags.
    pub fn new(sources: &'static DriverSources, tool: &Path, settings: impl Into<String>) -> Self {
        Self { sources, tool: tool.to_owned(), settings: settings.into(), folder: OnceLock::new() }
    }

    /// The folder of the compiled driver. `compile` is called only if this machine has none yet.
    pub fn folder(&self, compile: impl FnOnce(&UnpackedDriver) -> Result<()>) -> Result<&Path> {
        match self.folder.get_or_init(|| self.prepare(compile)) {
            Ok(folder) => Ok(folder),
            Err(error) => Err(error.clone()),
        }
    }

    fn prepare(&self, compile: impl FnOnce(&UnpackedDriver) -> Result<()>) -> Result<PathBuf> {
        let sources = self.sources;
        let driver_files = sources.counted_files();
        let stamp = discover::stamp(&self.tool);
        let mut key = vec![stamp.as_str(), &self.settings, sources.subfolder];
        for file in &driver_files {
            key.extend([file.name, file.text]);
        }
        assets::prepare(sources.name, &key, |folder| {
            for file in &driver_files {
                files::save(&folder.join(sources.subfolder).join(file.name), file.text)?;
            }
            compile(&UnpackedDriver { folder, sources })
        })
    }
}

impl UnpackedDriver<'_> {
    /// Relative to the folder that [`Self::run`] starts a command in.
    pub fn file_names(&self) -> Vec<&'static str> {
        self.sources.counted_files().iter().map(|file| file.name).collect()
    }

    /// Runs a command among the driver's files, outside the sandbox, and gives what it printed.
    pub fn run(&self, launch: Launch) -> Result<Vec<u8>> {
        let launch = launch.writing(self.folder.join(self.sources.subfolder));
        let finished = sandbox::run_trusted(&launch, b"")?;
        if finished.succeeded() {
            return Ok(finished.stdout);
        }
        let complaint = text::from_output(&[finished.stderr, finished.stdout].concat());
        Err(Error::toolchain(format_args!(
            "{} cannot compile fairmark's driver: {}\n{}",
            launch.program.display(),
            SafeText::block(complaint.trim(), LONGEST_COMPLAINT),
            self.sources.remedy
        )))
    }
}

impl DriverSources {
    /// In the order of their names.
    fn counted_files(&'static self) -> Vec<DriverFile> {
        let mut counted = Vec::new();
        let mut folders = vec![&self.files];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                if let Some(name) = file.path().to_str()
                    && let Some(text) = file.contents_utf8()
                    && self.counts(name)
                {
                    counted.push(DriverFile { name, text });
                }
            }
        }
        counted.sort_by_key(|file| file.name);
        counted
    }

    fn counts(&self, path: &str) -> bool {
        // An editor's lock, such as `.#driver.c`, has the ending of the file that it guards.
        let is_hidden = path.starts_with('.') || path.contains("/.");
        !is_hidden && self.extensions.contains(&FileName::new(path).extension().as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use include_dir::{DirEntry, File};

    const fn file(path: &'static str) -> DirEntry<'static> {
        DirEntry::File(File::new(path, b"text"))
    }

    static LITTERED: DriverSources = DriverSources {
        name: "littered",
        files: Dir::new(
            "",
            &[
                file("main.x"),
                file("main.x~"),
                file(".#main.x"),
                file(".main.x.swp"),
                DirEntry::Dir(Dir::new("cache", &[file("cache/main.xc")])),
                DirEntry::Dir(Dir::new("inner", &[file("inner/more.x")])),
            ],
        ),
        extensions: &["x"],
        subfolder: "",
        remedy: "",
    };

    #[test]
    fn litter_is_no_part_of_a_driver() {
        let unpacked = UnpackedDriver { folder: Path::new(""), sources: &LITTERED };
        assert_eq!(unpacked.file_names(), ["inner/more.x", "main.x"]);
    }
}
