//! People's marks on disk. Each has a file to itself, so git meets a conflict only where two
//! people marked the same problem of the same student.

use super::names;
use super::stored::{self, Versioned};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::points::Points;
use crate::results::FlagKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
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
    /// The rules of the flags that the author saw.
    #[serde(default)]
    pub flags: Vec<FlagKind>,
    /// The files that the author saw.
    pub submission_sha256: String,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.problem.as_deref().unwrap_or("the submission");
        write!(f, "{}'s mark for {} on {subject}", self.author, self.student)
    }
}

/// A student's id, and a problem's unless the whole submission is meant.
type Key = (String, Option<String>);

pub struct Marks {
    folder: PathBuf,
    by_subject: BTreeMap<Key, (PathBuf, Mark)>,
}

impl Marks {
    /// Any file that cannot be read is an error: passing over it would change a mark.
    pub fn read(output: &Path) -> Result<Self> {
        let folder = output.join(FOLDER);
        let mut by_subject = BTreeMap::new();
        for path in stored::files_under(&folder)? {
            if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
                continue;
            }
            let mark = read_mark(&path)?;
            let key = (mark.student.clone(), mark.problem.clone());
            if let Some((other, _)) = by_subject.insert(key, (path.clone(), mark)) {
                return Err(Error::usage(format_args!(
                    "{} and {} mark the same work. Delete the one that should not count",
                    other.display(),
                    path.display()
                )));
            }
        }
        Ok(Self { folder, by_subject })
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.by_subject.values().map(|(_, mark)| mark)
    }

    pub fn get(&self, student: &str, problem: Option<&str>) -> Option<&Mark> {
        self.by_subject.get(&key(student, problem)).map(|(_, mark)| mark)
    }

    pub fn save(&mut self, mark: Mark) -> Result<()> {
        let key = key(&mark.student, mark.problem.as_deref());
        let path = match self.by_subject.get(&key) {
            Some((path, _)) => path.clone(),
            None => self.new_path(&mark)?,
        };
        files::save_durably(&path, toml::to_string(&mark).or_fault("cannot write a mark")?)?;
        self.by_subject.insert(key, (path, mark));
        Ok(())
    }

    /// Whether there was such a mark.
    pub fn remove(&mut self, student: &str, problem: Option<&str>) -> Result<bool> {
        let removed = self.by_subject.remove(&key(student, problem));
        removed.map_or(Ok(false), |(path, _)| stored::remove(&path).map(|()| true))
    }

    fn new_path(&self, mark: &Mark) -> Result<PathBuf> {
        let name = mark.problem.as_deref().map_or(WHOLE_SUBMISSION.to_owned(), names::stem);
        let path = self.folder.join(names::stem(&mark.student)).join(format!("{name}.toml"));
        if path.exists() {
            return Err(Error::usage(format_args!(
                "{} holds a mark for other work than its name says. Rename it first",
                path.display()
            )));
        }
        Ok(path)
    }
}

fn key(student: &str, problem: Option<&str>) -> Key {
    (student.to_owned(), problem.map(str::to_owned))
}

fn read_mark(path: &Path) -> Result<Mark> {
    let text = stored::read_text(path)?;
    let refusal = |why: &str| Error::usage(format_args!("{} {why}", path.display()));
    let mark = toml::from_str::<Mark>(&text);
    if !mark.as_ref().is_ok_and(|mark| mark.format == FORMAT) {
        if text.lines().any(|line| line.starts_with("<<<<<<<")) {
            return Err(refusal("has a git conflict: two people marked the same work. Keep one"));
        }
        if let Ok(version) = toml::from_str::<Versioned>(&text) {
            version.refuse_if_later(path, FORMAT)?;
        }
    }
    let mark = mark.or_usage(format_args!("cannot read the mark in {}", path.display()))?;
    if mark.problem.is_none() && mark.points.is_some() {
        return Err(refusal("gives points but names no `problem`"));
    }
    Ok(mark)
}
