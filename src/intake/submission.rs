//! A class, and one student's files.

use super::handin::Parcel;
use super::origin::KeptFile;
use crate::error::Result;
use crate::results::{Flag, Lateness, Student};

/// One student's files, held in memory so that the originals are never touched.
#[derive(Debug, Clone, Default)]
pub struct Submission {
    /// In the order of their paths, with archives unpacked and clutter left out.
    pub files: Vec<SubmittedFile>,
    /// What was unpacked, renamed or left out.
    pub repairs: Vec<String>,
    pub flags: Vec<Flag>,
}

#[derive(Debug, Clone)]
pub struct SubmittedFile {
    /// Relative, with `/` between its parts and no `..`.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// What was found where a submission should be.
#[derive(Debug, Clone)]
pub enum Work {
    Handed(Submission),
    /// Nothing was handed in.
    Missing,
    /// Corrupt, unsafe or over a limit, for this reason. A person must look.
    Refused(String),
}

/// Who is to be graded. Files are read an entry at a time, so a large class stays small.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of their ids, which are distinct and safe to print.
    pub entries: Vec<ClassEntry>,
    /// Files that belong to nobody.
    pub unassigned: Vec<String>,
    /// What `export` needs of the download, by the name to save it under in `DIR/lms/`.
    pub kept: Vec<KeptFile>,
    /// For whoever runs `grade`: what the class was taken to be, and what looks amiss.
    pub notices: Vec<String>,
}

#[derive(Debug, Default)]
pub struct ClassEntry {
    pub id: String,
    pub student: Student,
    pub late: Option<Lateness>,
    pub flags: Vec<Flag>,
    pub(super) parcel: Parcel,
}

impl ClassEntry {
    /// Reads the student's files.
    pub fn load(&self) -> Result<Work> {
        self.parcel.load()
    }
}
