//! From a download and a roster to the list of who is to be graded. The steps are in
//! [`read_class`]; each adds to the same draft entries, and none grades anything.

use super::download::Download;
use super::draft::{DraftEntry, keep_ids_apart};
use super::recognise::{RecognisedDownload, recognise};
use super::record::{KeptFile, RosterFile};
use super::service::Service;
use super::{lateness, roster, teams};
use crate::error::Result;
use crate::intake::{FoundFiles, HandedFile, Work, briefly, every_file};
use crate::results::{Flag, Lateness, Student};
use crate::rubric::Rubric;
use std::path::Path;

/// Who is to be graded. Files are read an entry at a time, so a large class stays small.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of their ids, which are distinct and safe to print.
    pub entries: Vec<ClassEntry>,
    /// Files that belong to nobody.
    pub unassigned: Vec<String>,
    /// What `export` needs of the download.
    pub kept: Vec<KeptFile>,
    /// For whoever runs `grade`: what the class was taken to be, and what looks amiss.
    pub notices: Vec<String>,
    /// Ids in the download that the roster replaced, as it does a team's number with a member's.
    pub replaced_ids: Vec<String>,
}

#[derive(Debug, Default)]
pub struct ClassEntry {
    pub id: String,
    pub student: Student,
    pub late: Option<Lateness>,
    pub flags: Vec<Flag>,
    files: FoundFiles,
}

impl ClassEntry {
    /// Reads the student's files.
    pub fn load(&self) -> Result<Work> {
        self.files.load()
    }

    /// All that was handed in. `work` is what `load` gave.
    pub fn every_file<'a>(&self, work: &'a Work) -> Vec<HandedFile<'a>> {
        every_file(&self.files.nodes, work)
    }

    /// False if nothing was handed in under this id. Even an empty folder makes it true.
    pub fn may_have_work(&self) -> bool {
        !self.files.is_empty()
    }

    /// Stands for the files when `load` refuses them.
    pub fn unread_hash(&self) -> String {
        self.files.unread_hash()
    }
}

/// For whoever runs the command, where a class has any such files.
pub fn unassigned_notice(unassigned: &[String]) -> Option<String> {
    (!unassigned.is_empty())
        .then(|| format!("These belong to no submission: {}", briefly(unassigned)))
}

/// Works out who is in a class, what each handed in and when.
pub fn read_class(path: &Path, rubric: &Rubric, roster: Option<&RosterFile>) -> Result<Class> {
    let RecognisedDownload { service, mut download } = recognise(path, rubric)?;
    let mut replaced_ids = Vec::new();
    if let Some(file) = roster {
        let ids: Vec<_> = download.entries.iter().map(|entry| entry.id.clone()).collect();
        roster::apply(file.parse()?, rubric, service.id_scheme, &mut download)?;
        for (id, entry) in ids.into_iter().zip(&download.entries) {
            if id != entry.id {
                replaced_ids.push(id);
            }
        }
    }
    let record = std::mem::take(&mut download.record);
    let kept = record.into_files(service.key, download.sheet.take())?;
    Ok(Class { replaced_ids, ..complete(download, rubric, service, kept)? })
}

/// The steps after the roster: teams, and then lateness.
pub(super) fn complete(
    mut download: Download,
    rubric: &Rubric,
    service: &Service,
    kept: Vec<KeptFile>,
) -> Result<Class> {
    let mut drafts = download.entries;
    keep_ids_apart(&mut drafts);
    drafts.sort_by(|a, b| a.id.cmp(&b.id));
    teams::share_work(&mut drafts)?;
    download.notices.extend(download.notice_without_statuses.map(str::to_owned));
    download.notices.extend(lateness::untimed_notice(&drafts, rubric));
    let mut entries = Vec::new();
    for mut draft in drafts {
        let late = lateness::assess(&mut draft, rubric, service.name);
        let DraftEntry { id, student, flags, files, .. } = draft;
        entries.push(ClassEntry { id, student, late, flags, files });
    }
    download.unassigned.sort();
    let Download { unassigned, notices, .. } = download;
    Ok(Class { entries, unassigned, kept, notices, replaced_ids: Vec::new() })
}
