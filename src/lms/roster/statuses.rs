//! Reads the statuses in Moodle's worksheet, such as "Draft (not submitted) - 2 hours late". They are
//! in the teacher's language, so whatever is not understood is named.

use super::places::RosterPlace;
use crate::intake::briefly;
use crate::lms::download::Download;
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::words;
use crate::results::{Flag, FlagKind};
use std::collections::BTreeSet;

/// A word of each, as [`words`] gives it.
const DRAFT: [&str; 7] =
    ["draft", "entwurf", "brouillon", "borrador", "kladwerk", "bozza", "rascunho"];
const NOT_A_DRAFT: [&str; 11] = [
    "submitted",
    "abgegeben",
    "remis",
    "enviado",
    "ingestuurd",
    "consegnato",
    "reopened",
    "geoffnet",
    "rouvert",
    "reabierto",
    "heropend",
];

/// Flags work that Moodle downloads although it was never submitted.
pub fn flag_drafts(sheet: &Sheet, places: &[RosterPlace], download: &mut Download) {
    let Some(column) = sheet.first_column(ColumnRole::Status) else { return };
    download.notice_without_statuses = None;
    let mut unknown = BTreeSet::new();
    for place in places {
        let entry = &mut download.entries[place.entry];
        let state = place.row.cell(column).split(" - ").next().unwrap_or_default();
        let has_any = |known: &[&str]| words(state).split(' ').any(|word| known.contains(&word));
        if entry.files.is_empty() {
            continue;
        }
        if has_any(&DRAFT) {
            let reason = "Moodle has this work as a draft, which was never submitted";
            entry.flags.push(Flag::new(FlagKind::Attempt, reason));
        } else if !has_any(&NOT_A_DRAFT) {
            unknown.insert(format!("`{state}`"));
        }
    }
    if !unknown.is_empty() {
        download.notices.push(format!(
            "warning: {} has work whose status was not understood, and which may be a draft: {}.",
            sheet.name,
            briefly(&Vec::from_iter(unknown))
        ));
    }
}
