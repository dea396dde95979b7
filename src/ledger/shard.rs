//! One of N parts of a class, and the label that tells `merge` which part a folder holds.

use super::stored;
use crate::error::Result;
use crate::files;
use crate::lms::{Class, ClassEntry};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::str::FromStr;

const LABEL: &str = "shard.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(super) index: u32,
    pub(super) count: u32,
    /// Tells shards of one class from those of another download or roster.
    pub(super) class_sha256: String,
}

#[derive(Serialize, Deserialize)]
pub struct Label {
    format: u32,
    pub fairmark: String,
    #[serde(flatten)]
    pub shard: Shard,
}

impl Shard {
    /// Notes the whole class that this is a part of.
    pub fn of(self, class: &Class) -> Self {
        let entries = class.entries.iter().map(|entry| {
            serde_json::to_string(&(&entry.id, &entry.student, &entry.late)).unwrap_or_default()
        });
        Self { class_sha256: files::hash_parts(entries), ..self }
    }

    /// Depends on the id alone, so a student stays with the same cache when others join the class.
    fn holds(&self, id: &str) -> bool {
        let number = u64::from_str_radix(&files::hash(id)[..16], 16).unwrap_or_default();
        number.checked_rem(self.count.into()).map(|rest| rest + 1) == Some(self.index.into())
    }

    pub(super) fn save_label(&self, folder: &Path) -> Result<()> {
        let fairmark = env!("CARGO_PKG_VERSION").to_owned();
        stored::save(&folder.join(LABEL), &Label { format: FORMAT, fairmark, shard: self.clone() })
    }
}

/// The shard's part of the class, or with none all of it. Partners go with whoever handed in.
pub fn entries_to_grade<'a>(class: &'a Class, shard: Option<&Shard>) -> Vec<&'a ClassEntry> {
    let is_held = |entry: &&ClassEntry| {
        let author = entry.student.submitted_by.as_ref().unwrap_or(&entry.id);
        shard.is_none_or(|shard| shard.holds(author))
    };
    class.entries.iter().filter(is_held).collect()
}

pub fn read_label(folder: &Path) -> Result<Option<Label>> {
    let path = folder.join(LABEL);
    path.is_file().then(|| stored::read(&path, FORMAT)).transpose()
}

pub fn remove_label(folder: &Path) -> Result<()> {
    stored::remove(&folder.join(LABEL))
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse::<u32>().ok();
        let parts = text.split_once('/').and_then(|(i, n)| number(i).zip(number(n)));
        match parts {
            Some((index, count)) if (1..=count).contains(&index) => {
                Ok(Self { index, count, class_sha256: String::new() })
            }
            _ => Err("a shard is I/N with I from 1 to N, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
