//! Folders, archives and LMS downloads in, submissions out.

mod submission;

pub use submission::{Class, Entry, Submission, SubmittedFile, Work};

use crate::error::{Context, Result};
use crate::rubric::Rubric;
use std::fs;
use std::path::Path;

/// Reads one submission.
pub fn read_submission(path: &Path) -> Result<Work> {
    let mut files = Vec::new();
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    for found in walkdir::WalkDir::new(path).sort_by_file_name() {
        let found = found.or_usage(format_args!("cannot read {}", path.display()))?;
        if found.file_type().is_file() {
            let name = found.path().strip_prefix(base).unwrap_or(found.path());
            let bytes = fs::read(found.path()).or_fault("cannot read a submitted file")?;
            files.push(SubmittedFile { path: name.to_string_lossy().replace('\\', "/"), bytes });
        }
    }
    files.retain(|file| !file.path.contains("__MACOSX") && !file.path.ends_with(".class"));
    if files.is_empty() {
        return Ok(Work::Missing);
    }
    Ok(Work::Handed(Submission { files, ..Submission::default() }))
}

/// Lists a class.
pub fn read_class(path: &Path, _: &Rubric, _roster: Option<&Path>) -> Result<Class> {
    let mut class = Class::default();
    for found in walkdir::WalkDir::new(path).min_depth(1).max_depth(1).sort_by_file_name() {
        let found = found.or_usage(format_args!("cannot read {}", path.display()))?;
        let id = found.file_name().to_string_lossy().into_owned();
        if found.file_type().is_dir() {
            class.entries.push(Entry { id, path: found.into_path(), ..Entry::default() });
        } else {
            class.unassigned.push(id);
        }
    }
    Ok(class)
}

impl Entry {
    /// Reads the student's files.
    pub fn load(&self) -> Result<Work> {
        read_submission(&self.path)
    }
}
