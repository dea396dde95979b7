//! What a process has written. A bounded amount is kept, so one that prints without end does not
//! fill fairmark's memory.

use super::output_pipes::{OutputPipes, Stream};
use crate::limits::Limits;
use std::collections::VecDeque;
use std::io::{self, BufRead, PipeReader, Read};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

/// Opens a line of standard error that is meant for fairmark.
pub const REPLY_MARK: &str = "@fairmark ";
/// Other lines are taken in pieces of this size, since one may never end.
const LONGEST_PIECE: usize = 4096;
const KEPT_AT_EACH_END: usize = 32 << 10;

/// Both streams are read only while a reply is awaited, so a flood of replies stays in the pipe.
pub struct OutputStreams {
    pipes: OutputPipes,
    stdout: CappedBytes,
    stderr: MarkedLines,
}

impl OutputStreams {
    /// With `keeps_stderr`, standard error has the room that standard output has.
    pub fn new(
        stdout: PipeReader,
        stderr: PipeReader,
        keeps_stderr: bool,
        limits: &Limits,
    ) -> io::Result<Self> {
        let extra_room = if keeps_stderr { limits.output_bytes() } else { 0 };
        Ok(Self {
            pipes: OutputPipes::new(stdout, stderr)?,
            stdout: CappedBytes::new(limits.output_bytes()),
            stderr: MarkedLines::new(limits.reply_bytes(), extra_room),
        })
    }

    /// From now on a longer reply is cut short, at some length above this.
    pub fn limit_replies(&mut self, bytes: usize) {
        self.stderr.longest_reply = bytes;
    }

    /// `Disconnected` means that both streams have closed, and all that they held has been read.
    pub fn next_reply(&mut self, patience: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        let deadline = Instant::now() + patience;
        let mut left = Some(patience);
        loop {
            if let Some(reply) = self.stderr.replies.pop_front() {
                return Ok(reply);
            }
            let patience = left.ok_or(RecvTimeoutError::Timeout)?;
            let is_open = self.pipes.read(patience, |stream, bytes| match stream {
                Stream::Stdout => self.stdout.push(bytes),
                Stream::Stderr => self.stderr.push(bytes),
            });
            if !is_open {
                self.stderr.end_line();
                return self.stderr.replies.pop_front().ok_or(RecvTimeoutError::Disconnected);
            }
            left = deadline.checked_duration_since(Instant::now());
        }
    }

    pub fn stdout(&self) -> Vec<u8> {
        self.stdout.bytes.clone()
    }

    /// How long [`Self::stdout`] will be once what is now in the pipe has been read.
    pub fn printed_bytes(&self) -> usize {
        (self.stdout.bytes.len() + self.pipes.unread_stdout()).min(self.stdout.limit)
    }

    pub fn stdout_overflowed(&self) -> bool {
        self.stdout.overflowed
    }

    pub fn stderr(&self) -> Vec<u8> {
        self.stderr.others.bytes()
    }
}

/// Sorts standard error into the content of its marked lines and the rest, however it is cut up.
struct MarkedLines {
    replies: VecDeque<Vec<u8>>,
    longest_reply: usize,
    others: StartAndEnd,
    /// As much of it as has come.
    line: Vec<u8>,
}

impl MarkedLines {
    fn new(longest_reply: usize, extra_room: usize) -> Self {
        let others = StartAndEnd { extra_room, ..StartAndEnd::default() };
        Self { replies: VecDeque::new(), longest_reply, others, line: Vec::new() }
    }

    fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room =
                if self.is_in_reply() { bytes.len() } else { LONGEST_PIECE - self.line.len() };
            // Reading from memory cannot fail.
            let _ = (&mut bytes).take(room as u64).read_until(b'\n', &mut self.line);
            let has_ended = self.line.ends_with(b"\n");
            self.line.truncate(LONGEST_PIECE + self.longest_reply);
            if has_ended || (self.line.len() == LONGEST_PIECE && !self.is_in_reply()) {
                self.end_line();
            }
        }
    }

    fn is_in_reply(&self) -> bool {
        self.line.starts_with(REPLY_MARK.as_bytes())
    }

    fn end_line(&mut self) {
        if self.is_in_reply() {
            self.line.drain(..REPLY_MARK.len());
            self.others.drop_last_newline();
            self.replies.push_back(std::mem::take(&mut self.line));
        } else {
            self.others.push(&self.line);
            self.line.clear();
        }
    }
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

    fn sorted(stream: &[u8], read_size: usize) -> MarkedLines {
        let mut lines = MarkedLines::new(10_000, 0);
        stream.chunks(read_size).for_each(|bytes| lines.push(bytes));
        lines.end_line();
        lines
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn a_reply_is_found_whole_in_any_noise_however_it_is_read(
            before in prop::collection::vec(any::<u8>(), 0..6000),
            after in prop::collection::vec(any::<u8>(), 0..200),
            length in 0..10_000usize,
            read_size in prop_oneof![1..20usize, 4000..20_000usize],
        ) {
            let reply = format!("{}\n", "x".repeat(length));
            let stream = [&before[..], b"\n", REPLY_MARK.as_bytes(), reply.as_bytes(), &after].concat();
            let lines = sorted(&stream, read_size);
            prop_assert_eq!(lines.replies, [reply.into_bytes()]);
            prop_assert_eq!(lines.others.bytes(), [before, after].concat());
        }
    }

    #[test]
    fn a_long_reply_is_cut_short_and_the_next_is_whole() {
        let stream = format!("{REPLY_MARK}{}\n{REPLY_MARK}next\n", REPLY_MARK.repeat(100_000));
        let replies = Vec::from(sorted(stream.as_bytes(), 16 << 10).replies);
        let [long, next] = &replies[..] else { panic!() };
        assert!((10_001..20_000).contains(&long.len()));
        assert!(!long.ends_with(b"\n"));
        assert_eq!(next, b"next\n");
    }

    #[test]
    fn what_is_kept_of_an_endless_line_does_not_depend_on_how_it_is_read() {
        let stream: Vec<u8> = (b'a'..=b'z').cycle().take(300_000).collect();
        assert_eq!(sorted(&stream, 1000).others.bytes(), sorted(&stream, 16 << 10).others.bytes());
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
