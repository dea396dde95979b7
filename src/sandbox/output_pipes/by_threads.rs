//! Reads a process's two output pipes with a thread for each, since Windows cannot wait on both.

use super::stream::Stream;
use std::io::{self, PipeReader, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

pub struct OutputPipes {
    chunks: Receiver<(Stream, Vec<u8>)>,
}

impl OutputPipes {
    pub fn new(stdout: PipeReader, stderr: PipeReader) -> io::Result<Self> {
        // With room for only one, a flood waits in the pipe and not in our memory.
        let (sender, chunks) = sync_channel(1);
        for (stream, mut pipe) in [(Stream::Stdout, stdout), (Stream::Stderr, stderr)] {
            let sender = sender.clone();
            thread::Builder::new().spawn(move || {
                let mut chunk = [0; 16 << 10];
                while let Ok(count @ 1..) = pipe.read(&mut chunk)
                    && sender.send((stream, chunk[..count].to_vec())).is_ok()
                {}
            })?;
        }
        Ok(Self { chunks })
    }

    /// Passes on what comes first, if anything does in time. `false` once both pipes have ended.
    pub fn read(&mut self, patience: Duration, mut take: impl FnMut(Stream, &[u8])) -> bool {
        let received = self.chunks.recv_timeout(patience);
        received.map(|(stream, bytes)| take(stream, &bytes)) != Err(RecvTimeoutError::Disconnected)
    }

    /// This only places typed input, and here nothing shows when a program waits for that.
    #[cfg_attr(unix, expect(dead_code))]
    pub fn unread_stdout(&self) -> usize {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn both_pipes_are_read_to_their_ends() {
        let ((stdout, mut to_stdout), (stderr, mut to_stderr)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        let mut pipes = OutputPipes::new(stdout, stderr).unwrap();
        assert!(pipes.read(Duration::ZERO, |_, _| panic!("nothing has been written")));
        let writer = thread::spawn(move || {
            to_stderr.write_all(&[b'e'; 200_000]).unwrap();
            drop(to_stderr);
            to_stdout.write_all(&[b'o'; 100_000]).unwrap();
        });
        let mut read = [Vec::new(), Vec::new()];
        while pipes.read(Duration::MAX, |stream, bytes| {
            read[stream as usize].extend(bytes.iter().copied())
        }) {}
        writer.join().unwrap();
        assert!(read == [vec![b'o'; 100_000], vec![b'e'; 200_000]]);
    }
}
