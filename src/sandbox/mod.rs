//! Starts, confines, watches and stops processes. No other module does any of these, and no other
//! holds OS-specific or unsafe code. `docs/sandbox.md` states the promises.

mod batch;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
#[cfg(not(target_os = "linux"))]
mod portable;
mod process;
mod reaper;
mod self_test;
mod streams;
mod trusted;
mod unconfined;

#[cfg(target_os = "linux")]
use linux as os;
#[cfg(not(target_os = "linux"))]
use portable as os;

pub use batch::Feed;
pub use launch::{Ending, Finished, Launch, Overrun};
pub use os::{machine_cache, share};
pub use process::{Process, Waited};
pub use streams::{REPLY_MARK, replies_in};
pub use trusted::{find_program, run_trusted};

use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use reaper::Reaper;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// How student code is kept from the rest of the machine, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Confinement {
    Bubblewrap,
    Landlock,
    None,
}

impl Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bubblewrap => "bubblewrap",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

impl Confinement {
    /// What to do when this confinement does not start.
    pub fn remedy(self) -> &'static str {
        match self {
            _ if !cfg!(target_os = "linux") => "It needs Linux; on Windows, WSL 2 will do.",
            Self::Bubblewrap => {
                "Install it with `sudo apt-get install bubblewrap`. It also needs user namespaces, \
                 which Docker and recent Ubuntu releases restrict."
            }
            Self::Landlock => {
                "It needs Linux 5.13 or later, with Landlock among its security modules."
            }
            Self::None => "Check that the temporary folder can be written to.",
        }
    }
}

/// A way of starting processes that has been seen to work on this machine.
#[derive(Clone)]
pub struct Sandbox {
    confinement: Confinement,
    /// Whether root hands each process to a user id that owns nothing.
    drops_root: bool,
    /// Whether to fail where `drops_root` cannot be honoured.
    refuses_root: bool,
    /// Kept out of reach even where they lie inside a readable folder.
    secrets: Vec<PathBuf>,
    workspace: Arc<Workspace>,
}

/// The temporary files and processes of one run, which end with it however it ends.
struct Workspace {
    reaper: Reaper,
    folder: TempDir,
}

impl Sandbox {
    /// The forced confinement, or else the strongest that works, which may be none at all.
    pub fn choose(forced: Option<Confinement>) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("fairmark-").tempdir();
        let folder = folder.or_fault("cannot make a temporary folder")?;
        os::seal(folder.path()).or_fault("cannot protect a temporary folder")?;
        let workspace = Arc::new(Workspace { reaper: Reaper::start(folder.path())?, folder });
        let start = |confinement| Self::start(confinement, &workspace);
        match forced {
            Some(confinement) => start(confinement).map_err(|cause| {
                let remedy = confinement.remedy();
                Error::toolchain(format_args!(
                    "{confinement} does not work here: {cause}\n{remedy}"
                ))
            }),
            None => start(Confinement::Bubblewrap)
                .or_else(|_| start(Confinement::Landlock))
                .or_else(|_| start(Confinement::None)),
        }
    }

    /// As [`Self::choose`], but running unconfined has to be asked for.
    pub fn choose_confined(forced: Option<Confinement>) -> Result<Self> {
        let sandbox = Self::choose(forced)?;
        if forced.is_none() && sandbox.confinement == Confinement::None {
            return Err(Error::toolchain(
                "neither bubblewrap nor Landlock works here, so student code could read and change \
                 your files. `fairmark doctor` says how to mend that; `--sandbox none` grades anyway",
            ));
        }
        Ok(sandbox)
    }

    fn start(confinement: Confinement, workspace: &Arc<Workspace>) -> Result<Self> {
        let attempt = |drops_root| {
            let workspace = Arc::clone(workspace);
            let sandbox = Self {
                confinement,
                drops_root,
                refuses_root: false,
                secrets: Vec::new(),
                workspace,
            };
            let finished =
                sandbox.run(&os::trivial_launch(), &Limits::default(), &Feed::default())?;
            if finished.succeeded() {
                return Ok(sandbox);
            }
            Err(Error::fault(String::from_utf8_lossy(&finished.stderr).trim()))
        };
        if os::is_root() { attempt(true).or_else(|_| attempt(false)) } else { attempt(false) }
    }

    pub fn confinement(&self) -> Confinement {
        self.confinement
    }

    /// Keeps `path` unreadable even if it lies in a system folder such as `/usr/src`.
    pub fn hiding(mut self, path: &Path) -> Self {
        self.secrets.extend(path.canonicalize());
        self
    }

    /// Makes it a fault to start anything as root.
    pub fn refusing_root(self) -> Self {
        Self { refuses_root: true, ..self }
    }

    /// Whether a user id is all that guards the assignment, so that a solution that was built
    /// beside a student's code could be read by it.
    pub fn relies_on_user_alone(&self) -> bool {
        self.refuses_root && self.confinement == Confinement::None
    }

    /// An empty folder that a launch can list as readable, or write its output to.
    pub fn temporary_folder(&self) -> Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("").rand_bytes(16).tempdir_in(self.root());
        folder.or_fault("cannot make a temporary folder")
    }

    fn root(&self) -> &Path {
        self.workspace.folder.path()
    }
}
