//! Reads a process's output as fast as it comes, keeping a bounded amount.

use std::io::{BufRead, BufReader, Read};

/// Opens a line of standard error that is meant for fairmark.
pub const REPLY_MARK: &str = "@fairmark ";
const LONGEST_REPLY: u64 = 64 << 20;
const KEPT_AT_EACH_END: usize = 32 << 10;

/// Passes `each` the content of every marked line until it says to stop, and `stray` all the rest.
pub fn split_replies(
    stream: impl Read,
    mut each: impl FnMut(Vec<u8>) -> bool,
    mut stray: impl FnMut(&[u8]),
) {
    let mut stream = BufReader::new(stream);
    let mut read_line = |limit: u64, line: &mut Vec<u8>| {
        stream.by_ref().take(limit).read_until(b'\n', line).is_ok_and(|count| count > 0)
    };
    let mut line = Vec::new();
    while read_line(4096, &mut line) {
        if line.starts_with(REPLY_MARK.as_bytes()) {
            if !line.ends_with(b"\n") {
                read_line(LONGEST_REPLY, &mut line);
            }
            if !each(line.split_off(REPLY_MARK.len())) {
                return;
            }
        } else {
            stray(&line);
        }
        line.clear();
    }
}

/// The replies within a finished process's standard error.
pub fn replies_in(stderr: &[u8]) -> impl Iterator<Item = &[u8]> {
    stderr.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(REPLY_MARK.as_bytes()))
}

/// The start and the end of a stream of any length.
#[derive(Default)]
pub struct Ends {
    start: Vec<u8>,
    end: Vec<u8>,
}

impl Ends {
    pub fn push(&mut self, bytes: &[u8]) {
        if self.start.len() < KEPT_AT_EACH_END {
            self.start.extend_from_slice(bytes);
            return;
        }
        self.end.extend_from_slice(bytes);
        if self.end.len() > 2 * KEPT_AT_EACH_END {
            self.end.drain(..self.end.len() - KEPT_AT_EACH_END);
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        [self.start.as_slice(), &self.end].concat()
    }
}

/// The start of a stream, and whether there was more.
pub struct Capped {
    pub bytes: Vec<u8>,
    pub overflowed: bool,
    limit: usize,
}

impl Capped {
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), overflowed: false, limit }
    }

    pub fn push(&mut self, bytes: &[u8]) {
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
            let mut found = Vec::new();
            split_replies(&stream[..], |line| { found.push(line); true }, |_| {});
            prop_assert_eq!(found, vec![reply.into_bytes()]);
        }
    }

    #[test]
    fn a_flood_keeps_only_its_ends() {
        let mut ends = Ends::default();
        ends.push(b"first");
        (0..100_000).for_each(|_| ends.push(&[b'x'; 100]));
        ends.push(b"last");
        let kept = ends.bytes();
        assert!(kept.starts_with(b"first") && kept.ends_with(b"last") && kept.len() < 100_000);
    }
}
