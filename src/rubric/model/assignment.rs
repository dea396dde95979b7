//! A rubric after validation: paths are absolute, cases are loaded and limits are inherited.

use super::group::Group;
use super::problem::Problem;
use super::settlements::Settlements;
use crate::files::TextFile;
use crate::language::Language;
use crate::limits::Limits;
use crate::points::Points;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An assignment: its problems, their cases and what each is worth.
#[derive(Debug, Clone)]
pub struct Rubric {
    pub(crate) path: PathBuf,
    /// Covers the rubric and every file that grading reads, but not where they lie or their encoding.
    pub(crate) hash: String,
    pub(crate) title: String,
    pub(crate) total: Points,
    pub(crate) languages: Vec<Arc<Language>>,
    pub(crate) reference: Vec<Solution>,
    pub(crate) starter: Vec<Solution>,
    pub(crate) known: Vec<KnownSubmission>,
    pub(crate) limits: Limits,
    pub(crate) late: Option<LatePolicy>,
    /// How many authors the opening comment must name; fewer is a flag.
    pub(crate) names: Option<usize>,
    pub(crate) settle: Settlements,
    pub(crate) problems: Vec<Problem>,
    /// Its helpers, and the files and folders that it provides.
    pub(crate) supporting_paths: Vec<PathBuf>,
    /// A sentence for each file that seems meant for a case and is not read, or seems unblessed.
    pub(crate) file_warnings: Vec<String>,
}

impl Rubric {
    /// One with no problems, which is enough to read a class by.
    pub(crate) fn of_language(language: Language) -> Self {
        Self {
            path: PathBuf::new(),
            hash: String::new(),
            title: String::new(),
            total: Points::default(),
            languages: vec![Arc::new(language)],
            reference: Vec::new(),
            starter: Vec::new(),
            known: Vec::new(),
            limits: Limits::default(),
            late: None,
            names: None,
            settle: Settlements::default(),
            problems: Vec::new(),
            supporting_paths: Vec::new(),
            file_warnings: Vec::new(),
        }
    }

    /// A path as the rubric would name it, which is the same on every machine.
    pub(crate) fn shown_path(&self, path: &Path) -> String {
        let relative = self.path.parent().and_then(|folder| path.strip_prefix(folder).ok());
        relative.unwrap_or(path).display().to_string().replace('\\', "/")
    }

    /// Where its solutions, starters and cases lie.
    pub(crate) fn named_paths(&self) -> impl Iterator<Item = &Path> {
        let mut paths: Vec<&Path> = Vec::new();
        paths.extend(self.reference.iter().chain(&self.starter).map(|own| own.path.as_path()));
        paths.extend(self.known.iter().map(|known| known.path.as_path()));
        for problem in &self.problems {
            paths.extend(problem.hints().iter().map(|hint| hint.solution.as_path()));
            paths.extend(problem.groups().iter().flat_map(Group::sources));
            paths.extend(problem.groups().iter().flat_map(Group::solutions));
        }
        paths.into_iter()
    }

    /// Whether visible groups have every file of this group's suite.
    pub(crate) fn shows_tests_of(&self, hidden: &Group) -> bool {
        let groups = self.problems.iter().flat_map(Problem::groups).filter(|group| !group.hidden);
        let shown: Vec<_> =
            groups.filter_map(Group::suite).flat_map(|it| &it.code.sources).collect();
        let is_shown = |file: &TextFile| shown.iter().any(|other| other.text == file.text);
        hidden.suite().is_some_and(|suite| suite.code.sources.iter().all(is_shown))
    }

    /// The files and folders that loading it reads.
    pub(crate) fn loaded_paths(&self) -> Vec<&Path> {
        let mut paths = vec![self.path.as_path()];
        paths.extend(self.supporting_paths.iter().map(PathBuf::as_path));
        for group in self.problems.iter().flat_map(Problem::groups) {
            paths.extend(group.sources().chain(group.solutions()));
            paths.extend(group.linked_files.iter().map(PathBuf::as_path));
        }
        paths
    }
}

/// A folder or file of code that the instructor wrote.
#[derive(Debug, Clone)]
pub struct Solution {
    pub language: Option<String>,
    pub path: PathBuf,
}

/// A submission whose score `audit` holds fixed.
#[derive(Debug, Clone)]
pub struct KnownSubmission {
    pub path: PathBuf,
    pub score: Points,
}

#[derive(Debug, Clone)]
pub struct LatePolicy {
    pub due: jiff::Timestamp,
    /// The zone of `due`, and of times in rosters and downloads that name none.
    pub zone: jiff::tz::TimeZone,
    pub grace_minutes: u32,
    /// Charged for each 24 hours begun.
    pub per_day: Penalty,
    /// Work later than this earns nothing.
    pub max_days: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
pub enum Penalty {
    Points(Points),
    /// Percent of the rubric's total.
    Percent(Points),
}
