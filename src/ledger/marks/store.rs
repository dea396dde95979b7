//! All the records of an output folder. A change is on disk when its call returns.

use super::definition::{ItemDefinition, items_in_force};
use super::mark::Mark;
use super::record::{MarkRecord, RecordKey};
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::files;
use crate::ledger::stored;
use crate::results::MarkingItem;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "marks";

/// A file may have been renamed or moved by hand, so what it marks is read from inside it.
#[derive(PartialEq)]
struct MarkFile {
    path: PathBuf,
    record: MarkRecord,
}

type MarkFiles = BTreeMap<RecordKey, MarkFile>;

#[derive(PartialEq)]
pub struct MarkStore {
    output: PathBuf,
    files: MarkFiles,
}

impl MarkStore {
    /// Any file that cannot be read is an error: passing over it would change a mark.
    pub fn read(output: &Path) -> Result<Self> {
        let files = read_files(stored::files_under(&output.join(FOLDER))?)?;
        Ok(Self { output: output.to_owned(), files })
    }

    /// Reads one student's files again or, for `None`, the definitions. Says if they had changed.
    pub fn read_again(&mut self, student: Option<&str>) -> Result<bool> {
        let folder = self.output.join(FOLDER).join(RecordKey::first_of(student).folder());
        let mut paths = BTreeSet::from_iter(stored::files_under(&folder)?);
        paths.extend(self.files_of(student).map(|(_, file)| file.path.clone()));
        let mut now = read_files(paths)?;
        now.retain(|key, _| key.student() == student);
        if self.files_of(student).eq(&now) {
            return Ok(false);
        }
        let known: Vec<_> = self.files_of(student).map(|(key, _)| key.clone()).collect();
        for key in known {
            self.files.remove(&key);
        }
        self.files.extend(now);
        Ok(true)
    }

    pub fn output_folder(&self) -> &Path {
        &self.output
    }

    pub fn records(&self) -> impl Iterator<Item = &MarkRecord> {
        self.files.values().map(|file| &file.record)
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.records().filter_map(on_work)
    }

    pub fn get(&self, key: &RecordKey) -> Option<&MarkRecord> {
        self.files.get(key).map(|file| &file.record)
    }

    /// Those filed under any of these ids, on one problem or, for `None`, the whole submission.
    pub fn on(&self, students: &[String], problem: Option<&str>) -> Vec<&Mark> {
        let files = students.iter().flat_map(|student| self.files_of(Some(student)));
        let marks = files.filter_map(|(_, file)| on_work(&file.record));
        marks.filter(|mark| mark.problem.as_deref() == problem).collect()
    }

    pub fn definitions(&self) -> impl Iterator<Item = &ItemDefinition> {
        self.files_of(None).filter_map(|(_, file)| match &file.record {
            MarkRecord::Definition(definition) => Some(definition),
            MarkRecord::OnWork(_) => None,
        })
    }

    /// A problem's items as they are now. `listed` are the rubric's.
    pub fn items(&self, problem: &str, listed: &[MarkingItem]) -> Vec<MarkingItem> {
        items_in_force(problem, listed, self.definitions())
    }

    pub fn save(&mut self, record: MarkRecord) -> Result<()> {
        let key = record.key();
        let path = match self.files.get(&key) {
            Some(file) => file.path.clone(),
            None => self.new_path(&key)?,
        };
        files::save_durably_through(&self.output, &path, record.to_toml()?)?;
        self.files.insert(key, MarkFile { path, record });
        Ok(())
    }

    /// Does nothing if there is no such record.
    pub fn remove(&mut self, key: &RecordKey) -> Result<()> {
        if let Some(file) = self.files.get(key) {
            files::remove_durably(&file.path)?;
            self.files.remove(key);
        }
        Ok(())
    }

    /// Lets `look` see the store as it would be with `record` saved.
    pub fn pretending(&mut self, record: MarkRecord, look: impl FnOnce(&Self)) {
        let key = record.key();
        let real = self.files.insert(key.clone(), MarkFile { path: PathBuf::new(), record });
        look(self);
        match real {
            Some(real) => self.files.insert(key, real),
            None => self.files.remove(&key),
        };
    }

    fn files_of(&self, student: Option<&str>) -> impl Iterator<Item = (&RecordKey, &MarkFile)> {
        let onwards = self.files.range(RecordKey::first_of(student)..);
        onwards.take_while(move |(key, _)| key.student() == student)
    }

    fn new_path(&self, key: &RecordKey) -> Result<PathBuf> {
        let path = self.output.join(FOLDER).join(key.folder()).join(key.file_name());
        if path.exists() {
            return Err(Error::usage(format_args!(
                "{} holds a mark for other work than its name says. Rename it first",
                path.display()
            )));
        }
        Ok(path)
    }
}

/// Under the folder's lock, any draft is one that a killed command left.
pub fn sweep_drafts(output: &Path) -> Result<()> {
    stored::sweep_drafts_under(&output.join(FOLDER));
    stored::sweep(output, |_| false)
}

fn on_work(record: &MarkRecord) -> Option<&Mark> {
    if let MarkRecord::OnWork(mark) = record { Some(mark) } else { None }
}

fn read_files(paths: impl IntoIterator<Item = PathBuf>) -> Result<MarkFiles> {
    let mut found = MarkFiles::new();
    for path in paths {
        if FileName::new(&files::last_part(&path)).extension() != "toml" {
            continue;
        }
        let bytes = match fs::read(&path) {
            // Another marker has just removed it.
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            read => read.or_usage(format_args!("cannot read {}", path.display()))?,
        };
        let record = MarkRecord::from_file(&path, &bytes)?;
        if let Some(other) = found.get(&record.key()) {
            return Err(Error::usage(format_args!(
                "{} and {} mark the same work. Delete the one that should not count",
                other.path.display(),
                path.display()
            )));
        }
        found.insert(record.key(), MarkFile { path, record });
    }
    Ok(found)
}
