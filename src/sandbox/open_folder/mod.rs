//! Opens files in a folder that an untrusted process has written to. fairmark reads with the user's
//! own rights, so a link that it followed would hand over what the confinement had kept back, and a
//! FIFO that it opened would block it for ever.

#[cfg(unix)]
mod by_descriptor;
#[cfg(not(unix))]
mod by_path;
mod failure;

pub use failure::ReadFailure;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Component, Path};

#[cfg(unix)]
use by_descriptor as system;
#[cfg(not(unix))]
use by_path as system;

pub struct OpenFolder(system::FolderHandle);

impl OpenFolder {
    /// Follows links, so it must come before an untrusted process can put one in the folder's place.
    pub fn open(path: &Path) -> io::Result<Self> {
        system::open_folder(path).map(Self)
    }

    /// The regular file at a relative `name`, reached one real folder at a time.
    pub fn open_file(&self, name: &Path) -> Result<File, ReadFailure> {
        let parts = plain_parts(name).unwrap_or_default();
        let Some((file_name, folder_names)) = parts.split_last() else {
            let mistake = io::Error::other("it is not a name inside the process's folder");
            return Err(ReadFailure::Machine(mistake));
        };
        let mut folder = system::duplicate(&self.0)?;
        for folder_name in folder_names {
            folder = system::enter(&folder, folder_name)?;
        }
        system::open_regular_file(&folder, file_name)
    }
}

/// `None` for a name that starts at the root or has a `..` in it.
fn plain_parts(name: &Path) -> Option<Vec<&OsStr>> {
    let mut parts = Vec::new();
    for component in name.components() {
        match component {
            Component::Normal(part) => parts.push(part),
            Component::CurDir => {}
            Component::ParentDir | Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts)
}
