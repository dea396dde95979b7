//! How a process ended, in the same terms on every system and under every confinement.

use super::collected::CollectedFile;
use super::left_files::LeftFiles;
use std::fmt::{self, Display};
use std::process::ExitStatus;

/// Death by signal N shows as this plus N, as in a shell. Bubblewrap reports it in no other way.
pub const SIGNAL_BASE: i32 = 128;
const SEGMENTATION_FAULT: i32 = 11;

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

impl Ending {
    /// Whether the ending that is made of this status has the code that the process gave.
    pub(super) fn is_own_exit(status: ExitStatus) -> bool {
        status.code().map(Self::Exited) == Some(status.into())
    }

    pub(super) fn may_be_signal(self) -> bool {
        matches!(self, Self::Exited(code) if code > SIGNAL_BASE)
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Exited(SIGNAL_BASE + signal);
        }
        let code = status.code().unwrap_or(1);
        // Windows reports a crash as a status from 0xC0000000 up.
        if code.cast_unsigned() >> 28 == 0xC {
            return Self::Exited(SIGNAL_BASE + SEGMENTATION_FAULT);
        }
        Self::Exited(code)
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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

/// A process that ran to its end.
#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    /// Whether the exit code is known to be the process's own, and not to stand for a signal.
    pub is_own_exit: bool,
    pub stdout: Vec<u8>,
    /// The start and the end of it, where it was long. Its replies are set apart.
    pub stderr: Vec<u8>,
    /// The last of them, or with `Launch::keeps_every_reply` as many as there was room for.
    pub replies: Vec<Vec<u8>>,
    /// Whether that room ran out.
    pub has_lost_replies: bool,
    /// How many bytes of `stdout` came before each typed line, where that could be seen.
    pub typed_at: Option<Vec<usize>>,
    /// One for each file that the launch named, in that order, however the process ended.
    pub collected: Vec<CollectedFile>,
    pub left_files: LeftFiles,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}
