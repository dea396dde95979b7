//! The folder's files: JSON that opens with its `format`, and the removal of what is out of date.

use crate::error::{Context, Error, Result};
use crate::{files, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// What every stored file has in common, whichever version wrote it.
#[derive(Deserialize)]
pub struct Versioned {
    format: u32,
}

impl Versioned {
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
    let json = serde_json::to_vec_pretty(value);
    let mut json = json.or_fault(format_args!("cannot write {}", path.display()))?;
    json.push(b'\n');
    files::save(path, json)
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).or_usage(format_args!("cannot read {}", path.display()))?;
    Ok(text::decode(&bytes).text)
}

pub fn read<T: DeserializeOwned>(path: &Path, format: u32) -> Result<T> {
    parse(path, &read_text(path)?, format)?.or_usage(format_args!("{} is damaged", path.display()))
}

/// `None` for a file that is absent or damaged, and so may be replaced. A later format may not.
pub fn read_if_sound<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    let Ok(text) = read_text(path) else { return Ok(None) };
    Ok(parse(path, &text, format)?.ok())
}

fn parse<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    format: u32,
) -> Result<serde_json::Result<T>> {
    if let Ok(version) = serde_json::from_str::<Versioned>(text) {
        version.refuse_if_later(path, format)?;
    }
    Ok(serde_json::from_str(text))
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.or_fault(format_args!("cannot remove {}", path.display())),
    }
}

/// Removes the files in `folder` whose names are `outdated`, and drafts that a killed run left.
pub fn sweep(folder: &Path, outdated: impl Fn(&str) -> bool) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(".draft-") || outdated(name)) {
            remove(&entry.path())?;
        }
    }
    Ok(())
}

/// The files under `folder` in the order of their paths, but for those that start with a dot.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if !folder.exists() {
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
