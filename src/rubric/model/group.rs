//! A share of a problem's points, and the cases that earn it.

use super::case::{Case, Step};
use super::suite::{StudentTestsGroup, SuiteGroup};
use super::target::Target;
use crate::points::Points;
use crate::text::SafeText;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Group {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// The problem's target, with the group's own `module`, `function` or `helpers` in place.
    pub target: Target,
    pub scoring: Scoring,
    pub needs: Option<Needs>,
    pub hidden: bool,
    pub comparison: Comparison,
    /// Shown when any of its cases fails.
    pub hint: Option<SafeText>,
    pub kind: GroupKind,
    /// The files that its cases name with `from`, as often as they do. Absolute.
    pub linked_files: Vec<PathBuf>,
}

/// Where a group's cases come from. `groups/` has a file that runs each kind.
#[derive(Debug, Clone)]
pub enum GroupKind {
    /// The cases of a file or a folder.
    Listed { source: PathBuf, cases: Vec<Arc<Case>> },
    /// A file for each of the rubric's languages. A submission meets the cases of its own.
    Scenarios(Vec<ScenarioFile>),
    /// The calls of an earlier group, one for one, made to see what becomes of their arguments.
    Repeated { of_group: usize, cases: Vec<Arc<Case>> },
    /// The tests of a suite.
    Suite(SuiteGroup),
    /// One for each wrong solution that the student's own tests should catch.
    StudentTests(StudentTestsGroup),
    /// Left out of a student's pack, so its points cannot be tested. It still has a `source` if it
    /// is withheld only because a group that it `needs` is.
    Withheld { source: Option<PathBuf> },
}

#[derive(Debug, Clone)]
pub struct ScenarioFile {
    pub language: String,
    pub source: PathBuf,
    pub cases: Vec<Arc<Case>>,
}

impl Group {
    pub fn scenario_files(&self) -> &[ScenarioFile] {
        if let GroupKind::Scenarios(files) = &self.kind { files } else { &[] }
    }

    pub fn suite(&self) -> Option<&SuiteGroup> {
        if let GroupKind::Suite(suite) = &self.kind { Some(suite) } else { None }
    }

    pub fn student_tests(&self) -> Option<&StudentTestsGroup> {
        if let GroupKind::StudentTests(tests) = &self.kind { Some(tests) } else { None }
    }

    pub(crate) fn scenario_file_in(&self, language: &str) -> Option<&ScenarioFile> {
        self.scenario_files().iter().find(|file| file.language == language)
    }

    /// The cases that work in this language meets.
    pub fn cases_in(&self, language: &str) -> &[Arc<Case>] {
        self.scenario_file_in(language).map_or(self.cases(), |file| &file.cases)
    }

    /// The cases that are known before a student's code runs. Of scenarios, the first language's.
    pub fn cases(&self) -> &[Arc<Case>] {
        match &self.kind {
            GroupKind::Listed { cases, .. } | GroupKind::Repeated { cases, .. } => cases,
            GroupKind::Scenarios(files) => files.first().map_or(&[], |file| &file.cases),
            GroupKind::Suite(suite) => suite.cases(),
            GroupKind::StudentTests(_) | GroupKind::Withheld { .. } => &[],
        }
    }

    /// Every step of [`Self::cases`].
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.cases().iter().flat_map(|case| &case.steps)
    }

    /// Of scenarios, those of every language.
    pub fn cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        let lists = match &mut self.kind {
            GroupKind::Listed { cases, .. } | GroupKind::Repeated { cases, .. } => vec![cases],
            GroupKind::Scenarios(files) => files.iter_mut().map(|file| &mut file.cases).collect(),
            GroupKind::Suite(_) | GroupKind::StudentTests(_) | GroupKind::Withheld { .. } => {
                Vec::new()
            }
        };
        lists.into_iter().flatten().map(Arc::make_mut)
    }

    /// The file or folder that `cases` names.
    pub fn source(&self) -> Option<&Path> {
        match &self.kind {
            GroupKind::Listed { source, .. } => Some(source),
            GroupKind::Scenarios(files) => files.first().map(|file| file.source.as_path()),
            GroupKind::Repeated { .. } | GroupKind::Suite(_) | GroupKind::StudentTests(_) => None,
            GroupKind::Withheld { source } => source.as_deref(),
        }
    }

    /// [`Self::source`] and the scenario files of the other languages, or a suite's files and record.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let others = self.scenario_files().iter().skip(1).map(|file| &file.source);
        let tests = self.suite().into_iter().flat_map(|own| own.paths.iter().chain([&own.record]));
        self.source().into_iter().chain(others.chain(tests).map(PathBuf::as_path))
    }

    /// The right and the wrong ones that a student's tests are tried on.
    pub fn solutions(&self) -> impl Iterator<Item = &Path> {
        let tests = self.student_tests().into_iter();
        tests.flat_map(|own| &own.paths).map(PathBuf::as_path)
    }

    /// The position of the group whose calls this one repeats.
    pub fn repeats(&self) -> Option<usize> {
        if let GroupKind::Repeated { of_group, .. } = self.kind { Some(of_group) } else { None }
    }

    pub fn is_withheld(&self) -> bool {
        matches!(self.kind, GroupKind::Withheld { .. })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scoring {
    /// Each case earns an equal share.
    PerCase,
    AllOrNothing,
}

/// The group earns nothing unless this percentage of an earlier group's cases pass.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    pub group: usize,
    pub percent: u32,
}

/// How closely answers must match.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comparison {
    pub output: Compare,
    pub tolerance: Option<Tolerance>,
    /// The instructor said that letter case counts, so it raises no doubt.
    pub insists_on_case: bool,
    /// Likewise for spacing.
    pub insists_on_spacing: bool,
    /// A Kattis package's validator flags, which a checker is given after its other arguments.
    pub checker_flags: Vec<String>,
}

impl Comparison {
    /// Whether an expected text is the answer itself, and not a pattern or one answer of many.
    pub fn has_literal_answers(&self) -> bool {
        !matches!(self.output, Compare::Regex | Compare::Checker(_))
    }
}

/// How a program's output is held against the expected text.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Compare {
    Exact,
    /// Ignores line ends, blanks at the end of a line and empty lines at the end.
    #[default]
    Lines,
    /// As `Lines`, in any letter case.
    IgnoreCase,
    Tokens {
        ignore_case: bool,
    },
    /// The expected text is a pattern for the whole output.
    Regex,
    /// A program and its arguments, run as a Kattis output validator in the rubric's folder.
    Checker(Vec<String>),
}

/// A number passes when it is within either bound.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}
