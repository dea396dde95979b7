//! Undoes the suffix that Canvas adds to a name that a student has used before, as in `Main-1.java`.
//! Since `lab-9.rkt` may be a real name, nothing is done without evidence.

use crate::file_name::FileName;
use crate::intake::{FileNode, KEPT_BYTES, file_kinds};
use crate::results::{Flag, FlagKind};
use lazy_regex::regex_captures;
use regex::Regex;
use std::collections::HashSet;

/// How many of a student's source files are searched for imports.
const SOURCES_SEARCHED: usize = 50;

pub struct NumberedUpload {
    /// Rises with time.
    pub number: u64,
    pub is_late: bool,
    pub file: FileNode,
}

/// The evidence about one student's files.
pub struct UploadHistory<'a> {
    /// In the order of their numbers.
    pub uploads: &'a [NumberedUpload],
    /// The names that the rubric expects, in lower case and without extensions.
    pub expected_modules: &'a HashSet<String>,
}

impl UploadHistory<'_> {
    /// The suffix goes if the rubric expects the shorter name, it was uploaded before, or another
    /// file refers to it.
    pub fn original_name(&self, upload: &NumberedUpload) -> String {
        let (stem, extension) = FileName::new(&upload.file.name).split_extension();
        if let Some(short_stem) = without_suffix(stem)
            && !self.is_expected(stem)
        {
            let name = format!("{short_stem}{extension}");
            let mut earlier = self.uploads.iter().filter(|other| other.number < upload.number);
            let was_uploaded = earlier.any(|other| other.file.name == name);
            if self.is_expected(short_stem) || was_uploaded || self.is_referred_to(&name) {
                return name;
            }
        }
        upload.file.name.clone()
    }

    /// A flag, if taking `new` in place of `old` as `name` is a guess that could change the mark.
    pub fn replacement_flag(
        &self,
        name: &str,
        old: &NumberedUpload,
        new: &NumberedUpload,
    ) -> Option<Flag> {
        let taken = &new.file.name;
        let is_work = file_kinds::is_source(taken) || file_kinds::is_archive(taken);
        if !is_work || self.is_sent_again(name, old, new) || have_same_content(&old.file, &new.file)
        {
            return None;
        }
        let reason = format!(
            "{taken} was graded in place of {}, but may not be a later version of it",
            old.file.name
        );
        Some(Flag::new(FlagKind::Attempt, reason))
    }

    fn is_sent_again(&self, name: &str, old: &NumberedUpload, new: &NumberedUpload) -> bool {
        if old.number >= new.number {
            return false;
        }
        let (stem, _) = FileName::new(name).split_extension();
        // An archive may have any name, so its suffix must be the one that Canvas would give next.
        let is_next_archive = file_kinds::is_archive(name) && is_next_copy(stem, old, new);
        old.file.name == new.file.name
            || self.is_expected(stem)
            || is_next_archive
            || self.is_referred_to(name)
    }

    fn is_expected(&self, stem: &str) -> bool {
        self.expected_modules.contains(&stem.to_lowercase())
    }

    /// Whether a source file imports it, or has its name in quotes as `#include` and `require` do.
    fn is_referred_to(&self, name: &str) -> bool {
        let (stem, _) = FileName::new(name).split_extension();
        let pattern = format!(
            r#"(?m)^\s*(?:import|from|mod|pub mod)\s+{}\b|"{}""#,
            regex::escape(stem),
            regex::escape(name)
        );
        let Ok(mention) = Regex::new(&pattern) else { return false };
        let sources = self.uploads.iter().filter(|other| file_kinds::is_source(&other.file.name));
        for source in sources.take(SOURCES_SEARCHED) {
            if source.file.short_text().is_some_and(|text| mention.is_match(&text)) {
                return true;
            }
        }
        false
    }
}

/// The suffix is a small number or a UUID.
fn without_suffix(stem: &str) -> Option<&str> {
    let (_, short_stem) = regex_captures!(
        r"^(.+?)-(?:[0-9]{1,2}|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$",
        stem
    )?;
    Some(short_stem)
}

fn is_next_copy(stem: &str, old: &NumberedUpload, new: &NumberedUpload) -> bool {
    // A UUID has no turn, and no student would have typed one.
    let Some(new_copy) = copy_number(stem, new) else { return true };
    copy_number(stem, old).is_some_and(|old_copy| new_copy.checked_sub(old_copy) == Some(1))
}

/// 0 for `lab.zip`, and 2 for `lab-2.zip`.
fn copy_number(stem: &str, upload: &NumberedUpload) -> Option<u32> {
    let (full_stem, _) = FileName::new(&upload.file.name).split_extension();
    match full_stem.strip_prefix(stem)? {
        "" => Some(0),
        suffix => suffix.strip_prefix('-')?.parse().ok(),
    }
}

fn have_same_content(one: &FileNode, other: &FileNode) -> bool {
    let Ok(content) = one.read(KEPT_BYTES) else { return false };
    other.read(KEPT_BYTES).is_ok_and(|other_content| other_content == content)
}
