//! The steps into a folder on Windows. Looking and then opening is enough there: with no
//! confinement, a process can itself read whatever a link could lead to.

use super::failure::ReadFailure;
use crate::sandbox::collected::NotCollected;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub type FolderHandle = PathBuf;

pub fn open_folder(path: &Path) -> io::Result<PathBuf> {
    Ok(path.to_owned())
}

pub fn duplicate(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.to_owned())
}

pub fn enter(folder: &Path, name: &OsStr) -> Result<PathBuf, ReadFailure> {
    let inner = folder.join(name);
    if !fs::symlink_metadata(&inner)?.is_dir() {
        return Err(NotCollected::NotRegular.into());
    }
    Ok(inner)
}

pub fn entries(folder: &Path, most: usize) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(folder)?.take(most);
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

pub fn open_regular_file(folder: &Path, name: &OsStr) -> Result<File, ReadFailure> {
    let path = folder.join(name);
    if !fs::symlink_metadata(&path)?.is_file() {
        return Err(NotCollected::NotRegular.into());
    }
    Ok(File::open(path)?)
}
