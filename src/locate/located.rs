//! The code that was found for a target.

use super::candidate::Candidate;
use crate::language::{Language, MOST_FILES, Source, SourceLimit, past_limit};
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::{Flag, Location};
use std::sync::Arc;

pub struct Located {
    pub language: Arc<Language>,
    /// The target's file, then those it needs.
    pub sources: Vec<Arc<Source>>,
    /// How many of the first of those its calls and its program are built from.
    pub run_directly: usize,
    /// All that its scenarios need.
    pub script_sources: Vec<Arc<Source>>,
    /// Its scenarios, sorted by which of those files they need.
    pub script_files: Vec<ScriptFiles>,
    /// Where the function is defined.
    pub definition: Option<Location>,
    pub flags: Vec<Flag>,
    /// Says which of its files is past a limit on parsing, if one is.
    pub unparsed: Option<String>,
    pub repairs: Vec<String>,
}

/// Scenarios that need the same files.
#[derive(Clone)]
pub struct ScriptFiles {
    /// Positions among the target's scripts.
    pub scripts: Vec<usize>,
    pub sources: Vec<Arc<Source>>,
}

impl Located {
    pub(super) fn from_files<'a>(
        files: impl Iterator<Item = &'a Candidate>,
    ) -> Result<Self, Obstacle> {
        let files: Vec<&Candidate> = files.collect();
        let Some(first) = files.first() else { return Err(not_found(&[], None)) };
        if files.len() > MOST_FILES {
            return Err(past_limit(first.source.file_name(), SourceLimit::Files));
        }
        for file in &files {
            if let Some(unread) = &file.unread {
                return Err(past_limit(file.source.file_name(), unread.limit));
            }
        }
        Ok(Self {
            language: Arc::clone(&first.language),
            sources: files.iter().map(|file| Arc::clone(&file.source)).collect(),
            run_directly: files.len(),
            script_sources: Vec::new(),
            script_files: Vec::new(),
            definition: None,
            flags: Vec::new(),
            unparsed: (files.iter())
                .find_map(|file| Some(format!("{} {}", file.shown(), file.outline.unparsed?))),
            repairs: files.iter().copied().filter_map(decoding_repair).collect(),
        })
    }

    /// Adds what was found for the same target's scenarios.
    pub(super) fn with_scenarios(mut self, found: Self) -> Self {
        if found.language.name != self.language.name {
            return self;
        }
        add_new(&mut self.sources, found.sources);
        add_new(&mut self.flags, found.flags);
        add_new(&mut self.repairs, found.repairs);
        Self { script_sources: found.script_sources, script_files: found.script_files, ..self }
    }
}

pub(super) fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn decoding_repair(file: &Candidate) -> Option<String> {
    if file.saved_with.is_empty() {
        return None;
    }
    Some(format!("{}: converted ({})", file.shown(), file.saved_with.join(", ")))
}

pub(super) fn not_found(modules: &[String], function: Option<&str>) -> Obstacle {
    let message = match (modules.first(), function) {
        (Some(module), Some(function)) => {
            format!("No file declares {module} or its function {function}.")
        }
        (Some(module), None) => format!("No file declares {module}."),
        (None, Some(function)) => format!("No file defines {function}."),
        (None, None) => "No source file was found.".to_owned(),
    };
    Obstacle::new(ObstacleKind::NotFound, message)
}
