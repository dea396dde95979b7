//! Finds and reads the files that a rubric's paths stand for, and none of whatever else lies among
//! them. A script that generates the hidden cases often sits beside the visible ones.

use crate::error::{Context, Result};
use crate::files::has_ending;
use std::fs;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// What version control, editors and builds leave in a folder.
const CLUTTER: [&str; 6] = [".git", ".DS_Store", "__MACOSX", "__pycache__", "target", "compiled"];
/// The endings of the files that `rubric::read` looks for in a folder of cases.
const CASE_ENDINGS: [&str; 8] =
    ["in", "out", "ans", "transcript", "interaction", "args", "hint", "yaml"];
/// A transcript, and what may lie beside it.
const TRANSCRIPT_ENDINGS: [&str; 6] = ["transcript", "args", "hint", "yaml", "files", "writes"];

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).or_usage(format_args!("cannot read {}", path.display()))
}

/// The file itself, or the files in the folder but for clutter.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    walk(path, |name| CLUTTER.contains(&name))
}

/// The file itself, or the files in the folder but for hidden ones.
pub fn all_files_at(path: &Path) -> Result<Vec<PathBuf>> {
    walk(path, is_hidden)
}

/// For a folder of cases, or for one transcript.
pub fn files_of_cases(source: &Path) -> Result<Vec<PathBuf>> {
    if source.is_dir() {
        let mut found = walk(source, is_hidden)?;
        found.retain(|file| is_part_of_a_case(file.strip_prefix(source).unwrap_or(file)));
        return Ok(found);
    }
    let mut found = Vec::new();
    for ending in TRANSCRIPT_ENDINGS {
        let beside = source.with_extension(ending);
        if beside.exists() {
            found.extend(walk(&beside, is_hidden)?);
        }
    }
    Ok(found)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

fn is_part_of_a_case(relative: &Path) -> bool {
    CASE_ENDINGS.iter().any(|ending| has_ending(relative, ending))
        || relative.ancestors().any(|it| has_ending(it, "files") || has_ending(it, "writes"))
}

/// The files at or under `path`, leaving out each file or folder whose name `is_unwanted`.
fn walk(path: &Path, is_unwanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    // What the rubric itself names is wanted, even if it is called `target`.
    let wanted = entries.filter_entry(|entry| {
        entry.depth() == 0 || !is_unwanted(&entry.file_name().to_string_lossy())
    });
    let mut found = Vec::new();
    for entry in wanted {
        let entry = entry.or_usage(format_args!("cannot pack {}", path.display()))?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    found.sort();
    Ok(found)
}

/// The path without `.` and `..`. Links are not followed.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
