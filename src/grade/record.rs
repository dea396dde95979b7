//! `run.json`: the facts about a run that may differ while its results do not.
//!
//! They are kept out of `results.json`, so that the same class gives the same bytes there.

use crate::error::{Context, Result};
use crate::files;
use crate::run::{Engine, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub const FILE: &str = "run.json";
pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct RunRecord<'a> {
    format: u32,
    fairmark: &'a str,
    sandbox: String,
    toolchains: BTreeMap<String, String>,
    jobs: usize,
    finished: jiff::Timestamp,
    seconds: f64,
    #[serde(flatten)]
    tally: &'a Tally,
}

/// The times in one run's record, or in the list of them that `merge` writes.
#[derive(Deserialize)]
struct RunTimes {
    finished: Option<jiff::Timestamp>,
    #[serde(default)]
    shards: Vec<Option<RunTimes>>,
}

/// When the earliest of the runs behind a folder's results ended, if that is recorded.
pub fn first_finished(folder: &Path) -> Option<jiff::Timestamp> {
    let times: RunTimes = serde_json::from_slice(&std::fs::read(folder.join(FILE)).ok()?).ok()?;
    times.finished.or(times.shards.iter().flatten().filter_map(|shard| shard.finished).min())
}

pub fn save(folder: &Path, engine: &Engine, jobs: usize, took: Duration) -> Result<()> {
    let record = RunRecord {
        format: FORMAT,
        fairmark: env!("CARGO_PKG_VERSION"),
        sandbox: engine.sandbox.confinement().to_string(),
        toolchains: engine.versions(),
        jobs,
        finished: jiff::Timestamp::now(),
        seconds: took.as_millis() as f64 / 1000.0,
        tally: &engine.tally,
    };
    let json = serde_json::to_string_pretty(&record).or_fault("cannot write JSON")?;
    files::save(&folder.join(FILE), json + "\n")
}
