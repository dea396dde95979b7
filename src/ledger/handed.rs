//! Every file that a student handed in, kept so that the desk can show and mend it without the class.
//!
//! Each submission is a zip whose members are numbered, so no student's file name reaches the disk.

use super::stored;
use crate::error::{Context, Result};
use crate::files;
use crate::intake::{HandedFile, KEPT_BYTES};
use crate::results::{Results, SubmissionResult};
use crate::safe_name;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub const FOLDER: &str = "handed";
const FORMAT: u32 = 1;
const LIST: &str = "list.json";

#[derive(Serialize, Deserialize)]
struct HandedList {
    format: u32,
    work_sha256: String,
    files: Vec<ListedFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: String,
    /// `None` for one that was too large to keep, or could not be read.
    pub size: Option<usize>,
    /// Whether grading had it. The others are such as large videos and compiled files.
    pub is_graded: bool,
}

pub struct HandedWork {
    pub files: Vec<ListedFile>,
    archive: ZipArchive<BufReader<File>>,
}

fn path(folder: &Path, id: &str) -> PathBuf {
    folder.join(FOLDER).join(file_name(id))
}

fn file_name(id: &str) -> String {
    format!("{}.zip", safe_name::stem(id))
}

pub fn save(folder: &Path, id: &str, work_sha256: &str, handed: &[HandedFile]) -> Result<()> {
    if handed.is_empty() {
        return Ok(());
    }
    let listed = handed.iter().map(|file| ListedFile {
        path: file.path.clone(),
        size: file.bytes.as_ref().map(|bytes| bytes.len()),
        is_graded: file.is_graded,
    });
    let list =
        HandedList { format: FORMAT, work_sha256: work_sha256.to_owned(), files: listed.collect() };
    let doing = format!("cannot keep the files of {id}");
    let list = serde_json::to_vec(&list).or_fault(&doing)?;
    files::save(&path(folder, id), zip(&list, handed).or_fault(&doing)?)
}

fn zip(list: &[u8], handed: &[HandedFile]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::default())
        .compression_method(CompressionMethod::Stored);
    zip.start_file(LIST, options)?;
    zip.write_all(list)?;
    for (number, file) in handed.iter().enumerate() {
        if let Some(bytes) = &file.bytes {
            zip.start_file(number.to_string(), options)?;
            zip.write_all(bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

impl HandedWork {
    /// `None` where they were not kept, or are not those of this result. `grade` keeps them again.
    pub fn open(folder: &Path, result: &SubmissionResult) -> Option<Self> {
        let file = File::open(path(folder, result.student.submitter(&result.id))).ok()?;
        let mut archive = ZipArchive::new(BufReader::new(file)).ok()?;
        let list: HandedList = serde_json::from_slice(&member(&mut archive, LIST).ok()?).ok()?;
        let is_current = list.format == FORMAT && list.work_sha256 == result.work_sha256();
        is_current.then_some(Self { files: list.files, archive })
    }

    /// By its place in `files`.
    pub fn read(&mut self, number: usize) -> Result<Vec<u8>> {
        member(&mut self.archive, &number.to_string()).or_usage("cannot read the kept file")
    }
}

fn member(archive: &mut ZipArchive<BufReader<File>>, name: &str) -> ZipResult<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(name)?.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Removes the files of those who have left the class, or no longer have work of their own.
pub fn keep_only(folder: &Path, results: &Results) -> Result<()> {
    let with_work = results.submissions.iter().filter(|result| result.has_own_work());
    let wanted: HashSet<String> = with_work.map(|result| file_name(&result.id)).collect();
    let folder = folder.join(FOLDER);
    stored::sweep(&folder, |name| !wanted.contains(name) && is_ours(&folder.join(name)))
}

fn is_ours(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|archive| archive.index_for_name(LIST).is_some())
}
