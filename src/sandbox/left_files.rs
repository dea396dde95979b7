//! Reads what a case wrote in its working folder.

use super::collect::FileCollector;
use super::collected::NotCollected;
use super::input_file::InputFile;
use super::open_folder::OpenFolder;
use crate::error::{Context, Result};
use std::collections::BTreeMap;
use std::path::Path;

/// Of files and folders, when looking for whatever was written.
const MOST_ENTRIES: usize = 1000;

/// Which files a launch wants back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WantedFiles {
    /// With none, all that were made or changed. If one is absent, those come too, but empty.
    pub names: Vec<String>,
    /// For them all together.
    pub most_bytes: u64,
}

#[derive(Debug, Clone, Default)]
pub struct LeftFiles {
    pub contents: BTreeMap<String, Vec<u8>>,
    pub are_too_large: bool,
}

/// What a folder held before the student's code ran.
pub(super) struct FolderAtStart<'a> {
    pub given: &'a [InputFile],
    pub is_drivers: &'a dyn Fn(&str) -> bool,
}

impl WantedFiles {
    pub(super) fn read(&self, folder: &OpenFolder, before: &FolderAtStart) -> Result<LeftFiles> {
        if self.names.is_empty() {
            return self.read_changed(folder, before);
        }
        let mut left = read_each(folder, &self.names, self.most_bytes)?;
        if !left.are_too_large && left.contents.len() < self.names.len() {
            for name in self.read_changed(folder, before)?.contents.into_keys() {
                left.contents.entry(name).or_default();
            }
        }
        Ok(left)
    }

    fn read_changed(&self, folder: &OpenFolder, before: &FolderAtStart) -> Result<LeftFiles> {
        let listed = folder.file_names(MOST_ENTRIES + before.given.len() * 2);
        let Some(mut names) = listed.or_fault("cannot list what a case wrote")? else {
            return Ok(LeftFiles { are_too_large: true, ..LeftFiles::default() });
        };
        // The folder is also `HOME`, where runtimes keep hidden files of their own.
        names.retain(|name| !name.starts_with('.') && !(before.is_drivers)(name));
        for file in before.given {
            if file.is_unchanged_in(folder) {
                names.retain(|name| *name != file.name);
            }
        }
        read_each(folder, &names, self.most_bytes)
    }
}

fn read_each(folder: &OpenFolder, names: &[String], most_bytes: u64) -> Result<LeftFiles> {
    let mut collector = FileCollector::new(most_bytes);
    let mut left = LeftFiles::default();
    for name in names {
        match collector.collect(folder, Path::new(name))?.bytes {
            Ok(bytes) => _ = left.contents.insert(name.clone(), bytes),
            Err(reason) => left.are_too_large |= reason == NotCollected::TooLarge,
        }
    }
    Ok(left)
}
