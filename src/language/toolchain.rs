//! What an installed language does: turn chosen files into something that can be started.

use super::{Plan, Source};
use crate::error::Result;
use crate::limits::Limits;
use crate::results::Location;
use crate::sandbox::Launch;
use serde::{Deserialize, Serialize};
use std::path::Path;

pub trait Toolchain: Send + Sync {
    /// Shown by `doctor` and in `run.json`. Cached results are keyed by it.
    fn version(&self) -> String;

    /// Builds one submission's plans, giving a unit for each in order. One plan's trouble must
    /// not reach another. An `Err` is the grader's fault, never the student's.
    fn build(&self, build: &Build) -> Result<Vec<Unit>>;

    /// The text that the student's editor shows, where that differs from the file's.
    fn listing(&self, source: &Source) -> Result<String> {
        Ok(source.text.clone())
    }
}

pub struct Build<'a> {
    pub plans: &'a [&'a Plan],
    /// Empty, private to this submission, and kept until its last case has run. Its path is the
    /// same inside the sandbox, and must appear in no message.
    pub folder: &'a Path,
    /// The rubric's limits; see [`Limits::for_building`].
    pub limits: &'a Limits,
}

/// One plan, built. An entry that the plan did not ask for may be any obstacle.
#[derive(Debug, Clone)]
pub struct Unit {
    pub calls: Result<Entry, Obstacle>,
    pub program: Result<Entry, Obstacle>,
    /// Harmless differences that were mended on the copy.
    pub repairs: Vec<String>,
}

impl Unit {
    pub fn blocked(obstacle: Obstacle) -> Self {
        Self { calls: Err(obstacle.clone()), program: Err(obstacle), repairs: Vec::new() }
    }
}

#[derive(Debug, Clone)]
pub enum Entry {
    /// A driver that speaks the protocol. Entries with equal launches share one process.
    /// `target` is sent with each request and means whatever the driver likes.
    Driver { launch: Launch, target: serde_json::Value },
    /// A program started once for each case. `prompts_visible` says that what it prints is
    /// written out before it waits for input.
    Process { launch: Launch, prompts_visible: bool },
}

/// Why the student's code cannot be run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    /// In words that a first-year student can act on, with their own file names.
    pub message: String,
    #[serde(default)]
    pub at: Vec<Location>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ObstacleKind {
    DoesNotCompile,
    NotFound,
    /// Misnamed, not static or of another type. It scores nothing and is flagged.
    NearMiss,
    /// There is no program to run.
    NoMain,
    /// The grader or a helper cannot tell. The problem gets no score and is flagged.
    Undecided,
}

impl Obstacle {
    pub fn new(kind: ObstacleKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), at: Vec::new() }
    }
}
