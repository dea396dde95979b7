//! Adds what a roster knows to a download: who is in the class, who works with whom, and who has
//! longer. A roster is typed by hand, so whatever could cost a mark if misread is refused.

mod deadlines;
mod headings;
mod partners;
mod places;
mod slips;
mod statuses;

use super::download::Download;
use super::draft::DraftEntry;
use super::matching::{IdScheme, is_worksheet, participant_number};
use super::sheet::{ColumnRole, Sheet};
use crate::error::Result;
use crate::intake::{briefly, printable};
use crate::results::{Flag, FlagKind};
use crate::rubric::Rubric;
use crate::text::count;
use places::RosterPlace;
use slips::SlipIndex;
use std::collections::{BTreeSet, HashSet};

pub fn apply(
    sheet: Sheet,
    rubric: &Rubric,
    scheme: IdScheme,
    download: &mut Download,
) -> Result<()> {
    headings::check(&sheet)?;
    let entries_in_download = download.entries.len();
    let places = places::find(&sheet, scheme, download)?;
    add_names_and_ids(&sheet, &places, &mut download.entries);

    let is_worksheet = is_worksheet(&sheet);
    let mut team_columns = sheet.columns(ColumnRole::Team);
    let group_columns = sheet.columns(ColumnRole::Group);
    // In Moodle's grading worksheet a group is a team. Elsewhere it is often a lab section.
    if is_worksheet {
        team_columns.extend(group_columns);
        statuses::flag_drafts(&sheet, &places, download);
    } else if !group_columns.is_empty() {
        download.notices.push(format!(
            "{} in {} was not used. Call it `team` if its members share a mark.",
            sheet.quote_headings(&group_columns),
            sheet.name
        ));
    }
    partners::apply(&sheet, &places, &team_columns, &mut download.entries)?;

    match &rubric.late {
        Some(policy) => deadlines::apply(&sheet, &places, policy, download)?,
        None => download.notices.extend(deadlines::unused_notice(&sheet)),
    }
    report_differences(&sheet, &places, entries_in_download, download);
    // The worksheet is what takes the marks back, and it does not come in the download.
    if is_worksheet && scheme == IdScheme::PerAssignment {
        download.sheet = Some(sheet.into_original_bytes());
    }
    Ok(())
}

fn add_names_and_ids(sheet: &Sheet, places: &[RosterPlace], entries: &mut [DraftEntry]) {
    let name_columns = sheet.name_columns();
    let id_columns = sheet.columns(ColumnRole::Id);
    let email_columns = sheet.columns(ColumnRole::Email);
    let section_column = headings::section_column(sheet);
    for place in places {
        let entry = &mut entries[place.entry];
        let section = section_column.map_or("", |column| place.row.cell(column));
        if !section.is_empty() {
            entry.student.section.get_or_insert_with(|| printable(section));
        }
        entry.set_name(&name_columns.name(place.row).unwrap_or_default());
        for &column in &id_columns {
            let key = place.row.cell(column);
            entry.add_alias(participant_number(key).unwrap_or(key));
        }
        for &column in &email_columns {
            add_email(entry, place.row.cell(column));
        }
    }
}

fn add_email(entry: &mut DraftEntry, email: &str) {
    match &entry.student.email {
        _ if email.is_empty() => {}
        None => entry.student.email = Some(printable(email)),
        Some(known) if known.eq_ignore_ascii_case(email) => {}
        Some(_) => entry.add_alias(email),
    }
}

/// Names those who are only on the roster, and those who are only in the download.
fn report_differences(
    sheet: &Sheet,
    places: &[RosterPlace],
    entries_in_download: usize,
    download: &mut Download,
) {
    let listed: BTreeSet<_> = places.iter().map(|place| place.entry).collect();
    let (downloaded, roster_only) = download.entries.split_at_mut(entries_in_download);
    let affecting =
        roster_only.iter().filter(|own| own.due.is_some() || !own.team_labels.is_empty());
    let slips = SlipIndex::of(affecting.map(|entry| entry.id.as_str()).collect());
    let mut unlisted_ids = Vec::new();
    for (index, entry) in downloaded.iter_mut().enumerate() {
        if !listed.contains(&index) {
            entry.flags.extend(slips.near(&entry.id).map(mistyped_id_flag));
            unlisted_ids.push(entry.id.clone());
        }
    }
    let teams: HashSet<_> = downloaded.iter().flat_map(|entry| &entry.team_labels).collect();
    let alone =
        roster_only.iter().filter(|own| !own.team_labels.iter().any(|it| teams.contains(it)));
    let ids: Vec<_> = alone.map(|entry| &entry.id).collect();
    if !ids.is_empty() {
        download.notices.push(format!(
            "{} in {} with no work of their own: {}.",
            count(ids.len(), "student"),
            sheet.name,
            briefly(&ids)
        ));
    }
    if !unlisted_ids.is_empty() {
        let ids = briefly(&unlisted_ids);
        download.notices.push(format!("Included, though not in {}: {ids}.", sheet.name));
    }
}

/// If the roster gives `jsmiht` an extension, `jsmith` would be charged as late without a word.
fn mistyped_id_flag(listed_id: &str) -> Flag {
    let reason = format!(
        "not on the roster, whose deadline or partner for {listed_id} may be meant for this student"
    );
    Flag::new(FlagKind::Roster, reason)
}
