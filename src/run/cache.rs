//! What one submission's code has been seen to do, so that nothing need run twice.
//!
//! Keys are hashes of everything that could change an entry. A file is its checksum on one line,
//! then JSON. One that is damaged or in another format is simply computed again.

use super::Observation;
use crate::error::{Context, Result};
use crate::files;
use crate::language::Obstacle;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    format: u32,
    pub(super) builds: BTreeMap<String, BuildRecord>,
    pub(super) listings: BTreeMap<String, String>,
    pub(super) observations: BTreeMap<String, Arc<Observation>>,
    #[serde(skip)]
    pub(super) has_grown: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BuildRecord {
    pub calls: Option<Obstacle>,
    pub program: Option<Obstacle>,
    pub repairs: Vec<String>,
}

impl Cache {
    pub fn load(path: &Path) -> Self {
        let read = || {
            let text = std::fs::read_to_string(path).ok()?;
            let (checksum, json) = text.split_once('\n')?;
            let cache: Self = serde_json::from_str(json).ok()?;
            (checksum == files::hash(json) && cache.format == FORMAT).then_some(cache)
        };
        read().unwrap_or_default()
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        if !std::mem::take(&mut self.has_grown) {
            return Ok(());
        }
        self.format = FORMAT;
        let json = serde_json::to_string(self).or_fault("cannot encode the cache")?;
        files::save(path, format!("{}\n{json}", files::hash(&json)))
    }
}
