//! Failures of the grader or of its user. A student's failure is data and never comes here.

use std::fmt::{self, Display};

/// What went wrong, in the terms that decide the exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request cannot be carried out as given.
    Usage,
    /// The rubric or one of its case files is wrong.
    Rubric,
    /// A compiler, runtime or sandbox is not installed.
    Toolchain,
    /// The grader itself failed, as on a full disk.
    Fault,
}

/// A failure with a message that names its cause.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    may_tell_of_hidden_case: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), may_tell_of_hidden_case: false }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn rubric(message: impl Display) -> Self {
        Self::new(ErrorKind::Rubric, message)
    }

    pub(crate) fn toolchain(message: impl Display) -> Self {
        Self::new(ErrorKind::Toolchain, message)
    }

    pub(crate) fn fault(message: impl Display) -> Self {
        Self::new(ErrorKind::Fault, message)
    }

    /// Marks a failure whose message may quote a hidden case, or what code made of one.
    pub(crate) fn in_hidden_case(self) -> Self {
        Self { may_tell_of_hidden_case: true, ..self }
    }

    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { message: reword(&self.message), ..self }
    }

    /// What a student may read of it.
    pub(crate) fn for_student(self) -> Self {
        if !self.may_tell_of_hidden_case {
            return self;
        }
        Self::new(self.kind, "the grader failed on a hidden case. --show-hidden gives the cause")
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Says what was being done when a lower-level error arose.
pub(crate) trait Context<T> {
    fn or_fault(self, doing: impl Display) -> Result<T>;
    fn or_usage(self, doing: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn or_fault(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::fault(format_args!("{doing}: {cause}")))
    }

    fn or_usage(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::usage(format_args!("{doing}: {cause}")))
    }
}
