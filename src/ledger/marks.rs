//! People's marks on disk. Each has a file to itself, so git meets a conflict only where two
//! people marked the same problem of the same student.

use super::names;
use super::stored::{self, FormatField};
use crate::error::{Context, Error, Result};
use crate::file_name::FileName;
use crate::points::Points;
use crate::report::marks::MarkName;
use crate::results::{FlagKind, SubmissionResult};
use crate::{files, text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "marks";
pub const FORMAT: u32 = 1;
/// No problem's file has this name, since no stem starts with an underscore.
const WHOLE_SUBMISSION: &str = "_submission";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub format: u32,
    pub student: String,
    /// `None` answers the flags on the submission as a whole.
    pub problem: Option<String>,
    /// `None` accepts the automatic score.
    pub points: Option<Points>,
    /// What the problem was worth when `points` were given.
    pub max: Option<Points>,
    pub reason: String,
    pub author: String,
    pub date: jiff::Timestamp,
    /// The kinds of the flags that the author saw.
    #[serde(default)]
    pub flags: Vec<FlagKind>,
    /// The files that the author saw.
    pub submission_sha256: String,
}

impl Mark {
    /// Whether it was given on the work that `result` is of.
    pub fn is_on(&self, result: &SubmissionResult) -> bool {
        match &result.refused {
            // Refused work has not always had a hash.
            Some(refused) if self.submission_sha256.is_empty() => !refused.follows_marks,
            _ => self.submission_sha256 == result.work_sha256(),
        }
    }

    pub(super) fn name(&self) -> MarkName {
        MarkName {
            author: self.author.clone(),
            student: self.student.clone(),
            problem: self.problem.clone(),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MarkKey {
    student: String,
    problem: Option<String>,
}

impl MarkKey {
    fn new(student: &str, problem: Option<&str>) -> Self {
        Self { student: student.to_owned(), problem: problem.map(str::to_owned) }
    }
}

/// A file may have been renamed or moved by hand, so what it marks is read from inside it.
struct MarkFile {
    path: PathBuf,
    mark: Mark,
}

/// All the marks of an output folder. A change is on disk when its call returns.
pub struct MarkStore {
    output: PathBuf,
    files: BTreeMap<MarkKey, MarkFile>,
}

impl MarkStore {
    /// Any file that cannot be read is an error: passing over it would change a mark.
    pub(super) fn read(output: &Path) -> Result<Self> {
        let mut files: BTreeMap<MarkKey, MarkFile> = BTreeMap::new();
        for path in stored::files_under(&output.join(FOLDER))? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if FileName::new(&name).extension() != "toml" {
                continue;
            }
            let mark = read_mark(&path)?;
            let key = MarkKey::new(&mark.student, mark.problem.as_deref());
            if let Some(other) = files.get(&key) {
                return Err(Error::usage(format_args!(
                    "{} and {} mark the same work. Delete the one that should not count",
                    other.path.display(),
                    path.display()
                )));
            }
            files.insert(key, MarkFile { path, mark });
        }
        Ok(Self { output: output.to_owned(), files })
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.files.values().map(|file| &file.mark)
    }

    pub fn get(&self, student: &str, problem: Option<&str>) -> Option<&Mark> {
        self.files.get(&MarkKey::new(student, problem)).map(|file| &file.mark)
    }

    pub fn save(&mut self, mark: Mark) -> Result<()> {
        let key = MarkKey::new(&mark.student, mark.problem.as_deref());
        let path = match self.files.get(&key) {
            Some(file) => file.path.clone(),
            None => self.new_path(&mark)?,
        };
        let text = toml::to_string(&mark).or_fault("cannot write a mark")?;
        files::save_durably_through(&self.output, &path, text)?;
        self.files.insert(key, MarkFile { path, mark });
        Ok(())
    }

    /// Does nothing if there is no such mark.
    pub fn remove(&mut self, student: &str, problem: Option<&str>) -> Result<()> {
        match self.files.remove(&MarkKey::new(student, problem)) {
            Some(file) => stored::remove(&file.path),
            None => Ok(()),
        }
    }

    fn new_path(&self, mark: &Mark) -> Result<PathBuf> {
        let name = match &mark.problem {
            Some(problem) => names::stem(problem),
            None => WHOLE_SUBMISSION.to_owned(),
        };
        let folder = self.output.join(FOLDER).join(names::stem(&mark.student));
        let path = folder.join(format!("{name}.toml"));
        if path.exists() {
            return Err(Error::usage(format_args!(
                "{} holds a mark for other work than its name says. Rename it first",
                path.display()
            )));
        }
        Ok(path)
    }
}

fn read_mark(path: &Path) -> Result<Mark> {
    let shown = path.display();
    let bytes = fs::read(path).or_usage(format_args!("cannot read {shown}"))?;
    // People edit marks and git checks them out, so they come in any encoding and line ends.
    let text = text::decode(&bytes).text;
    if let Ok(format) = toml::from_str::<FormatField>(&text) {
        format.refuse_if_later(path, FORMAT)?;
    }
    let mark: Mark = match toml::from_str(&text) {
        Ok(mark) => mark,
        Err(_) if text.lines().any(|line| line.starts_with("<<<<<<<")) => {
            return Err(Error::usage(format_args!(
                "{shown} has a git conflict: two people marked the same work. Keep one"
            )));
        }
        Err(cause) => return Err(cause).or_usage(format_args!("cannot read the mark in {shown}")),
    };
    if mark.problem.is_none() && mark.points.is_some() {
        return Err(Error::usage(format_args!("{shown} gives points but names no `problem`")));
    }
    Ok(mark)
}
