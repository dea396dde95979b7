//! Starts, confines, watches and stops processes. `docs/sandbox.md` states the promises.
//!
//! Other modules only describe a process, as a [`Launch`], so this folder is all that has to be read
//! to trust the boundary. It holds fairmark's direct system calls and its unsafe code. Elsewhere the
//! operating system decides only names and spellings, such as a program's suffix, a linker's flags
//! or line ends. The languages' drivers make system calls too, but from inside the sandbox.
//!
//! [`Sandbox`] is the face of the folder. It holds a `SandboxPolicy`, which is all that the files
//! below it see. `os` turns a policy and a launch into a command, and `process_tree` starts and
//! watches it. A `process` has such a tree to itself or, through a `starter`, takes it over from the
//! submission's last one. `batch` runs a process to its end.

mod batch;
mod child_handle;
mod choose;
mod collect;
#[cfg(target_os = "linux")]
#[cfg(test)]
mod collect_tests;
mod collected;
mod command;
mod confinement;
mod disk;
mod finished;
mod footprint;
mod input_file;
mod launch;
mod left_files;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod open_folder;
mod os;
mod output;
mod output_pipes;
mod policy;
#[cfg(not(target_os = "linux"))]
mod portable;
mod process;
mod process_tree;
mod reaper;
mod room;
mod self_test;
mod starter;
mod streams;
mod trusted;
mod typing;
mod usage;
mod workspace;

pub use batch::Feed;
pub use collected::NotCollected;
pub use confinement::Confinement;
pub use finished::{Ending, Finished, Overrun, SIGNAL_BASE};
pub use input_file::InputFile;
pub use launch::Launch;
pub use left_files::{LeftFiles, WantedFiles};
pub use os::{machine_cache, make_executable, share};
pub use process::{Process, Waited};
pub use self_test::TestedPromise;
pub use trusted::{find_program, run_trusted};

use crate::error::{Error, Result};
use crate::limits::Limits;
use policy::SandboxPolicy;
use process::ProcessSetup;
use std::path::Path;
use tempfile::TempDir;

/// A way of starting processes that has been seen to work on this machine.
#[derive(Clone)]
pub struct Sandbox {
    policy: SandboxPolicy,
}

impl Sandbox {
    /// The forced confinement, or else the strongest that works, which may be none at all.
    pub fn choose(forced: Option<Confinement>) -> Result<Self> {
        Ok(Self { policy: choose::working_policy(forced)? })
    }

    /// As [`Self::choose`], but running unconfined has to be asked for.
    pub fn choose_confined(forced: Option<Confinement>) -> Result<Self> {
        let sandbox = Self::choose(forced)?;
        if forced.is_none() && sandbox.confinement() == Confinement::None {
            return Err(Error::toolchain(
                "neither bubblewrap nor Landlock works here, so student code could read and change \
                 your files. `fairmark doctor` says how to mend that; `--sandbox none` grades anyway",
            ));
        }
        Ok(sandbox)
    }

    pub fn confinement(&self) -> Confinement {
        self.policy.confinement
    }

    /// Keeps `path` unreadable even if it lies in a system folder such as `/usr/src`.
    pub fn hiding(mut self, path: &Path) -> Self {
        if let Ok(real_path) = path.canonicalize() {
            self.policy.secrets.push(real_path);
        }
        self
    }

    /// Makes it a fault to start anything as root.
    pub fn refusing_root(mut self) -> Self {
        self.policy.refuses_root = true;
        self
    }

    /// Whether a user id is all that guards the assignment, so that a solution that was built
    /// beside a student's code could be read by it.
    pub fn relies_on_user_alone(&self) -> bool {
        self.policy.refuses_root && self.confinement() == Confinement::None
    }

    /// Whether a confined process can rename a file from one of its folders into another.
    pub fn allows_moves(&self) -> bool {
        self.confinement() != Confinement::Landlock || os::landlock_allows_moves()
    }

    /// An empty folder that a launch can list as readable, or write its output to.
    pub fn temporary_folder(&self) -> Result<TempDir> {
        self.policy.workspace.temporary_folder()
    }

    /// A fault if the disk, or the user's quota, has too little room left to trust a failed build.
    pub fn check_room(&self) -> Result<()> {
        room::check_room(self.policy.workspace.root())
    }

    /// Runs a process to its end.
    pub fn run(&self, launch: &Launch, limits: &Limits, feed: &Feed) -> Result<Finished> {
        batch::run(&self.policy, launch, limits, feed)
    }

    /// As [`Self::run`], in the sandbox of the same submission's `last` process where that suits and
    /// was left as it was found. This process then takes the place of `last`.
    pub fn run_after(
        &self,
        last: &mut Option<Process>,
        launch: &Launch,
        limits: &Limits,
        feed: &Feed,
    ) -> Result<Finished> {
        batch::run_after(last, &self.policy, launch, limits, feed)
    }

    /// Starts a process that is to be sent requests, in a sandbox of its own. Only a process that
    /// is run to its end collects files.
    pub fn spawn(&self, launch: &Launch, limits: &Limits) -> Result<Process> {
        Process::start(&self.policy, launch, limits, ProcessSetup::default())
    }

    /// As [`Self::spawn`], with `last` as in [`Self::run_after`].
    pub fn spawn_after(
        &self,
        last: Option<Process>,
        launch: &Launch,
        limits: &Limits,
    ) -> Result<Process> {
        Process::start_after(last, &self.policy, launch, limits, ProcessSetup::default())
    }

    /// Tries, from inside, the things that the confinement must stop.
    pub fn test_promises(&self) -> Result<Vec<TestedPromise>> {
        self_test::test_promises(&self.policy)
    }
}
