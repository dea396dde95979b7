//! What is wrong with a rubric or a case file, at each stage of learning where.
//!
//! Code that is given only a value, such as the signature parser, returns a [`RubricError`]. Its
//! caller knows where the value was written, and makes that a [`SpannedError`]. Whoever opened the
//! file then draws the line, and the result is an ordinary [`Error`].

use crate::error::Error;
use crate::text;
use std::fmt::Display;
use std::ops::Range;

/// What is wrong, and perhaps what to do about it.
#[derive(Debug, PartialEq)]
pub struct RubricError {
    pub cause: String,
    pub help: Option<String>,
}

impl RubricError {
    pub fn new(cause: impl Display, help: impl Display) -> Self {
        Self { cause: cause.to_string(), help: Some(help.to_string()) }
    }

    /// `word` is none of `options`. `what` is the kind of thing that it should be, such as "key".
    pub fn unknown(what: &str, word: &str, options: &[&str]) -> Self {
        let help = match text::closest(word, options.iter().copied()) {
            Some(option) => Some(format!("did you mean `{option}`?")),
            None if options.is_empty() => None,
            None => Some(format!("the choices are `{}`", options.join("`, `"))),
        };
        Self { cause: format!("unknown {what} `{word}`"), help }
    }
}

impl<T: Into<String>> From<T> for RubricError {
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), help: None }
    }
}

/// For an error about a whole file, which has no line to show.
impl From<RubricError> for Error {
    fn from(RubricError { cause, help }: RubricError) -> Self {
        match help {
            Some(help) => Self::rubric(format!("{cause}\n  = help: {help}")),
            None => Self::rubric(cause),
        }
    }
}

#[derive(Debug)]
pub enum SpannedError {
    /// At these bytes of the file that is being read.
    InThisFile { span: Range<usize>, error: RubricError },
    /// In a file that this one names, and already drawn with its own line.
    InAnotherFile(Error),
}

pub type SpannedResult<T> = Result<T, SpannedError>;

impl SpannedError {
    pub fn new(span: Range<usize>, error: impl Into<RubricError>) -> Self {
        Self::InThisFile { span, error: error.into() }
    }

    /// For an error in a part of a file that was read by itself, and starts at this byte.
    pub fn moved_by(mut self, start: usize) -> Self {
        if let Self::InThisFile { span, .. } = &mut self {
            *span = span.start + start..span.end + start;
        }
        self
    }

    pub fn help(mut self, help: impl Display) -> Self {
        if let Self::InThisFile { error, .. } = &mut self {
            error.help = Some(help.to_string());
        }
        self
    }
}

impl From<Error> for SpannedError {
    fn from(error: Error) -> Self {
        Self::InAnotherFile(error)
    }
}
