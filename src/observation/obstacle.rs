//! Code that cannot be run at all.

use crate::results::Location;
use serde::{Deserialize, Serialize};

/// Why the student's code cannot be run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    /// In words that a first-year student can act on, with their own file names.
    pub message: String,
    #[serde(default)]
    pub at: Vec<Location>,
    /// For a near miss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Box<Remedy>>,
    /// The step of a scenario that does not compile, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// The bare name of a member, class or function that a scenario uses and the code lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
}

/// What a copy of the code needs so that its function can be called.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    Rename {
        found: String,
        wanted: String,
    },
    /// The method must be callable with no object.
    Detach {
        name: String,
    },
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
        Self {
            kind,
            message: message.into(),
            at: Vec::new(),
            remedy: None,
            step: None,
            lacks: None,
        }
    }

    pub fn with_places(self, at: Vec<Location>) -> Self {
        Self { at, ..self }
    }
}
