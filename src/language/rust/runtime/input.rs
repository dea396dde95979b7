//! What a call or a step may read. Its standard input is a file, so that a read shows in the offset.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};

pub const INPUT: &str = ".fairmark/input";
/// All that the file holds when there is to be no reading.
pub const BAIT: &str = "\n";
/// Comes before an input, and is passed over. With it even an empty one is longer than the bait.
const PADDING: &str = "\n\n";

/// Whether something has been read where nothing was offered.
pub fn has_taken_bait(input: &mut File) -> io::Result<bool> {
    Ok(input.stream_position()? > 0 && input.metadata()?.len() == BAIT.len() as u64)
}

/// The standard input of a case's own process.
pub struct CaseInput {
    file: File,
    /// Where the present input starts.
    start: u64,
}

impl CaseInput {
    pub fn open() -> io::Result<Self> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        #[cfg(windows)]
        let handle =
            std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
        Ok(Self { file: handle.into(), start: 0 })
    }

    pub fn has_taken_bait(&mut self) -> bool {
        has_taken_bait(&mut self.file).unwrap_or(false)
    }

    /// Drops what is unread of the last input.
    pub fn offer(&mut self, text: Option<&str>) -> io::Result<()> {
        if self.start == 0 && text.is_none() {
            return Ok(());
        }
        if self.file.stream_position()? > self.start {
            // Some of it may wait in the standard library's buffer.
            io::copy(&mut io::stdin(), &mut io::sink())?;
        }
        fs::write(INPUT, text.map_or(BAIT.to_owned(), |text| format!("{PADDING}{text}")))?;
        self.start = if text.is_some() { PADDING.len() as u64 } else { 0 };
        self.file.seek(SeekFrom::Start(self.start)).map(drop)
    }
}
