//! Reads a process's two output pipes on the thread that waits for it. A thread for each would
//! have to be started for every program, and would pass on every reply.

use super::stream::Stream;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionread;
use std::io::{self, PipeReader, Read};
use std::time::Duration;

pub struct OutputPipes {
    /// Those that have not ended.
    open: Vec<(Stream, PipeReader)>,
    chunk: Vec<u8>,
}

impl OutputPipes {
    pub fn new(stdout: PipeReader, stderr: PipeReader) -> io::Result<Self> {
        let open = vec![(Stream::Stdout, stdout), (Stream::Stderr, stderr)];
        Ok(Self { open, chunk: vec![0; 16 << 10] })
    }

    /// Passes on what comes first, if anything does in time. `false` once both pipes have ended.
    pub fn read(&mut self, patience: Duration, mut take: impl FnMut(Stream, &[u8])) -> bool {
        if self.open.is_empty() {
            return false;
        }
        let mut are_ready = self.await_either(patience).into_iter();
        self.open.retain_mut(|(stream, pipe)| {
            if are_ready.next() != Some(true) {
                return true;
            }
            let count = pipe.read(&mut self.chunk).unwrap_or(0);
            take(*stream, &self.chunk[..count]);
            count > 0
        });
        true
    }

    /// Whether each open pipe can be read without waiting.
    fn await_either(&self, patience: Duration) -> Vec<bool> {
        let mut watched: Vec<_> =
            self.open.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        // If a signal cuts it short, none is ready and the caller asks again.
        let _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
        watched.iter().map(|pipe| !pipe.revents().is_empty()).collect()
    }

    pub fn unread_stdout(&self) -> usize {
        match self.open.first() {
            Some((Stream::Stdout, pipe)) => ioctl_fionread(pipe).unwrap_or(0) as usize,
            _ => 0,
        }
    }
}
