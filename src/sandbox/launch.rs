//! A description of a process to start. Languages write these and never start anything themselves,
//! so every process goes through the same confinement.

use super::input_file::InputFile;
use super::left_files::WantedFiles;
use crate::limits::Limits;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A command for the sandbox. Paths are the same inside and outside it.
///
/// The process starts in a new scratch folder, which is also `HOME` and `TMPDIR`. It can read
/// the system's programs and libraries, and nothing else unless it is listed here.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(String, OsString)>,
    /// Files and folders to read and run. One that does not exist is passed over.
    pub readable: Vec<PathBuf>,
    /// A folder to start in and write to, where a compiler leaves its output.
    pub output_folder: Option<PathBuf>,
    /// Memory that the runtime needs on top of the student's limit.
    pub runtime_mb: u64,
    /// Whether it never does two things at once, and so is quickest when kept to one core.
    pub needs_one_core: bool,
    /// Set by [`Self::with_shadow_memory`].
    pub(super) has_shadow_memory: bool,
    /// Files to read back once the process has ended.
    pub to_collect: Vec<PathBuf>,
    /// In bytes, for those files together, where that is to be less than the scratch limit.
    pub most_collected: Option<u64>,
    /// What to read back of the files that a student's code writes.
    pub wanted_files: Option<WantedFiles>,
    /// Whether `Finished::replies` is to have more than the last.
    pub keeps_every_reply: bool,
    /// Whether standard error is kept whole up to the limit on output, and not just its ends.
    pub keeps_stderr: bool,
    /// All that the scratch folder starts with. They do not count towards its limit.
    pub(super) files: Vec<InputFile>,
    /// Set by [`Self::forking_here`].
    pub(super) fork_point: Option<ForkPoint>,
    /// A folder of named pipes that it may write to.
    pub(super) pipe_folder: Option<PathBuf>,
}

/// How many of a launch's arguments and variables it takes to start its runtime.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct ForkPoint {
    pub arguments: usize,
    pub variables: usize,
}

impl Launch {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    pub fn args<A: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = A>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.to_owned(), value.into()));
        self
    }

    pub fn reading(mut self, path: impl AsRef<Path>) -> Self {
        self.readable.push(path.as_ref().to_owned());
        self
    }

    pub fn writing(mut self, folder: impl AsRef<Path>) -> Self {
        self.output_folder = Some(folder.as_ref().to_owned());
        self
    }

    /// Puts files in the scratch folder, in place of any earlier ones that they clash with.
    pub fn with_files(mut self, files: &[InputFile]) -> Self {
        self.files.retain(|old| !files.iter().any(|new| new.clashes_with(&old.name)));
        self.files.extend_from_slice(files);
        self
    }

    /// Asks for a file in `Finished::collected`. The name is relative to the folder that the
    /// process starts in, and only for `run_trusted` may it be absolute or have a `..` in it.
    pub fn collecting(mut self, name: impl AsRef<Path>) -> Self {
        self.to_collect.push(name.as_ref().to_owned());
        self
    }

    /// Whether the folder that it starts in is read afterwards, and so must outlive the process.
    pub(super) fn has_folder_read(&self) -> bool {
        !self.to_collect.is_empty() || self.wanted_files.is_some()
    }

    /// No program can be given one, and `Command` puts other text in place of a word that has one.
    pub(super) fn has_nul(&self) -> bool {
        let arguments = self.arguments.iter().map(|argument| argument.as_encoded_bytes());
        let names = self.files.iter().map(|file| file.name.as_bytes());
        let program = self.program.as_os_str().as_encoded_bytes();
        arguments.chain(names).chain([program]).any(|word| word.contains(&0))
    }

    /// Says that the launch so far is a starter, as `docs/drivers.md` describes: a runtime that forks
    /// itself to act on any further arguments and variables. It then starts once for a submission.
    pub fn forking_here(mut self) -> Self {
        let (arguments, variables) = (self.arguments.len(), self.environment.len());
        self.fork_point = Some(ForkPoint { arguments, variables });
        self
    }

    /// The launch with `{memory_mb}` in its arguments replaced by the case's limit.
    pub fn within(&self, limits: &Limits) -> Self {
        let mut filled = self.clone();
        for argument in &mut filled.arguments {
            if let Some(text) = argument.to_str() {
                *argument = text.replace("{memory_mb}", &limits.memory_mb.to_string()).into();
            }
        }
        filled
    }

    pub fn runtime_mb(mut self, megabytes: u64) -> Self {
        self.runtime_mb = megabytes;
        self
    }

    /// For a program with AddressSanitizer, which reserves an eighth of all addresses as it starts.
    /// What it touches still counts, beyond the `own_mb` that it needs for itself.
    pub fn with_shadow_memory(self, own_mb: u64) -> Self {
        Self { has_shadow_memory: true, runtime_mb: self.runtime_mb + own_mb, ..self }
    }

    /// The program and everything else that it asked to read.
    #[cfg(target_os = "linux")]
    pub(super) fn paths_to_read(&self) -> Vec<&Path> {
        let mut paths: Vec<&Path> = self.readable.iter().map(PathBuf::as_path).collect();
        paths.push(&self.program);
        paths
    }
}
