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
        system::open_regular_file(&self.enter(folder_names)?, file_name)
    }

    /// Whatever is beneath it and is no real folder, with `/` between the parts of a name, in
    /// order. `None` if there are more than `most` entries.
    pub fn file_names(&self, most: usize) -> io::Result<Option<Vec<String>>> {
        let (mut names, mut room) = (Vec::new(), most);
        let mut waiting = vec![String::new()];
        while let Some(prefix) = waiting.pop() {
            let entries = match self.entries_in(Path::new(&prefix), room + 1) {
                Ok(entries) => entries,
                Err(ReadFailure::NotCollected(_)) => {
                    names.push(prefix.trim_end_matches('/').to_owned());
                    continue;
                }
                Err(ReadFailure::Machine(cause)) => return Err(cause),
            };
            let Some(left) = room.checked_sub(entries.len()) else { return Ok(None) };
            room = left;
            waiting.extend(entries.iter().map(|name| format!("{prefix}{name}/")));
        }
        names.sort();
        Ok(Some(names))
    }

    fn entries_in(&self, name: &Path, most: usize) -> Result<Vec<String>, ReadFailure> {
        let folder = self.enter(&plain_parts(name).unwrap_or_default())?;
        Ok(system::entries(&folder, most)?)
    }

    fn enter(&self, names: &[&OsStr]) -> Result<system::FolderHandle, ReadFailure> {
        let start = system::duplicate(&self.0)?;
        names.iter().try_fold(start, |folder, name| system::enter(&folder, name))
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
