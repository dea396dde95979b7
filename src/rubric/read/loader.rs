//! What every part of a rubric is read with: where its files lie, and the hash of what was read.
//!
//! Results store that hash as `rubric_sha256`, and shards merge only if theirs agree. It depends on
//! which texts are recorded and in what order, so neither may change.

use crate::files;
use crate::language::Language;
use crate::rubric::content::FileContent;
use crate::rubric::document::{Document, read_bytes};
use crate::rubric::errors::RubricError;
use crate::rubric::model::target::TargetId;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Of one file that a case names with `from`.
pub const MOST_LINKED_MB: u64 = 32;
/// Of them all, each counted as often as it is named, since each case holds its own copy.
const MOST_LINKED_MB_IN_ALL: usize = 512;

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
    /// A sentence for each file that seems meant for a case and is not read, or seems unblessed.
    pub file_warnings: Vec<String>,
    /// The helpers and provided files or folders that the rubric names. Absolute.
    pub supporting_paths: Vec<PathBuf>,
    /// The hash of each text recorded so far.
    hashes: Vec<String>,
    target_count: usize,
    /// Those of the group that is being read.
    linked_files: Vec<PathBuf>,
    linked_bytes: usize,
}

impl RubricLoader {
    /// For the rubric at `path`, which is `absolute` in full.
    pub fn new(path: &Path, absolute: &Path, purpose: LoadPurpose) -> Self {
        Self {
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            absolute_folder: absolute.parent().map(Path::to_owned).unwrap_or_default(),
            purpose,
            languages: Vec::new(),
            file_warnings: Vec::new(),
            hashes: Vec::new(),
            target_count: 0,
            linked_files: Vec::new(),
            supporting_paths: Vec::new(),
            linked_bytes: 0,
        }
    }

    pub fn is_blessing(&self) -> bool {
        self.purpose == LoadPurpose::Blessing
    }

    pub fn warn(&mut self, warning: String) {
        // Several groups may name one file or folder.
        if !self.file_warnings.contains(&warning) {
            self.file_warnings.push(warning);
        }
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

    /// Whether the rubric is somewhere in this folder.
    pub fn lies_within(&self, folder: &Path) -> bool {
        let (own, folder) = (self.absolute_folder.canonicalize(), folder.canonicalize());
        own.is_ok_and(|own| folder.is_ok_and(|folder| own.starts_with(folder)))
    }

    /// `file` is as the rubric names it, and `from` as that file names another.
    pub fn path_beside(&self, file: &str, from: &str) -> PathBuf {
        linked_path(&self.user_path(file), from)
    }

    /// Reads what `{ from = "path" }` names, as part of the rubric's hash.
    pub fn read_linked(&mut self, file: &str, from: &str) -> Result<FileContent, RubricError> {
        let bytes = read_bytes(&self.path_beside(file, from), MOST_LINKED_MB << 20)?;
        self.linked_bytes += bytes.len();
        if self.linked_bytes > MOST_LINKED_MB_IN_ALL << 20 {
            let limit = format!("the limit is {MOST_LINKED_MB_IN_ALL} MB in all");
            let cause = format!("the files that cases name are too large: {limit}");
            return Err(RubricError::new(cause, "list a file that many read under `provided`"));
        }
        let content = FileContent::of(bytes);
        self.add_to_hash(content.bytes());
        self.linked_files.push(linked_path(&self.absolute_path(file), from));
        Ok(content)
    }

    pub fn take_linked_files(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.linked_files)
    }

    pub fn add_to_hash(&mut self, content: impl AsRef<[u8]>) {
        self.hashes.push(files::hash(content));
    }

    pub fn hash(&self) -> String {
        files::hash_parts(&self.hashes)
    }
}

/// The file that `{ from = "path" }` names in this case file.
pub fn linked_path(case_file: &Path, from: &str) -> PathBuf {
    case_file.parent().unwrap_or(case_file).join(from.replace('\\', "/"))
}
