//! What `grade` keeps of a download in `DIR/lms/`, so that `export` can answer in kind.

use crate::error::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const FILE: &str = "download.json";
const SHEET: &str = "grades.csv";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Folder,
    Git,
    Sakai,
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Self::Folder => "a plain folder",
            Self::Git => "git",
            Self::Sakai => "Sakai",
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Gradescope => "Gradescope",
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub format: u32,
    pub layout: Layout,
    /// Whether the LMS's own sheet lies beside this file.
    pub has_sheet: bool,
    /// Sakai's folder for each id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub folders: BTreeMap<String, String>,
    /// Sakai's name for the folder of feedback files, where it was translated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_folder: Option<String>,
}

/// A file to save in `DIR/lms/`.
#[derive(Debug)]
pub struct KeptFile {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

impl Origin {
    /// The files to save under `DIR/lms/`.
    pub(super) fn keep(self, sheet: Option<Vec<u8>>) -> Result<Vec<KeptFile>> {
        let origin = Self { format: FORMAT, has_sheet: sheet.is_some(), ..self };
        let json =
            serde_json::to_string_pretty(&origin).or_fault("cannot describe the download")?;
        let sheet = sheet.map(|bytes| KeptFile { name: SHEET, bytes });
        Ok([KeptFile { name: FILE, bytes: (json + "\n").into_bytes() }]
            .into_iter()
            .chain(sheet)
            .collect())
    }

    /// What was kept in the output folder `dir`, which may be nothing.
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join("lms").join(FILE);
        let cannot = || format!("cannot read {}", path.display());
        let json = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            bytes => crate::text::decode(&bytes.or_usage(cannot())?).text,
        };
        let json: serde_json::Value = serde_json::from_str(&json).or_usage(cannot())?;
        if json["format"].as_u64().is_some_and(|format| format > u64::from(FORMAT)) {
            return Err(Error::usage(format!("{}: a later fairmark wrote it", cannot())));
        }
        serde_json::from_value(json).or_usage(cannot())
    }

    pub fn sheet(&self, dir: &Path) -> Option<PathBuf> {
        self.has_sheet.then(|| dir.join("lms").join(SHEET))
    }
}
