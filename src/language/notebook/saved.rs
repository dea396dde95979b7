//! Reads nbformat 4. Outputs and attachments are passed over and never held in memory.

use serde::Deserialize;
use serde_json::Value as Json;
use std::fmt::{self, Display};

/// Why a notebook cannot be read. It reads on from the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotebookFault {
    CutShort,
    Damaged { line: usize },
    NoCells,
    OldFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum CellKind {
    #[serde(rename = "code")]
    Code,
    #[serde(other)]
    Prose,
}

#[derive(Deserialize)]
pub struct SavedNotebook {
    cells: Option<Vec<SavedCell>>,
    nbformat: Option<u32>,
    metadata: Option<NotebookSettings>,
}

#[derive(Deserialize)]
struct NotebookSettings {
    #[serde(default)]
    kernelspec: Json,
    #[serde(default)]
    language_info: Json,
}

#[derive(Deserialize)]
struct SavedCell {
    cell_type: CellKind,
    source: Option<CellText>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellText {
    Whole(String),
    Lines(Vec<String>),
}

pub fn read(text: &str) -> Result<SavedNotebook, NotebookFault> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            NotebookFault::CutShort
        } else {
            NotebookFault::Damaged { line: error.line() }
        }
    })
}

impl SavedNotebook {
    /// That of its kernel. An editor with no kernel chosen writes `plaintext`.
    pub fn language(&self) -> Option<&str> {
        let settings = self.metadata.as_ref()?;
        let named = settings.kernelspec["language"].as_str();
        named
            .or(settings.language_info["name"].as_str())
            .filter(|it| !["", "plaintext"].contains(it))
    }

    /// With LF line ends.
    pub fn into_cells(self) -> Result<Vec<(CellKind, String)>, NotebookFault> {
        let is_old = self.nbformat.is_some_and(|format| format < 4);
        let fault = if is_old { NotebookFault::OldFormat } else { NotebookFault::NoCells };
        let cells = self.cells.ok_or(fault)?.into_iter().map(|cell| {
            let text = match cell.source {
                Some(CellText::Whole(text)) => text,
                Some(CellText::Lines(lines)) => lines.concat(),
                None => String::new(),
            };
            (cell.cell_type, text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', " "))
        });
        Ok(cells.collect())
    }
}

impl Display for NotebookFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot be read as a notebook (")?;
        match self {
            Self::CutShort => f.write_str("the file is cut short)"),
            Self::Damaged { line } => {
                write!(f, "line {line} of the file is not a notebook's JSON)")
            }
            Self::NoCells => f.write_str("it has no list of cells)"),
            Self::OldFormat => {
                f.write_str("it is older than nbformat 4; save it again in Jupyter)")
            }
        }
    }
}
