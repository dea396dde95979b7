//! Reads the files that a process left behind. Its scratch folder goes when it does, so only the
//! sandbox can. `open_folder` keeps the reading inside that folder, and this file bounds its size.

use super::collected::{CollectedFile, NotCollected};
use super::open_folder::{OpenFolder, ReadFailure};
use crate::error::{Context, Result};
use std::io::Read;
use std::path::Path;

/// Reads one launch's files. They share one allowance, since sparse files take no room: any number
/// of them can each be as long as the whole scratch limit.
pub struct FileCollector {
    bytes_left: u64,
}

impl FileCollector {
    pub fn new(most_bytes: u64) -> Self {
        Self { bytes_left: most_bytes }
    }

    /// The file at a relative `name` beneath the folder.
    pub fn collect(&mut self, folder: &OpenFolder, name: &Path) -> Result<CollectedFile> {
        collected(name, self.read(folder, name))
    }

    /// A file that a trusted program wrote. The way to its folder may pass through links, as the
    /// way to the temporary folder does on macOS.
    pub fn collect_trusted(&mut self, start: &Path, name: &Path) -> Result<CollectedFile> {
        // An absolute name replaces `start`.
        collected(name, self.read_by_path(&start.join(name)))
    }

    fn read_by_path(&mut self, path: &Path) -> Result<Vec<u8>, ReadFailure> {
        let Some(parent) = path.parent() else { return Err(NotCollected::NotRegular.into()) };
        let Some(name) = path.file_name() else { return Err(NotCollected::NotRegular.into()) };
        self.read(&OpenFolder::open(parent)?, Path::new(name))
    }

    fn read(&mut self, folder: &OpenFolder, name: &Path) -> Result<Vec<u8>, ReadFailure> {
        let file = folder.open_file(name)?;
        let length = file.metadata()?.len();
        if length > self.bytes_left {
            return Err(NotCollected::TooLarge.into());
        }
        self.bytes_left -= length;
        let mut bytes = Vec::new();
        let capacity = usize::try_from(length).unwrap_or(usize::MAX);
        bytes.try_reserve_exact(capacity).map_err(std::io::Error::from)?;
        // With no confinement, a process that left its group may still be adding to the file.
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn collected(name: &Path, read: Result<Vec<u8>, ReadFailure>) -> Result<CollectedFile> {
    let bytes = match read {
        Ok(bytes) => Ok(bytes),
        Err(ReadFailure::NotCollected(reason)) => Err(reason),
        Err(ReadFailure::Machine(cause)) => {
            return Err(cause).or_fault(format_args!("cannot collect {}", name.display()));
        }
    };
    Ok(CollectedFile { name: name.to_owned(), bytes })
}
