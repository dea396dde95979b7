//! The ways in which reading files can stop. They are kept apart because each costs something
//! different: the whole submission, one archive within it, or nothing but the grader's own run.

use crate::error::Error;
use crate::text::SafeText;
use std::fmt::Display;
use std::io;

/// A reason reads on from a file's name, as "is encrypted" does.
#[derive(Debug)]
pub enum IntakeFailure {
    /// Unsafe, or over a limit. Nothing of the submission is graded.
    Refused(String),
    /// Corrupt, encrypted or of an unknown kind. Source beside such an archive is still graded.
    Unreadable(String),
    /// The grader's own failure, such as a full disk.
    Fault(Error),
}

impl IntakeFailure {
    pub(super) fn corrupt(cause: impl Display) -> Self {
        Self::Unreadable(format!("is corrupt: {}", SafeText::line(&cause.to_string(), 100)))
    }

    /// Decompressors report bad data as an I/O error too, but with no code from the system.
    pub(super) fn from_reading(cause: io::Error) -> Self {
        match cause.raw_os_error() {
            Some(_) => Self::Unreadable(format!("cannot be read: {}", cause.kind())),
            None => Self::corrupt(cause),
        }
    }

    pub(super) fn from_temporary_file(cause: io::Error) -> Self {
        Self::Fault(Error::fault(format_args!("cannot unpack to a temporary file: {cause}")))
    }

    /// The zip crate's own messages name structures that mean nothing to a student.
    pub(super) fn from_zip(_: zip::result::ZipError) -> Self {
        Self::corrupt("it is cut short or is not a zip or tar.gz archive")
    }

    /// Opens the reason with the name of the file concerned.
    pub fn about(self, name: &str) -> Self {
        match self {
            Self::Refused(why) => Self::Refused(format!("{name} {why}")),
            Self::Unreadable(why) => Self::Unreadable(format!("{name} {why}")),
            fault => fault,
        }
    }

    /// For a file that the whole class depends on.
    pub fn into_error(self) -> Error {
        match self {
            Self::Refused(why) | Self::Unreadable(why) => Error::usage(why),
            Self::Fault(error) => error,
        }
    }
}
