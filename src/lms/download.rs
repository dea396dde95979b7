//! What a service's reader makes of a download. From here on nothing depends on how it was laid out.

use super::draft::DraftEntry;
use super::record::DownloadRecord;
use crate::intake::FileNode;

#[derive(Debug, Default)]
pub struct Download {
    pub entries: Vec<DraftEntry>,
    /// Files that belong to nobody.
    pub unassigned: Vec<String>,
    /// What the service's writer will need.
    pub record: DownloadRecord,
    /// The LMS's own sheet of grades.
    pub sheet: Option<Vec<u8>>,
    pub notices: Vec<String>,
    /// To be given unless a roster says which work is a draft.
    pub notice_without_statuses: Option<&'static str>,
}

impl Download {
    /// Returns its index.
    pub fn add(&mut self, entry: DraftEntry) -> usize {
        self.entries.push(entry);
        self.entries.len() - 1
    }

    pub fn add_unassigned<'a>(&mut self, nodes: impl IntoIterator<Item = &'a FileNode>) {
        for node in nodes {
            let slash = if node.is_folder() { "/" } else { "" };
            self.unassigned.push(format!("{}{slash}", node.name));
        }
    }
}
