//! What a command gives back: its two streams and its exit code.

use crate::error::{Context, Result};
use std::io::Write;

/// How a command that ran to its end turned out.
pub enum Exit {
    Done = 0,
    /// Points were lost, or a check found something.
    Found = 1,
    /// Some submission has status `error`.
    Fault = 3,
}

/// Writes to standard output. A reader that has gone away, such as `head`, is no failure.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_fault("cannot write to standard output"),
    }
}

/// Writes a line to standard error, where a failure has nowhere left to be reported.
pub fn notify(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
