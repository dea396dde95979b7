//! What one submission's code has been seen to do, so that nothing need run twice.
//!
//! Keys are hashes of everything that could change an entry. A file is its checksum on one line,
//! then JSON. One that is damaged or in another format is simply computed again.

use crate::error::{Context, Result};
use crate::files;
use crate::observation::{Observation, Obstacle};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    format: u32,
    builds: BTreeMap<String, BuildRecord>,
    listings: BTreeMap<String, String>,
    observations: BTreeMap<String, Arc<Observation>>,
    #[serde(skip)]
    has_grown: bool,
}

/// What came of a plan. What was built is not kept, only whether that worked.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BuildRecord {
    pub obstacle: Option<Obstacle>,
    pub repairs: Vec<String>,
}

impl Cache {
    pub fn load(path: &Path) -> Self {
        Self::read(path).unwrap_or_default()
    }

    fn read(path: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(path).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        if checksum != files::hash(json) {
            return None;
        }
        serde_json::from_str::<Self>(json).ok().filter(|cache| cache.format == FORMAT)
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        if !self.has_grown {
            return Ok(());
        }
        self.has_grown = false;
        self.format = FORMAT;
        let json = serde_json::to_string(self).or_fault("cannot encode the cache")?;
        files::save(path, format!("{}\n{json}", files::hash(&json)))
    }

    pub(super) fn build(&self, key: &str) -> Option<&BuildRecord> {
        self.builds.get(key)
    }

    pub(super) fn add_build(&mut self, key: String, record: BuildRecord) {
        self.builds.insert(key, record);
        self.has_grown = true;
    }

    pub(super) fn listing(&self, key: &str) -> Option<&String> {
        self.listings.get(key)
    }

    pub(super) fn add_listing(&mut self, key: String, text: String) {
        self.listings.insert(key, text);
        self.has_grown = true;
    }

    pub(super) fn observation(&self, key: &str) -> Option<Arc<Observation>> {
        self.observations.get(key).cloned()
    }

    pub(super) fn add_observation(&mut self, key: String, observation: Arc<Observation>) {
        self.observations.insert(key, observation);
        self.has_grown = true;
    }
}
