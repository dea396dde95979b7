//! What `grade` keeps of a download in `DIR/lms/`, so that `export` can answer in kind without it.
//! This is a stored format: a field may be added but never renamed.

use super::sheet::{Sheet, read_as_text};
use crate::error::{Context, Error, Result};
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const FOLDER: &str = "lms";
const RECORD_FILE: &str = "download.json";
const SHEET_FILE: &str = "grades.csv";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DownloadRecord {
    format: u32,
    /// The key of the service that the class came from.
    #[serde(rename = "layout")]
    pub service: Option<String>,
    /// Whether the LMS's own sheet lies beside this file.
    has_sheet: bool,
    /// What each id's folder or file is called in the download, for a service that takes feedback
    /// back under that name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub folders: BTreeMap<String, String>,
    /// The name of the folder for feedback within each, which a server may have translated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_folder: Option<String>,
}

/// A file to save in `DIR/lms/`.
#[derive(Debug)]
pub struct KeptFile {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// A roster, read once, so that what is applied and what is kept are the same.
pub struct RosterFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl RosterFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: read_as_text(path)? })
    }

    pub(super) fn parse(&self) -> Result<Sheet> {
        Sheet::parse(&self.path.display().to_string(), self.bytes.clone(), &[])
    }
}

impl DownloadRecord {
    pub fn into_files(
        mut self,
        service_key: &str,
        sheet: Option<Vec<u8>>,
    ) -> Result<Vec<KeptFile>> {
        self.format = FORMAT;
        self.service = Some(service_key.to_owned());
        self.has_sheet = sheet.is_some();
        let json = serde_json::to_string_pretty(&self).or_fault("cannot describe the download")?;
        let mut files = vec![KeptFile { name: RECORD_FILE, bytes: (json + "\n").into_bytes() }];
        if let Some(bytes) = sheet {
            files.push(KeptFile { name: SHEET_FILE, bytes });
        }
        Ok(files)
    }

    /// What was kept in the output folder `dir`, which may be nothing.
    pub fn read(dir: &Path) -> Result<Self> {
        let path = Self::path(dir);
        let cannot = format!("cannot read {}", path.display());
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            outcome => outcome.or_usage(&cannot)?,
        };
        // The format is looked at first, since a later one may not fit this struct.
        let json: serde_json::Value =
            serde_json::from_str(&text::decode(&bytes).text).or_usage(&cannot)?;
        if json["format"].as_u64().is_some_and(|format| format > u64::from(FORMAT)) {
            return Err(Error::usage(format!("{cannot}: a later fairmark wrote it")));
        }
        serde_json::from_value(json).or_usage(&cannot)
    }

    pub fn path(dir: &Path) -> PathBuf {
        dir.join(FOLDER).join(RECORD_FILE)
    }

    pub fn kept_sheet(&self, dir: &Path) -> Option<PathBuf> {
        if self.has_sheet { Some(dir.join(FOLDER).join(SHEET_FILE)) } else { None }
    }

    pub fn read_kept_sheet(&self, dir: &Path) -> Result<Option<Sheet>> {
        self.kept_sheet(dir).map(|path| Sheet::read(&path, &[])).transpose()
    }
}
