//! What an installed language does: turn plans into something that can be started.
//!
//! A toolchain only describes how to start the result. `run` starts it, so limits, the cache and
//! the reading of crashes are the same for every language.

use super::inspection::{CompilerWarning, WatchedRun};
use super::plan::Plan;
use super::source::Source;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::observation::Obstacle;
use crate::sandbox::Launch;
use std::path::Path;

pub trait Toolchain: Send + Sync {
    /// Shown by `doctor` and in `run.json`. Cached results are keyed by it.
    fn version(&self) -> String;

    /// Builds one submission's plans, with a result for each in order. One plan's trouble must not
    /// reach another. An `Err` is the grader's fault, never the student's.
    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>>;

    /// As [`Self::build`], for a compiler whose warnings are worth passing on.
    fn build_with_warnings(&self, request: &BuildRequest) -> Result<Vec<WarnedBuild>> {
        Ok(WarnedBuild::silent(self.build(request)?))
    }

    /// What the `note` of a run under the sanitizers says. `None` if it is not whole.
    fn read_watched(&self, _note: &str) -> Option<WatchedRun> {
        None
    }

    /// A program that does nothing, with which a failure is told from the toolchain's own. One whose
    /// programs all run under a driver needs none.
    fn idle_program(&self) -> Option<&str> {
        None
    }

    /// The text that the student's editor shows, where that differs from the file's.
    fn listing(&self, source: &Source) -> Result<String> {
        Ok(super::notebook::as_written(source))
    }
}

pub struct BuildRequest<'a> {
    /// Those for one target stand together, with its calls before its program.
    pub plans: &'a [&'a Plan],
    /// Empty, private to this submission, and kept until its last case has run. Its path is the
    /// same inside the sandbox, and must appear in no message.
    pub folder: &'a Path,
    /// The rubric's limits; see [`Limits::for_building`].
    pub limits: &'a Limits,
}

impl<'a> BuildRequest<'a> {
    /// The plans in order, in runs that differ only in their product. No run is empty.
    pub fn plans_by_code(&self) -> impl Iterator<Item = &'a [&'a Plan]> + use<'a> {
        self.plans.chunk_by(|a, b| a.has_same_code(b))
    }
}

/// What came of one plan.
#[derive(Debug, Clone)]
pub struct Built {
    pub entry: Result<Entry, Obstacle>,
    /// Harmless differences that were mended on the copy.
    pub repairs: Vec<String>,
}

impl Built {
    /// Keeps the student's trouble as data, and passes the grader's on.
    pub fn new(entry: BuildResult<Entry>, repairs: Vec<String>) -> Result<Self> {
        match entry {
            Ok(entry) => Ok(Self { entry: Ok(entry), repairs }),
            Err(BuildError::Student(obstacle)) => Ok(Self { entry: Err(obstacle), repairs }),
            Err(BuildError::Grader(error)) => Err(error),
        }
    }
}

pub struct WarnedBuild {
    pub built: Built,
    pub warnings: Vec<CompilerWarning>,
}

impl WarnedBuild {
    pub fn silent(all: Vec<Built>) -> Vec<Self> {
        Self::paired(all, Vec::new())
    }

    /// Those that `warnings` does not reach have none.
    pub fn paired(all: Vec<Built>, warnings: Vec<Vec<CompilerWarning>>) -> Vec<Self> {
        let paired = all.into_iter().zip(warnings.into_iter().chain(std::iter::repeat(Vec::new())));
        paired.map(|(built, warnings)| Self { built, warnings }).collect()
    }
}

/// How to start what was built.
#[derive(Debug, Clone)]
pub enum Entry {
    /// A driver that speaks the protocol. Entries with equal launches share one process.
    /// `target` is sent with each request and means whatever the driver likes.
    Driver { launch: Launch, target: serde_json::Value },
    /// A program started once for each case. `prompts_visible` says that what it prints is
    /// written out before it waits for input.
    Process { launch: Launch, prompts_visible: bool },
    /// For a plan of scenarios: how to start each script, or why it does not compile. A language
    /// whose driver reads scripts for itself gives one `Driver` for them all instead.
    PerScript(Vec<Result<Entry, Obstacle>>),
}

impl Entry {
    pub fn launches(&self) -> Vec<&Launch> {
        match self {
            Self::Driver { launch, .. } | Self::Process { launch, .. } => vec![launch],
            Self::PerScript(each) => each.iter().flatten().flat_map(Self::launches).collect(),
        }
    }
}

/// Why a step of a build failed. `?` turns an [`Obstacle`] or an [`Error`] into one.
#[derive(Debug, Clone)]
pub enum BuildError {
    Student(Obstacle),
    Grader(Error),
}

pub type BuildResult<T> = Result<T, BuildError>;

impl From<Obstacle> for BuildError {
    fn from(obstacle: Obstacle) -> Self {
        Self::Student(obstacle)
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Grader(error)
    }
}
