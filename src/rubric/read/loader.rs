//! What every part of a rubric is read with: where its files lie, and the hash of what was read.
//!
//! Results store that hash as `rubric_sha256`, and shards merge only if theirs agree. It depends on
//! which texts are recorded and in what order, so neither may change.

use crate::files;
use crate::language::Language;
use crate::rubric::document::Document;
use crate::rubric::errors::RubricError;
use crate::rubric::model::target::TargetId;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadPurpose {
    Grading,
    /// Cases may lack their answers, and those still to be generated are added.
    Blessing,
}

pub struct RubricLoader {
    /// The rubric's folder as the user named it, for messages.
    folder: PathBuf,
    absolute_folder: PathBuf,
    purpose: LoadPurpose,
    /// Empty until the rubric's `languages` have been read, which comes first.
    pub languages: Vec<Arc<Language>>,
    /// A sentence for each file that seems meant for a case, and is not read.
    pub unread_files: Vec<String>,
    /// The hash of each text recorded so far.
    hashes: Vec<String>,
    target_count: usize,
}

impl RubricLoader {
    /// For the rubric at `path`, which is `absolute` in full.
    pub fn new(path: &Path, absolute: &Path, purpose: LoadPurpose) -> Self {
        Self {
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            absolute_folder: absolute.parent().map(Path::to_owned).unwrap_or_default(),
            purpose,
            languages: Vec::new(),
            unread_files: Vec::new(),
            hashes: Vec::new(),
            target_count: 0,
        }
    }

    pub fn is_blessing(&self) -> bool {
        self.purpose == LoadPurpose::Blessing
    }

    pub fn language_names(&self) -> Vec<&str> {
        self.languages.iter().map(|language| language.name.as_str()).collect()
    }

    pub fn next_target_id(&mut self) -> TargetId {
        self.target_count += 1;
        TargetId::new(self.target_count)
    }

    /// A path in the rubric, as the user would name it from the working folder. The rubric may have
    /// been written on Windows, with backslashes.
    pub fn user_path(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    pub fn absolute_path(&self, written: &str) -> PathBuf {
        self.absolute_folder.join(written.replace('\\', "/"))
    }

    /// Reads a file whose final newline means nothing, as part of the rubric's hash.
    pub fn read(&mut self, path: &Path) -> Result<Document, RubricError> {
        let document = Document::read(path)?;
        self.add_to_hash(document.text.trim_end());
        Ok(document)
    }

    pub fn read_if_present(&mut self, path: &Path) -> Result<Option<Document>, RubricError> {
        if path.exists() { self.read(path).map(Some) } else { Ok(None) }
    }

    pub fn add_to_hash(&mut self, text: &str) {
        self.hashes.push(files::hash(text));
    }

    pub fn hash(&self) -> String {
        files::hash_parts(&self.hashes)
    }
}
