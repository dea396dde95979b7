//! A process's three streams: its own ends, and fairmark's.

use super::output::OutputStreams;
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::thread;

/// Every system's pipes take this much without blocking.
const SURELY_FITS_A_PIPE: usize = 4096;

#[derive(Default, Clone, Copy)]
pub struct StreamSetup<'a> {
    /// Read as a file, in place of a pipe from fairmark.
    pub input_file: Option<&'a [u8]>,
    /// Whether standard error has the room that standard output has.
    pub keeps_stderr: bool,
}

pub struct ProcessStreams {
    pub stdin: Option<PipeWriter>,
    pub output: OutputStreams,
}

/// The process's ends.
pub struct ChildStreams {
    pub stdin: ChildInput,
    pub stdout: PipeWriter,
    pub stderr: PipeWriter,
}

pub enum ChildInput {
    Pipe(PipeReader),
    File(File),
}

impl ProcessStreams {
    pub fn over_pipes(setup: StreamSetup, limits: &Limits) -> io::Result<(Self, ChildStreams)> {
        let (child_stdin, stdin) = pipe()?;
        let (stdout, child_stdout) = pipe()?;
        let (stderr, child_stderr) = pipe()?;
        let streams = Self {
            stdin: setup.input_file.is_none().then_some(stdin),
            output: OutputStreams::new(stdout, stderr, setup.keeps_stderr, limits)?,
        };
        let stdin = ChildInput::Pipe(child_stdin);
        Ok((streams, ChildStreams { stdin, stdout: child_stdout, stderr: child_stderr }))
    }

    /// Writes to the process without ever waiting for it. One that has ended is not an error here.
    pub fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        let Some(stdin) = &mut self.stdin else { return Ok(()) };
        if bytes.len() <= SURELY_FITS_A_PIPE {
            let _ = stdin.write_all(&bytes);
            return Ok(());
        }
        // If it never reads, the thread blocks in our place until the process is killed.
        let doing = "cannot send input to a program";
        let mut stdin = stdin.try_clone().or_fault(doing)?;
        thread::Builder::new().spawn(move || stdin.write_all(&bytes)).or_fault(doing)?;
        Ok(())
    }
}

/// A pipe that a guest can open again as `/dev/stdin` or `/dev/stdout`.
fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // Both ends have the one mode. If it cannot be changed, the descriptors themselves still work.
    #[cfg(unix)]
    let _ = rustix::fs::fchmod(&reader, rustix::fs::Mode::from_raw_mode(0o666));
    Ok((reader, writer))
}
