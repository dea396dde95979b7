//! Writes `results.json` and the pages under the marks as they stand. Every command that changes
//! the folder ends here, so the two always agree.

use super::marks::MarkStore;
use super::shard::Shard;
use super::{overlay, pages, stored};
use crate::error::Result;
use crate::report::marks::UnusedMark;
use crate::results::Results;
use crate::score::changes::{self, StudentChange};
use std::path::Path;

pub const RESULTS: &str = "results.json";

/// What the folder holds after a change, and how that differs from before.
pub struct Published {
    pub results: Results,
    /// Empty when the folder had no earlier results.
    pub changes: Vec<StudentChange>,
    pub unused_marks: Vec<UnusedMark>,
}

/// The caller holds the folder's lock.
pub fn publish(
    folder: &Path,
    previous: Option<&Results>,
    mut results: Results,
    marks: &MarkStore,
    shard: Option<&Shard>,
) -> Result<Published> {
    overlay::apply(marks, &mut results);
    stored::save(&folder.join(RESULTS), &results)?;
    let unused_marks = overlay::unused(marks, &results, shard);
    pages::write(folder, &results, &unused_marks, shard)?;
    let changes = match previous {
        Some(previous) => changes::between(previous, &results),
        None => Vec::new(),
    };
    Ok(Published { results, changes, unused_marks })
}
