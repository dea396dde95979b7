//! What every part of a rubric is read with, and the checks that several parts share.

use crate::files;
use crate::language::Language;
use crate::points::Points;
use crate::rubric::document::{At, Checked, Document, Flaw};
use crate::rubric::model::target::TargetId;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Loader {
    /// The rubric's folder as the user named it, for messages.
    folder: PathBuf,
    absolute_folder: PathBuf,
    pub languages: Vec<Arc<Language>>,
    /// Whether cases may lack their expected results.
    pub blessing: bool,
    /// The hash of each file read so far.
    hashes: Vec<String>,
    targets: usize,
}

impl Loader {
    /// For the rubric at `path`, which is `absolute` in full.
    pub fn new(path: &Path, absolute: &Path, blessing: bool) -> Self {
        Self {
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            absolute_folder: absolute.parent().map(Path::to_owned).unwrap_or_default(),
            languages: Vec::new(),
            blessing,
            hashes: Vec::new(),
            targets: 0,
        }
    }

    pub fn next_target_id(&mut self) -> TargetId {
        self.targets += 1;
        TargetId::new(self.targets)
    }

    /// One hash for all that has been read, in the order of reading.
    pub fn hash(&self) -> String {
        files::hash_parts(&self.hashes)
    }

    pub fn read_if_present(&mut self, path: &Path) -> Result<Option<Document>, Flaw> {
        if path.exists() { self.read(path).map(Some) } else { Ok(None) }
    }

    /// A path of the rubric, as the user would name it from the working folder.
    pub fn named(&self, path: &str) -> PathBuf {
        self.folder.join(path.replace('\\', "/"))
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.absolute_folder.join(path.replace('\\', "/"))
    }

    /// Makes text part of the rubric's hash.
    pub fn record(&mut self, text: &str) {
        self.hashes.push(files::hash(text));
    }

    /// Reads a file whose final newline means nothing, as part of the rubric's hash.
    pub fn read(&mut self, path: &Path) -> Result<Document, Flaw> {
        let document = Document::read(path)?;
        self.record(document.text.trim_end());
        Ok(document)
    }
}

pub fn points(written: &At<f64>) -> Checked<Points> {
    written.blame(Points::try_from(**written))
}

pub fn check_sum<'a>(
    whole: &At<f64>,
    what: &str,
    parts: impl Iterator<Item = (&'a String, Points)> + Clone,
) -> Checked<()> {
    let sum: Points = parts.clone().map(|(_, points)| points).sum();
    if sum == points(whole)? {
        return Ok(());
    }
    let parts: Vec<_> = parts.map(|(id, points)| format!("{id} {points}")).collect();
    Err(whole
        .mistake(format!("the {what} add up to {sum}, not {}", **whole))
        .help(format!("change this or one of them: {}", parts.join(", "))))
}

/// Ids name files and columns, and are typed in commands.
pub fn check_id(id: &At<String>) -> Checked<()> {
    let plain = |c: char| c.is_alphanumeric() || "-_.?!".contains(c);
    if id.starts_with(char::is_alphanumeric) && id.chars().all(plain) {
        return Ok(());
    }
    Err(id
        .mistake(format!("`{}` cannot be an id", **id))
        .help("begin with a letter or digit, and join words with - or _"))
}
