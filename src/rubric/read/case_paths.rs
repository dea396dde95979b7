//! Which files hold a group's cases, and what they are called. `bless` and `pack` ask here too, so
//! that they write and copy the files that loading reads.

use super::kattis::KattisPackage;
use crate::files::has_ending;
use crate::rubric::errors::RubricError;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Whether a group's `cases` is a TOML file, and not a folder, a transcript or scenarios.
pub fn is_case_file(source: &Path) -> bool {
    !source.is_dir() && !has_ending(source, "transcript") && !is_scenario_file(source)
}

pub fn is_scenario_file(source: &Path) -> bool {
    source.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("scenario"))
}

/// Where the expected output of `NAME.in` is, or would be written.
pub fn answer_path(input: &Path) -> PathBuf {
    let ans = input.with_extension("ans");
    let out = input.with_extension("out");
    // Kattis keeps a `.out` for display beside the `.ans` that counts.
    if ans.exists() {
        return ans;
    }
    if out.exists() {
        return out;
    }
    let is_in_package = input.parent().and_then(KattisPackage::around).is_some();
    if is_in_package { ans } else { out }
}

/// `NAME.files` and `NAME.writes` belong to one case, even if something there ends in `.in`.
pub fn may_hold_cases(folder_name: &str) -> bool {
    !folder_name.ends_with(".files") && !folder_name.ends_with(".writes")
}

/// A Kattis package tests its own validators with `invalid_input` and the like.
pub fn may_hold_kattis_cases(folder_name: &str) -> bool {
    may_hold_cases(folder_name)
        && !folder_name.starts_with("invalid_")
        && folder_name != "valid_output"
}

/// In the order of their names. `enters` is asked about the name of each folder below `root`.
pub fn files_under(root: &Path, enters: fn(&str) -> bool) -> Result<Vec<PathBuf>, RubricError> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| is_wanted(entry, enters)) {
        let entry = entry.map_err(|cause| format!("cannot read {}: {cause}", root.display()))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// All the files and folders in the folders that hold these files. For one transcript by itself,
/// those that share its name.
pub fn entries_beside(root: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_folder = root.is_dir();
    let within = |folder: &&Path| !is_folder || folder.starts_with(root);
    let depth = if is_folder { usize::MAX } else { 1 };
    let folders: BTreeSet<&Path> = files
        .iter()
        .flat_map(|file| file.ancestors().skip(1).take(depth).take_while(within))
        .collect();
    // The folder of a bare name is empty.
    let listed =
        |folder: &Path| Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let stem = |path: &Path| path.file_prefix().map(OsStr::to_ascii_lowercase);
    let mut entries = Vec::new();
    for folder in folders {
        let names = listed(folder).map(|entry| entry.file_name());
        let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
        entries.extend(shown.map(|name| folder.join(name)));
    }
    entries.retain(|entry| is_folder || stem(entry) == stem(root));
    entries
}

fn is_wanted(entry: &DirEntry, enters: fn(&str) -> bool) -> bool {
    if entry.depth() == 0 {
        return true;
    }
    let name = entry.file_name().to_string_lossy();
    // File managers and editors leave these behind. `._1.in` would pass for a case.
    if name.starts_with('.') || name == "__MACOSX" {
        return false;
    }
    !entry.file_type().is_dir() || enters(&name)
}
