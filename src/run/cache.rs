//! What one submission's code has been seen to do, so that nothing need run twice.
//!
//! Keys are hashes of everything that could change an entry. A file is a heading with a checksum,
//! a line of JSON for the builds, listings and linters' reports, and a line for each observation. One
//! that is damaged or in another format is simply computed again, as is an observation that found
//! no room.

use crate::error::{Context, Result};
use crate::files;
use crate::language::LintReport;
use crate::observation::{Observation, Obstacle};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, read_to_string};
use std::path::Path;

/// It names the format, so that a file in another need not be read.
const HEADING: &str = "fairmark cache 3 ";
/// Bytes for short observations, and as many again for long ones, which so cannot crowd them out.
const ROOM: usize = 16 << 20;
const SHORT: usize = 4 << 10;

/// Observations are kept as JSON, which is many times smaller than the values that it spells.
#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    builds: BTreeMap<String, BuildRecord>,
    listings: BTreeMap<String, String>,
    #[serde(default)]
    lint_reports: BTreeMap<String, LintReport>,
    /// Those that this run has made or used.
    #[serde(skip)]
    observations: BTreeMap<String, String>,
    /// The rest, which go when room is short.
    #[serde(skip)]
    unused: BTreeMap<String, String>,
    #[serde(skip)]
    short_bytes: usize,
    #[serde(skip)]
    long_bytes: usize,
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
        let mut file = File::open(path).ok()?;
        if read_to_string(file.by_ref().take(HEADING.len() as u64)).ok()? != HEADING {
            return None;
        }
        let text = read_to_string(file).ok()?;
        let (checksum, content) = text.split_once('\n')?;
        if checksum != files::hash(content) {
            return None;
        }
        let mut lines = content.lines();
        let mut cache: Self = serde_json::from_str(lines.next()?).ok()?;
        for line in lines {
            let (key, json) = line.split_once(' ')?;
            *cache.bytes_like(json) += key.len() + json.len();
            cache.unused.insert(key.to_owned(), json.to_owned());
        }
        Some(cache)
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        if !self.has_grown {
            return Ok(());
        }
        self.has_grown = false;
        let mut text = serde_json::to_string(self).or_fault("cannot encode the cache")?;
        for (key, json) in self.observations.iter().chain(&self.unused) {
            text.extend(["\n", key, " ", json]);
        }
        text.insert_str(0, &format!("{HEADING}{}\n", files::hash(&text)));
        files::save(path, text)
    }

    /// For a cache that is handed from one version of a submission to the next.
    pub(super) fn begin_run(&mut self) {
        self.unused.extend(std::mem::take(&mut self.observations));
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

    pub(super) fn lint_report(&self, key: &str) -> Option<&LintReport> {
        self.lint_reports.get(key)
    }

    pub(super) fn add_lint_report(&mut self, key: String, report: LintReport) {
        self.lint_reports.insert(key, report);
        self.has_grown = true;
    }

    pub(super) fn observation(&mut self, key: &str) -> Option<Observation> {
        if let Some((key, json)) = self.unused.remove_entry(key) {
            self.observations.insert(key, json);
        }
        Observation::read(self.observations.get(key)?.as_bytes()).ok()
    }

    pub(super) fn add_observation(&mut self, key: String, seen: &Observation) -> Result<()> {
        let mut json = serde_json::to_string(seen).or_fault("cannot encode an observation")?;
        let bytes = key.len() + json.len();
        if *self.bytes_like(&json) + bytes > ROOM {
            self.drop_unused_like(&json);
        }
        if *self.bytes_like(&json) + bytes <= ROOM {
            *self.bytes_like(&json) += bytes;
            json.shrink_to_fit();
            self.observations.insert(key, json);
            self.has_grown = true;
        }
        Ok(())
    }

    /// The bytes taken by the observations that are short or long as this one is.
    fn bytes_like(&mut self, json: &str) -> &mut usize {
        if is_short(json) { &mut self.short_bytes } else { &mut self.long_bytes }
    }

    fn drop_unused_like(&mut self, json: &str) {
        let alike = self.unused.extract_if(.., |_, other| is_short(other) == is_short(json));
        let freed: usize = alike.map(|(key, other)| key.len() + other.len()).sum();
        *self.bytes_like(json) -= freed;
    }
}

fn is_short(json: &str) -> bool {
    json.len() <= SHORT
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::Outcome;
    use crate::value::Value;

    fn returning(length: usize) -> Observation {
        Outcome::Returned { value: Value::String("*".repeat(length)) }.into()
    }

    #[test]
    fn long_observations_are_kept_only_while_there_is_room_and_unused_ones_give_way() {
        let (long, short) = (returning(ROOM / 3), returning(1));
        let mut cache = Cache::default();
        for (key, seen) in [("a", &long), ("b", &long), ("c", &long), ("d", &short)] {
            cache.add_observation(key.into(), seen).unwrap();
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cache");
        cache.save(&path).unwrap();

        let mut cache = Cache::load(&path);
        assert!(cache.observation("a") == Some(long.clone()) && cache.observation("c").is_none());
        cache.add_observation("c".into(), &long).unwrap();
        let kept = ["a", "b", "c", "d"].map(|key| cache.observation(key).is_some());
        assert_eq!(kept, [true, false, true, true]);
    }
}
