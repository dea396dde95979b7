//! A description of a process to start, and of how one ended.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A command for the sandbox. Paths are the same inside and outside it.
///
/// The process starts in an empty scratch folder, which is also `HOME` and `TMPDIR`. It can read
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

    /// The launch with `{memory_mb}` in its arguments replaced by the case's limit.
    pub fn within(&self, limits: &crate::limits::Limits) -> Self {
        let fill = |argument: &OsString| match argument.to_str() {
            Some(text) => text.replace("{memory_mb}", &limits.memory_mb.to_string()).into(),
            None => argument.clone(),
        };
        Self { arguments: self.arguments.iter().map(fill).collect(), ..self.clone() }
    }

    pub fn runtime_mb(mut self, megabytes: u64) -> Self {
        self.runtime_mb = megabytes;
        self
    }
}

/// A limit that a process was stopped for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overrun {
    Time,
    Memory,
    Output,
    Processes,
    Scratch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Death by signal N shows as 128 + N, as in a shell.
    Exited(i32),
    Stopped(Overrun),
}

/// A process that ran to its end.
#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The start and the end of it, where it was long.
    pub stderr: Vec<u8>,
    /// How many bytes of `stdout` came before each typed line, where that could be seen.
    pub typed_at: Option<Vec<usize>>,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exit code {code}"),
            Self::Stopped(Overrun::Time) => f.write_str("over the time limit"),
            Self::Stopped(Overrun::Memory) => f.write_str("over the memory limit"),
            Self::Stopped(Overrun::Output) => f.write_str("over the output limit"),
            Self::Stopped(Overrun::Processes) => {
                f.write_str("over the limit on processes and threads")
            }
            Self::Stopped(Overrun::Scratch) => f.write_str("over the limit on files written"),
        }
    }
}
