//! One of N parts of a class, and the label that tells `merge` which part a folder holds.

use super::stored;
use crate::error::Result;
use crate::grade::class::work_sha256;
use crate::lms::{Class, ClassEntry};
use crate::{files, parallel};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;

const LABEL: &str = "shard.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(super) index: u32,
    pub(super) count: u32,
    /// Tells shards of one class from those of another download or roster.
    pub(super) class_sha256: String,
    /// The hash of each submission that the other shards grade, as this one's download has it.
    #[serde(default)]
    pub(super) others_work: BTreeMap<String, String>,
}

/// `shard.json`. It is written last, so a folder that has one holds a finished shard.
#[derive(Serialize, Deserialize)]
pub struct ShardLabel {
    format: u32,
    pub fairmark: String,
    #[serde(flatten)]
    pub shard: Shard,
}

impl Shard {
    /// Notes the whole class that this is a part of. Its own work is hashed in being graded.
    pub fn of(&self, class: &Class, jobs: NonZeroUsize) -> Result<Self> {
        let mut entries = Vec::new();
        let mut others = Vec::new();
        for entry in &class.entries {
            let facts = (&entry.id, &entry.student, &entry.late);
            entries.push(serde_json::to_string(&facts).unwrap_or_default());
            if entry.student.submitted_by.is_none() && !self.holds(&entry.id) {
                others.push(entry);
            }
        }
        // A failure to read one is reported by the shard that grades it.
        let hashes = parallel::map(&others, jobs, |(): &mut (), entry| {
            Ok(work_sha256(entry).ok().map(|sha256| (entry.id.clone(), sha256)))
        })?;
        let others_work = hashes.into_iter().flatten().collect();
        Ok(Self { class_sha256: files::hash_parts(entries), others_work, ..*self })
    }

    /// As `Results::shard` has it. The only shard of a class is all of it.
    pub fn name_if_part(&self) -> Option<String> {
        if self.count > 1 { Some(self.to_string()) } else { None }
    }

    /// Depends on the id alone, so a student stays with the same cache when others join the class.
    fn holds(&self, id: &str) -> bool {
        let number = u64::from_str_radix(&files::hash(id)[..16], 16).unwrap_or_default();
        let Some(remainder) = number.checked_rem(u64::from(self.count)) else { return false };
        remainder + 1 == u64::from(self.index)
    }
}

/// The shard's part of the class, or with none all of it. Partners go with whoever handed in.
pub fn entries_to_grade<'a>(class: &'a Class, shard: Option<&Shard>) -> Vec<&'a ClassEntry> {
    let mut entries = Vec::new();
    for entry in &class.entries {
        let submitter = entry.student.submitter(&entry.id);
        if shard.is_none_or(|shard| shard.holds(submitter)) {
            entries.push(entry);
        }
    }
    entries
}

pub fn save_label(folder: &Path, shard: &Shard) -> Result<()> {
    let fairmark = env!("CARGO_PKG_VERSION").to_owned();
    let label = ShardLabel { format: FORMAT, fairmark, shard: shard.clone() };
    stored::save(&folder.join(LABEL), &label)
}

pub fn read_label(folder: &Path) -> Result<Option<ShardLabel>> {
    let path = folder.join(LABEL);
    if !path.is_file() {
        return Ok(None);
    }
    Ok(Some(stored::read(&path, FORMAT)?))
}

pub fn remove_label(folder: &Path) -> Result<()> {
    files::remove(&folder.join(LABEL))
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.trim().parse()
            && let Ok(count) = count.trim().parse()
            && (1..=count).contains(&index)
        {
            return Ok(Self { index, count, ..Self::default() });
        }
        Err("a shard is I/N with I from 1 to N, such as 2/8".to_owned())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
