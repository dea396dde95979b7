//! One way in which a student's files might be put right.

use crate::intake::Submission;
use crate::language::Source;
use crate::locate::Located;
use crate::results::{Failure, Flag};
use std::sync::Arc;

/// Each file with its new text.
pub type ChangedFiles = Vec<(Arc<Source>, String)>;

#[derive(PartialEq)]
pub struct Mend {
    /// What a person would be forgiving.
    pub flag: Flag,
    pub files: ChangedFiles,
}

impl Mend {
    pub fn applied_to(&self, submission: &Submission) -> Submission {
        let mut copy = submission.clone();
        for (source, text) in &self.files {
            if let Some(file) = copy.files.iter_mut().find(|file| file.path == source.path) {
                // A file may name its own encoding.
                file.bytes = source.encoding.encode(text).0.into_owned();
            }
        }
        copy
    }
}

/// The file that a failure points at, or else the target's own.
pub fn file_at<'a>(located: &'a Located, failure: &Failure) -> Option<&'a Arc<Source>> {
    let is_meant = |source: &&Arc<Source>| {
        failure.at.first().is_none_or(|place| source.file_name().shown() == place.file)
    };
    located.sources.iter().find(is_meant)
}
