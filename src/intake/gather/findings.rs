//! Decides whether what was found is a submission, nothing at all, or something for a person to
//! look at, and words what was done to it.

use crate::file_name::FileName;
use crate::intake::file_kinds;
use crate::intake::names::briefly;
use crate::intake::submission::{Submission, SubmittedFile, UngradedFile, Work};
use crate::results::{Flag, FlagKind};
use std::collections::{BTreeMap, HashSet};

const REASONS_SHOWN: usize = 3;

#[derive(Default)]
pub struct GatheredFiles {
    pub files: Vec<SubmittedFile>,
    pub unpacked: Vec<String>,
    pub left_out: Vec<String>,
    /// Source that was kept though it lay among clutter.
    pub rescued: Vec<String>,
    /// What may have been work and could not be read, in sentences.
    pub unread: Vec<String>,
    /// Files left out that show that something was handed in.
    pub not_source: Vec<String>,
    pub ungraded: Vec<UngradedFile>,
}

impl GatheredFiles {
    pub fn into_work(self) -> Work {
        if let Some(why) = self.refusal() {
            return Work::Refused(why);
        }
        if self.files.is_empty() {
            return Work::Missing;
        }
        let mut renamed = Vec::new();
        let files = with_distinct_paths(self.files, &mut renamed);
        let mut repairs = Vec::new();
        for (action, paths) in [
            ("unpacked", &self.unpacked),
            ("left out", &self.left_out),
            ("kept source that lay among clutter:", &self.rescued),
            ("renamed, as another file has its name:", &renamed),
        ] {
            if !paths.is_empty() {
                repairs.push(format!("{action} {}", briefly(paths)));
            }
        }
        let mut flags = Vec::new();
        if !self.unread.is_empty() {
            flags.push(Flag::new(FlagKind::Unread, first_reasons(&self.unread)));
        }
        let not_kept = [self.not_source, self.unpacked].concat();
        Work::Handed(Submission {
            files,
            not_kept,
            ungraded: self.ungraded,
            repairs,
            flags,
            keeps_edited_copies: false,
        })
    }

    /// With no source, a rar file or a lone `Main.class` is an attempt and must not score zero.
    fn refusal(&self) -> Option<String> {
        let mut names = self.files.iter().map(|file| FileName::new(&file.path).name());
        if names.any(file_kinds::may_be_source) {
            return None;
        }
        if !self.unread.is_empty() {
            return Some(first_reasons(&self.unread));
        }
        if !self.not_source.is_empty() && !self.files.iter().any(may_be_code_saved_as_text) {
            return Some(format!("there is no source, only {}", briefly(&self.not_source)));
        }
        None
    }
}

/// As `Main.txt` is.
fn may_be_code_saved_as_text(file: &SubmittedFile) -> bool {
    FileName::new(&file.path).extension() == "txt" && !file.path.to_lowercase().contains("readme")
}

fn first_reasons(reasons: &[String]) -> String {
    let shown = reasons[..reasons.len().min(REASONS_SHOWN)].join("; ");
    match reasons.len().saturating_sub(REASONS_SHOWN) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}

/// Sorts the files, and gives each a path that no other file or folder has. Of two with one path
/// the later keeps it, as in unzipping. The new paths are added to `renamed`.
fn with_distinct_paths(files: Vec<SubmittedFile>, renamed: &mut Vec<String>) -> Vec<SubmittedFile> {
    let folders = folders_of(&files);
    let mut kept = BTreeMap::new();
    let mut clashing = Vec::new();
    for file in files.into_iter().rev() {
        if kept.get(&file.path) == Some(&file.bytes) {
            continue;
        }
        if kept.contains_key(&file.path) || folders.contains(&file.path) {
            clashing.push(file);
        } else {
            kept.insert(file.path, file.bytes);
        }
    }
    let mut copy = 1;
    for file in clashing {
        let (start, extension) = FileName::new(&file.path).split_extension();
        let path = loop {
            copy += 1;
            let path = format!("{start} ({copy}){extension}");
            if !kept.contains_key(&path) && !folders.contains(&path) {
                break path;
            }
        };
        renamed.push(path.clone());
        kept.insert(path, file.bytes);
    }
    kept.into_iter().map(|(path, bytes)| SubmittedFile { path, bytes }).collect()
}

fn folders_of(files: &[SubmittedFile]) -> HashSet<String> {
    let mut folders = HashSet::new();
    for file in files {
        let mut folder = FileName::new(&file.path).folder();
        while !folder.is_empty() {
            folders.insert(folder.to_owned());
            folder = FileName::new(folder).folder();
        }
    }
    folders
}
