//! Sorts the ways that reading a file can fail into the process's doing and the machine's.

use crate::sandbox::collected::NotCollected;
#[cfg(unix)]
use rustix::io::Errno;
use std::io::{self, ErrorKind};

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

#[cfg(unix)]
impl From<Errno> for ReadFailure {
    fn from(errno: Errno) -> Self {
        // This is how `NOFOLLOW` refuses a link.
        if errno == Errno::LOOP {
            return NotCollected::NotRegular.into();
        }
        io::Error::from(errno).into()
    }
}
