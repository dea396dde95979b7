//! The code that was found for a target.

use super::candidate::Candidate;
use crate::language::{Language, MOST_FILES, Product, Source, SourceLimit, past_limit};
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::{Flag, Location};
use crate::sandbox::InputFile;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Located {
    pub language: Arc<Language>,
    /// The target's file, then those it needs.
    pub sources: Vec<Arc<Source>>,
    /// Those that each product is built from. A provided program stands first among its own.
    pub(super) by_product: BTreeMap<Product, Vec<Arc<Source>>>,
    /// Its scenarios, sorted by which of those files they need.
    pub script_files: Vec<ScriptFiles>,
    pub libraries: Vec<InputFile>,
    pub provided_data: Vec<InputFile>,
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
            if let Some(limit) = file.unread {
                return Err(past_limit(file.source.file_name(), limit));
            }
        }
        Ok(Self {
            language: Arc::clone(&first.language),
            sources: files.iter().map(|file| Arc::clone(&file.source)).collect(),
            by_product: BTreeMap::new(),
            libraries: Vec::new(),
            provided_data: Vec::new(),
            script_files: Vec::new(),
            definition: None,
            flags: Vec::new(),
            unparsed: (files.iter())
                .find_map(|file| Some(format!("{} {}", file.shown(), file.outline.unparsed?))),
            repairs: files.iter().copied().filter_map(decoding_repair).collect(),
        })
    }

    pub fn sources_for(&self, product: Product) -> &[Arc<Source>] {
        self.by_product.get(&product).unwrap_or(&self.sources)
    }

    /// The first line of the first file that is the student's.
    pub(super) fn top(&self) -> Option<Location> {
        let own = self.sources.iter().find(|source| !source.is_provided)?;
        Some(Location::new(&own.path, 1))
    }

    /// Adds what was found for another of the same target's products.
    pub(super) fn merged_with(mut self, mut other: Self) -> Self {
        if other.language.name == self.language.name {
            for product in [Product::Calls, Product::Program] {
                self.by_product.entry(product).or_insert_with(|| self.sources.clone());
            }
            self.by_product.append(&mut other.by_product);
            self.script_files.append(&mut other.script_files);
            add_new(&mut self.sources, other.sources);
            add_new(&mut self.flags, other.flags);
            add_new(&mut self.repairs, other.repairs);
        }
        self
    }

    pub(super) fn every_source_mut(&mut self) -> impl Iterator<Item = &mut Arc<Source>> {
        let parts = self.script_files.iter_mut().map(|part| &mut part.sources);
        self.by_product.values_mut().chain(parts).chain([&mut self.sources]).flatten()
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
