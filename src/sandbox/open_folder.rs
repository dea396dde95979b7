//! Opens files in a folder that an untrusted process has written to. fairmark reads with the user's
//! own rights, so a link that it followed would hand over what the confinement had kept back, and a
//! FIFO that it opened would block it for ever.

use super::collected::NotCollected;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

#[cfg(unix)]
use by_descriptor as system;
#[cfg(not(unix))]
use by_path as system;

pub enum ReadFailure {
    NotCollected(NotCollected),
    /// Such as a failing disk, which must not pass for a file that was never written.
    Machine(io::Error),
}

impl From<NotCollected> for ReadFailure {
    fn from(reason: NotCollected) -> Self {
        Self::NotCollected(reason)
    }
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => NotCollected::Absent.into(),
            ErrorKind::NotADirectory => NotCollected::NotRegular.into(),
            ErrorKind::PermissionDenied => NotCollected::Unreadable.into(),
            _ => Self::Machine(error),
        }
    }
}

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

#[cfg(target_os = "linux")]
impl From<std::os::fd::OwnedFd> for OpenFolder {
    fn from(descriptor: std::os::fd::OwnedFd) -> Self {
        Self(descriptor)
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

/// Each step starts from the descriptor of the one before, so nothing that is renamed or replaced
/// meanwhile can change where it leads.
#[cfg(unix)]
mod by_descriptor {
    use super::{NotCollected, ReadFailure};
    use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat, fstat, openat, statat};
    use rustix::io::Errno;
    use std::ffi::OsStr;
    use std::fs::File;
    use std::io;
    use std::os::fd::OwnedFd;
    use std::path::Path;

    pub type FolderHandle = OwnedFd;

    /// Close-on-exec keeps these from the processes that other threads are starting.
    const READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);

    impl From<Errno> for ReadFailure {
        fn from(errno: Errno) -> Self {
            // This is how `NOFOLLOW` refuses a link.
            if errno == Errno::LOOP {
                return NotCollected::NotRegular.into();
            }
            io::Error::from(errno).into()
        }
    }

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
}

/// Windows has no confinement, so there a process can itself read whatever a link could lead to.
#[cfg(not(unix))]
mod by_path {
    use super::{NotCollected, ReadFailure};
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

    pub fn open_regular_file(folder: &Path, name: &OsStr) -> Result<File, ReadFailure> {
        let path = folder.join(name);
        if !fs::symlink_metadata(&path)?.is_file() {
            return Err(NotCollected::NotRegular.into());
        }
        Ok(File::open(path)?)
    }
}
