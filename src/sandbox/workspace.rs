//! The temporary files and the processes of one run, which end with it however it ends.

use super::reaper::Reaper;
use crate::error::{Context, Result};
use std::path::Path;
use tempfile::TempDir;

pub struct SandboxWorkspace {
    /// First, so that it is dropped first: processes must end before their files can be removed.
    pub reaper: Reaper,
    folder: TempDir,
}

impl SandboxWorkspace {
    /// Takes charge of a folder that is already closed to other users.
    pub fn new(folder: TempDir) -> Result<Self> {
        Ok(Self { reaper: Reaper::start(folder.path())?, folder })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// An empty folder. Guests may pass through the root but not list it, so a name that cannot be
    /// guessed keeps one from another's files even with no confinement.
    pub fn temporary_folder(&self) -> Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("").rand_bytes(16).tempdir_in(self.root());
        folder.or_fault("cannot make a temporary folder")
    }
}
