//! Folders, archives and LMS downloads in, submissions out.

mod dates;
mod download;
mod gather;
mod handin;
mod kinds;
mod lateness;
mod limits;
mod names;
mod origin;
mod roster;
pub mod sheet;
mod submission;
mod teams;
mod tree;

pub use lateness::lateness_at;
pub use names::briefly;
pub use origin::{Layout, Origin};
pub use submission::{Class, ClassEntry, Submission, SubmittedFile, Work};

use crate::error::Result;
use crate::rubric::Rubric;
use std::collections::BTreeSet;
use std::path::Path;
use tree::Node;

/// Reads one submission: a folder, an archive or a single file.
pub fn read_submission(path: &Path) -> Result<Work> {
    gather::gather(&[Node::open(path)?])
}

/// A submission's id: its name without an archive's extension.
pub fn id_of(file_name: &str) -> &str {
    kinds::archive_stem(file_name).unwrap_or(file_name)
}

/// Works out who is in a class, what each handed in and when. `extensions` are those of source files.
pub fn read_class(
    path: &Path,
    rubric: &Rubric,
    extensions: &BTreeSet<String>,
    roster: Option<&Path>,
) -> Result<Class> {
    let mut download = download::read(path, rubric, extensions)?;
    if let Some(roster) = roster {
        roster::apply(roster, rubric, &mut download)?;
    }
    let download::Download { origin, mut handins, mut unassigned, sheet, mut notices } = download;
    download::keep_ids_apart(&mut handins);
    handins.sort_by(|a, b| a.id.cmp(&b.id));
    teams::share(&mut handins)?;
    notices.extend(lateness::untimed_notice(&handins, rubric));
    let entries = handins.into_iter().map(|mut handin| {
        let late = lateness::assess(&mut handin, rubric, origin.layout);
        let handin::Handin { id, student, flags, parcel, .. } = handin;
        ClassEntry { id, student, late, flags, parcel }
    });
    let entries = entries.collect();
    unassigned.sort();
    Ok(Class { entries, unassigned, kept: origin.keep(sheet)?, notices })
}
