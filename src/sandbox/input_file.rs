//! The files that a process finds in its scratch folder.

use super::collect::FileCollector;
use super::open_folder::OpenFolder;
use crate::files;
use serde::{Serialize, Serializer};
use std::path::Path;
use std::sync::Arc;

const PAGE_BYTES: u64 = 4096;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputFile {
    /// Relative, with `/` between its parts and no `..`.
    pub name: String,
    /// Shared, so that a launch is quick to copy and to compare.
    pub bytes: Arc<Vec<u8>>,
}

/// By its hash, since only the cache's keys are made of it.
impl Serialize for InputFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, files::hash(&*self.bytes)).serialize(serializer)
    }
}

impl InputFile {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: Arc::new(bytes.into()) }
    }

    /// Whether one is the other, or a folder of it, on a system that ignores letter case.
    pub fn clashes_with(&self, name: &str) -> bool {
        self.name.split('/').zip(name.split('/')).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    pub(super) fn is_unchanged_in(&self, folder: &OpenFolder) -> bool {
        let mut collector = FileCollector::new(self.bytes.len() as u64);
        let found = collector.collect(folder, Path::new(&self.name));
        found.is_ok_and(|file| file.bytes.as_ref() == Ok(&*self.bytes))
    }

    /// What it takes of a file system.
    pub(super) fn room(&self) -> u64 {
        (self.bytes.len() as u64).next_multiple_of(PAGE_BYTES)
    }
}
