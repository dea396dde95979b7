//! fairmark's ends of a process's streams. Output is read as fast as it comes and a bounded amount
//! is kept, so a process that prints without end neither blocks nor fills fairmark's memory.

use crate::error::{Context, Result};
use crate::limits::Limits;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Opens a line of standard error that is meant for fairmark.
pub const REPLY_MARK: &str = "@fairmark ";
/// Other lines are read in pieces of this size, since one may never end.
const LONGEST_PIECE: u64 = 4096;
const KEPT_AT_EACH_END: usize = 32 << 10;
/// Every system's pipes take this much without blocking.
const SURELY_FITS_A_PIPE: usize = 4096;

#[derive(Default, Clone, Copy)]
pub struct StreamSetup<'a> {
    /// Read as a file, in place of a pipe from fairmark.
    pub input_file: Option<&'a [u8]>,
    /// Whether fairmark keeps a way to write to the process's own standard output.
    pub echoes: bool,
    /// Whether standard error has the room that standard output has.
    pub keeps_stderr: bool,
}

pub struct ProcessStreams {
    pub stdin: Option<PipeWriter>,
    pub echo: Option<PipeWriter>,
    pub output: OutputStreams,
}

/// The process's ends.
pub struct ChildStreams {
    pub stdin: Stdio,
    pub stdout: Stdio,
    pub stderr: Stdio,
}

impl ProcessStreams {
    pub fn over_pipes(setup: StreamSetup, limits: &Limits) -> io::Result<(Self, ChildStreams)> {
        let (child_stdin, stdin) = pipe()?;
        let (stdout, child_stdout) = pipe()?;
        let (stderr, child_stderr) = pipe()?;
        let streams = Self {
            stdin: setup.input_file.is_none().then_some(stdin),
            echo: setup.echoes.then(|| child_stdout.try_clone()).transpose()?,
            output: OutputStreams::read(stdout, stderr, setup, limits)?,
        };
        let (stdin, stdout, stderr) =
            (child_stdin.into(), child_stdout.into(), child_stderr.into());
        Ok((streams, ChildStreams { stdin, stdout, stderr }))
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

/// What a process has written so far. A thread reads each stream until it closes.
pub struct OutputStreams {
    stdout: Arc<Mutex<CappedBytes>>,
    stderr: Arc<Mutex<StartAndEnd>>,
    replies: Receiver<Vec<u8>>,
    longest_reply: Arc<AtomicUsize>,
}

impl OutputStreams {
    pub fn read(
        stdout: PipeReader,
        stderr: PipeReader,
        setup: StreamSetup,
        limits: &Limits,
    ) -> io::Result<Self> {
        // With room for only one, a flood of replies waits in the pipe and not in our memory.
        let (sender, replies) = sync_channel(1);
        let extra_room = if setup.keeps_stderr { limits.output_bytes() } else { 0 };
        let streams = Self {
            stdout: Arc::new(Mutex::new(CappedBytes::new(limits.output_bytes()))),
            stderr: Arc::new(Mutex::new(StartAndEnd { extra_room, ..StartAndEnd::default() })),
            replies,
            longest_reply: Arc::new(limits.reply_bytes().into()),
        };

        let kept = Arc::clone(&streams.stdout);
        let unused_sender = sender.clone();
        thread::Builder::new().spawn(move || {
            read_stdout(stdout, &kept);
            // Held until here, so that the channel closes only when both streams have.
            drop(unused_sender);
        })?;

        let kept = Arc::clone(&streams.stderr);
        let longest = Arc::clone(&streams.longest_reply);
        thread::Builder::new().spawn(move || read_stderr(stderr, sender, &kept, &longest))?;
        Ok(streams)
    }

    /// From now on a longer reply is cut short, at some length above this.
    pub fn limit_replies(&self, bytes: usize) {
        self.longest_reply.store(bytes, Relaxed);
    }

    /// `Disconnected` means that both streams have closed, and all that they held has been read.
    pub fn next_reply(&self, patience: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.replies.recv_timeout(patience)
    }

    pub fn stdout(&self) -> Vec<u8> {
        locked(&self.stdout).bytes.clone()
    }

    pub fn stdout_overflowed(&self) -> bool {
        locked(&self.stdout).overflowed
    }

    pub fn stderr(&self) -> Vec<u8> {
        locked(&self.stderr).bytes()
    }
}

fn locked<T>(kept: &Mutex<T>) -> MutexGuard<'_, T> {
    kept.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_stdout(mut stream: PipeReader, kept: &Mutex<CappedBytes>) {
    let mut chunk = [0; 16 << 10];
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        locked(kept).push(&chunk[..count]);
    }
}

/// Sends on the content of every marked line, and keeps the rest.
fn read_stderr(
    stream: impl Read,
    replies: SyncSender<Vec<u8>>,
    kept: &Mutex<StartAndEnd>,
    longest: &AtomicUsize,
) {
    let mut stream = BufReader::new(stream);
    let mut line = Vec::new();
    while read_line(&mut stream, LONGEST_PIECE, &mut line) {
        if line.starts_with(REPLY_MARK.as_bytes()) {
            if !line.ends_with(b"\n") {
                read_line(&mut stream, longest.load(Relaxed) as u64, &mut line);
            }
            if !line.ends_with(b"\n") {
                let _ = stream.skip_until(b'\n');
            }
            line.drain(..REPLY_MARK.len());
            locked(kept).drop_last_newline();
            if replies.send(std::mem::take(&mut line)).is_err() {
                // The process has been dropped.
                return;
            }
        } else {
            locked(kept).push(&line);
        }
        line.clear();
    }
}

/// Adds at most `limit` bytes to `line`, and says whether there were any.
fn read_line(stream: &mut impl BufRead, limit: u64, line: &mut Vec<u8>) -> bool {
    matches!(stream.take(limit).read_until(b'\n', line), Ok(1..))
}

/// Both ends of a stream of any length: a compiler's first error comes first, and a crash last.
#[derive(Default)]
struct StartAndEnd {
    start: Vec<u8>,
    end: Vec<u8>,
    /// At the start.
    extra_room: usize,
}

impl StartAndEnd {
    fn push(&mut self, bytes: &[u8]) {
        if self.start.len() < KEPT_AT_EACH_END + self.extra_room {
            self.start.extend_from_slice(bytes);
            return;
        }
        self.end.extend_from_slice(bytes);
        // Letting it double before each cut keeps the copying in proportion to the stream.
        if self.end.len() > 2 * KEPT_AT_EACH_END {
            self.end.drain(..self.end.len() - KEPT_AT_EACH_END);
        }
    }

    /// A reply opens with a newline of its own.
    fn drop_last_newline(&mut self) {
        let last = if self.end.is_empty() { &mut self.start } else { &mut self.end };
        last.pop_if(|byte| *byte == b'\n');
    }

    fn bytes(&self) -> Vec<u8> {
        [self.start.as_slice(), &self.end].concat()
    }
}

/// The start of a stream, and whether there was more.
struct CappedBytes {
    bytes: Vec<u8>,
    overflowed: bool,
    limit: usize,
}

impl CappedBytes {
    fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), overflowed: false, limit }
    }

    fn push(&mut self, bytes: &[u8]) {
        let room = self.limit - self.bytes.len();
        self.overflowed |= bytes.len() > room;
        self.bytes.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn a_reply_is_found_whole_in_any_noise(
            before in prop::collection::vec(any::<u8>(), 0..6000),
            after in prop::collection::vec(any::<u8>(), 0..200),
            length in 0..10_000usize,
        ) {
            let reply = format!("{}\n", "x".repeat(length));
            let stream = [&before[..], b"\n", REPLY_MARK.as_bytes(), reply.as_bytes(), &after].concat();
            let (sender, found) = sync_channel(10);
            read_stderr(&stream[..], sender, &Mutex::default(), &10_000.into());
            prop_assert_eq!(found.iter().collect::<Vec<_>>(), vec![reply.into_bytes()]);
        }
    }

    #[test]
    fn a_long_reply_is_cut_short_and_the_next_is_whole() {
        let stream = format!("{REPLY_MARK}{}\n{REPLY_MARK}next\n", REPLY_MARK.repeat(100_000));
        let (sender, found) = sync_channel(10);
        read_stderr(stream.as_bytes(), sender, &Mutex::default(), &10_000.into());
        let [long, next] = &found.iter().collect::<Vec<_>>()[..] else { panic!() };
        assert!((10_001..20_000).contains(&long.len()));
        assert_eq!(next, b"next\n");
    }

    #[test]
    fn a_flood_keeps_only_its_ends() {
        let mut ends = StartAndEnd::default();
        ends.push(b"first");
        for _ in 0..100_000 {
            ends.push(&[b'x'; 100]);
        }
        ends.push(b"last");
        let kept = ends.bytes();
        assert!(kept.starts_with(b"first") && kept.ends_with(b"last") && kept.len() < 100_000);
    }
}
