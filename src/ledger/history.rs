//! `history.json`: how a folder's results came about, which the next run must not undo unawares.
//!
//! It is kept out of `results.json`, so that the same class gives the same bytes there.

use super::stored;
use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const FILE: &str = "history.json";
const FORMAT: u32 = 1;
/// The name of the roster's copy, beside what is kept of the download.
pub const KEPT_ROSTER: &str = "roster.csv";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderHistory {
    format: u32,
    pub roster: RosterUse,
    /// Where the class and each addition to it were read from.
    pub class_paths: BTreeSet<String>,
    /// Where the rubric lay, for the desk to run mended copies by.
    pub rubric_path: Option<String>,
    /// The ids that `--add` has graded since the whole class was.
    pub added: BTreeSet<String>,
    /// A hash of each mark that `merge` has brought in.
    pub(super) merged_marks: BTreeSet<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterUse {
    /// The folder has no history.
    #[default]
    Unknown,
    Unused,
    /// `path` is from the rubric's folder, and `None` for a roster that came through a pipe.
    Used {
        path: Option<String>,
    },
}

impl FolderHistory {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        Ok(stored::read_if_sound(&folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        stored::save(&folder.join(FILE), &Self { format: FORMAT, ..self.clone() })
    }

    pub(super) fn has_roster(&self) -> bool {
        matches!(self.roster, RosterUse::Used { .. })
    }

    /// For a run that replaces every result.
    pub fn start_over(&mut self, roster: RosterUse, class_paths: BTreeSet<String>) {
        self.roster = roster;
        self.class_paths = class_paths;
        self.added.clear();
    }

    pub fn note_rubric_path(&mut self, path: &Path) {
        self.rubric_path = path.canonicalize().ok().map(|path| path.display().to_string());
    }

    pub fn note_class_path(&mut self, path: &Path) {
        self.class_paths.extend(path.canonicalize().map(|path| path.display().to_string()));
    }
}

/// The rubric that a folder was last graded by, if it is still there.
pub fn remembered_rubric(folder: &Path) -> Option<PathBuf> {
    let path = PathBuf::from(FolderHistory::read(folder).ok()?.rubric_path?);
    path.is_file().then_some(path)
}

/// Where the class and each addition to it were read from.
pub fn remembered_class_paths(folder: &Path) -> Vec<PathBuf> {
    let history = FolderHistory::read(folder).unwrap_or_default();
    history.class_paths.into_iter().map(PathBuf::from).collect()
}
