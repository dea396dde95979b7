//! `unfinished.json`, which lies in a folder from when a run begins until its results are written.
//! While it does, `results.json` may be out of date.

use super::stored;
use crate::error::{Error, Result};
use crate::files;
use crate::intake::briefly;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

const FILE: &str = "unfinished.json";
const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct UnfinishedRun {
    pub roster_sha256: Option<String>,
    /// Whom `--add` was grading. `None` for a run on the whole class.
    pub adding: Option<BTreeSet<String>>,
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    format: u32,
    #[serde(flatten)]
    run: UnfinishedRun,
}

impl UnfinishedRun {
    pub(super) fn refusal(&self, folder: &Path) -> Error {
        let run = match &self.adding {
            Some(ids) => format!("`grade --add` of {}", briefly(&Vec::from_iter(ids))),
            None => "`grade` or `merge`".to_owned(),
        };
        Error::usage(format_args!(
            "{} is unfinished: the last {run} was interrupted or is still running, so its results \
             are not current. Let it finish, or run it again",
            folder.display()
        ))
    }
}

pub fn save(folder: &Path, run: &UnfinishedRun) -> Result<()> {
    stored::save(&folder.join(FILE), &StoredRun { format: FORMAT, run: run.clone() })
}

/// Even a damaged file says that a run began.
pub fn read(folder: &Path) -> Result<Option<UnfinishedRun>> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(None);
    }
    let stored = stored::read_if_sound::<StoredRun>(&path, FORMAT)?;
    Ok(Some(stored.map(|stored| stored.run).unwrap_or_default()))
}

pub fn remove(folder: &Path) -> Result<()> {
    files::remove(&folder.join(FILE))
}
