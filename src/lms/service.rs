//! What a service must supply. Its reader is handed a folder and its writer a parsed sheet, so
//! neither opens a path, and shared code never asks which service it is dealing with.

use super::class_folder::ClassFolder;
use super::download::Download;
use super::gradebook::{ExportInput, MarksFile};
use super::matching::IdScheme;
use super::sheet::Sheet;
use crate::error::Result;

pub struct Service {
    /// Stored in `download.json`, so it never changes.
    pub key: &'static str,
    /// As in "Canvas marks it late".
    pub name: &'static str,
    /// As in "Read as a Canvas download".
    pub download_name: &'static str,
    pub id_scheme: IdScheme,
    /// Gives `None` for a folder that is not this service's download. An error means that it is,
    /// and is damaged.
    pub read: fn(&ClassFolder) -> Result<Option<Download>>,
    /// Empty if it has no format of its own. `--to csv` can fill in any service's sheet.
    pub writers: &'static [MarksWriter],
}

pub struct MarksWriter {
    /// The value of `export --to`.
    pub name: &'static str,
    pub help: &'static str,
    /// Where it comes in `--help`, from 0.
    pub help_order: u8,
    pub write: WriteMarks,
}

/// `gradebook` is the sheet that the user gave, or else the one kept from this service's download.
pub type WriteMarks =
    fn(&ExportInput, gradebook: Option<Sheet>, notices: &mut Vec<String>) -> Result<MarksFile>;
