//! The steps into a folder on Unix. Each starts from the descriptor of the one before, so nothing
//! that is renamed or replaced meanwhile can change where it leads.

use super::failure::ReadFailure;
use crate::sandbox::collected::NotCollected;
use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat, fstat, openat, statat};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

pub type FolderHandle = OwnedFd;

/// Close-on-exec keeps these from the processes that other threads are starting.
const READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);

pub fn open_folder(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?)
}

pub fn duplicate(folder: &OwnedFd) -> io::Result<OwnedFd> {
    folder.try_clone()
}

pub fn enter(folder: &OwnedFd, name: &OsStr) -> Result<OwnedFd, ReadFailure> {
    let flags = READ | OFlags::DIRECTORY | OFlags::NOFOLLOW;
    let inner = openat(folder, name, flags, Mode::empty())?;
    check_owner_may(&fstat(&inner)?, Mode::RUSR | Mode::XUSR)?;
    Ok(inner)
}

/// Up to `most` of the names in it.
pub fn entries(folder: &OwnedFd, most: usize) -> io::Result<Vec<String>> {
    let entries = Dir::read_from(folder)?;
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.filter(|name| !matches!(name.as_deref(), Ok("." | ".."))).take(most).collect()
}

pub fn open_regular_file(folder: &OwnedFd, name: &OsStr) -> Result<File, ReadFailure> {
    // Look before opening, since merely opening a device can act on it.
    check_file(&statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?)?;
    // An unconfined process may live on and swap the file here. So the flags keep a link, a
    // FIFO or a terminal harmless, and what was really opened is checked again.
    let flags = READ | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
    let file = openat(folder, name, flags, Mode::empty())?;
    check_file(&fstat(&file)?)?;
    Ok(file.into())
}

fn check_file(stat: &Stat) -> Result<(), NotCollected> {
    // A hard link looks like any file, but with no confinement its other name can be anywhere.
    if FileType::from_raw_mode(stat.st_mode) != FileType::RegularFile || stat.st_nlink > 1 {
        return Err(NotCollected::NotRegular);
    }
    check_owner_may(stat, Mode::RUSR)
}

/// Root could read it whatever its mode, but a mark must not depend on who grades.
fn check_owner_may(stat: &Stat, needed: Mode) -> Result<(), NotCollected> {
    if !Mode::from_raw_mode(stat.st_mode).contains(needed) {
        return Err(NotCollected::Unreadable);
    }
    Ok(())
}
