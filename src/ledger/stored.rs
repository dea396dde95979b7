//! The folder's files: JSON that opens with its `format`, and the removal of what is out of date.
//!
//! Only fairmark writes this JSON, always in UTF-8. So it skips `text::decode`, whose detector takes
//! about a tenth of a second for each megabyte once it has met an accent.

use crate::error::{Context, Error, Result};
use crate::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// What every stored file has in common, whichever version wrote it.
#[derive(Deserialize)]
pub struct FormatField {
    format: u32,
}

impl FormatField {
    pub fn refuse_if_later(&self, path: &Path, known: u32) -> Result<()> {
        if self.format <= known {
            return Ok(());
        }
        Err(Error::usage(format_args!(
            "{} has format {}, and this fairmark reads up to format {known}. Use a newer fairmark",
            path.display(),
            self.format
        )))
    }
}

pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_vec_pretty(value)
        .or_fault(format_args!("cannot write {}", path.display()))?;
    json.push(b'\n');
    files::save(path, json)
}

pub fn read<T: DeserializeOwned>(path: &Path, format: u32) -> Result<T> {
    let json = fs::read(path).or_usage(format_args!("cannot read {}", path.display()))?;
    refuse_if_later(path, &json, format)?;
    serde_json::from_slice(&json).or_usage(format_args!("{} is damaged", path.display()))
}

/// `None` for a file that is absent or damaged, and so may be replaced. A later format may not.
pub fn read_if_sound<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    let Ok(json) = fs::read(path) else { return Ok(None) };
    refuse_if_later(path, &json, format)?;
    Ok(serde_json::from_slice(&json).ok())
}

/// Reads the format by itself, since the rest of a later one may not parse and is not damaged.
fn refuse_if_later(path: &Path, json: &[u8], known: u32) -> Result<()> {
    match serde_json::from_slice::<FormatField>(json) {
        Ok(format) => format.refuse_if_later(path, known),
        Err(_) => Ok(()),
    }
}

pub fn is_named_by_hash(name: &str) -> bool {
    lazy_regex::regex!(r"^[0-9a-fA-F]{64}\.json$").is_match(name)
}

/// Removes the files in `folder` whose names are `outdated`, and drafts that a killed run left.
pub fn sweep(folder: &Path, outdated: impl Fn(&str) -> bool) -> Result<()> {
    let Ok(entries) = fs::read_dir(folder) else { return Ok(()) };
    for entry in entries.flatten() {
        let Ok(name) = entry.file_name().into_string() else { continue };
        if files::is_draft(&name) || outdated(&name) {
            files::remove(&entry.path())?;
        }
    }
    Ok(())
}

/// Removes the drafts that killed commands left in `folder` or below it.
pub fn sweep_drafts_under(folder: &Path) {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git").flatten() {
        if files::is_draft(&entry.file_name().to_string_lossy()) {
            // One that a colleague owns must not stop the command.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The files under `folder` in the order of their paths, but for those that start with a dot.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    // A link that leads nowhere is not an empty folder.
    if !folder.exists() && !folder.is_symlink() {
        return Ok(found);
    }
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let entry = entry.or_usage(format_args!("cannot read {}", folder.display()))?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}
