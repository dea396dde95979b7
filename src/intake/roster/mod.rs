//! The roster: who is in the class, who works with whom, and who has longer.

mod deadlines;
mod places;

use super::download::Download;
use super::handin::{Handin, people};
use super::names::{briefly, printable};
use super::origin::Layout;
use super::sheet::{Directory, Role, Sheet, participant_number, words};
use crate::error::{Context, Result};
use crate::results::Flag;
use crate::results::FlagKind;
use crate::rubric::Rubric;
use crate::text::{SafeText, count};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each student's row, the index of their hand-in.
type Places = BTreeMap<usize, usize>;

pub fn apply(path: &Path, rubric: &Rubric, download: &mut Download) -> Result<()> {
    let bytes = std::fs::read(path).or_usage(format_args!("cannot read {}", path.display()))?;
    let sheet = Sheet::parse(&path.display().to_string(), &bytes, &[])?;
    check_headings(&sheet)?;
    let submitters = download.handins.len();
    let places = places::find(&sheet, download)?;
    let is_worksheet = sheet.body().any(|(_, row)| participant_number(row.cell(0)).is_some());
    describe(&sheet, &places, &mut download.handins);
    pair(&sheet, &places, &mut download.handins, is_worksheet, &mut download.notices)?;
    download.notices.extend(deadlines::apply(&sheet, &places, rubric, &mut download.handins)?);
    report_strangers(&sheet, &places, submitters, download);
    if download.origin.layout == Layout::Moodle && is_worksheet {
        download.sheet = Some(bytes);
    }
    Ok(())
}

/// A misspelt heading would lose every extension or pair without a word.
fn check_headings(sheet: &Sheet) -> Result<()> {
    let headings = sheet.headings();
    if (0..sheet.width()).all(|column| sheet.role(column).is_none()) {
        let why = "a roster needs a row of headings, with `id`, `email` or `name` among them";
        return Err(sheet.error(headings, why));
    }
    for column in (0..sheet.width()).filter(|&column| sheet.role(column).is_none()) {
        let heading = words(headings.cell(column));
        let is_near = |term: &&str| strsim::damerau_levenshtein(&heading, term) <= term.len() / 4;
        if let Some(term) =
            ["extension", "partner", "submitted", "deadline"].into_iter().find(is_near)
        {
            let why =
                format!("{} is not a known heading. Did you mean `{term}`?", sheet.list([column]));
            return Err(sheet.error(headings, why));
        }
        if let Some(term) = term_within(&heading) {
            let why = format!(
                "{} is not a known heading. Call it `{term}` if it is one; otherwise remove the \
                 column or give it an unrelated name",
                sheet.list([column])
            );
            return Err(sheet.error(headings, why));
        }
    }
    Ok(())
}

/// The known heading that an unknown one speaks of. `due` must stand alone, unlike in `Purdue ID`.
fn term_within(heading: &str) -> Option<&'static str> {
    let parts = [
        ("extension", "extension"),
        ("extended", "extension"),
        ("partner", "partner"),
        ("deadline", "due"),
        ("duedate", "due"),
        ("duetime", "due"),
    ];
    let found = parts.into_iter().find(|(part, _)| heading.contains(part)).map(|(_, term)| term);
    found.or_else(|| heading.split(' ').any(|word| word == "due").then_some("due"))
}

fn describe(sheet: &Sheet, places: &Places, handins: &mut [Handin]) {
    let (names, ids, emails) =
        (sheet.name_columns(), sheet.columns(Role::Id), sheet.columns(Role::Email));
    for (&row, &place) in places {
        let (row, handin) = (&sheet.rows[row], &mut handins[place]);
        handin.set_name(&names.name(row).unwrap_or_default());
        for key in ids.iter().map(|&column| row.cell(column)) {
            handin.add_alias(participant_number(key).unwrap_or(key));
        }
        for email in emails.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty()) {
            match &handin.student.email {
                None => handin.student.email = Some(printable(email)),
                Some(known) if known.eq_ignore_ascii_case(email) => {}
                Some(_) => handin.add_alias(email),
            }
        }
    }
}

fn pair(
    sheet: &Sheet,
    places: &Places,
    handins: &mut [Handin],
    is_worksheet: bool,
    notices: &mut Vec<String>,
) -> Result<()> {
    let (mut teams, groups) = (sheet.columns(Role::Team), sheet.columns(Role::Group));
    if is_worksheet {
        teams.extend(groups);
    } else if !groups.is_empty() {
        let (name, heading) = (&sheet.name, sheet.list(groups));
        notices.push(format!(
            "{heading} in {name} was not used. Call it `team` if its members share a mark."
        ));
    }
    let (partners, directory) = (sheet.columns(Role::Partner), Directory::of(&people(handins)));
    for (&row, &place) in places {
        let row = &sheet.rows[row];
        for &column in teams.iter().filter(|&&column| !means_nobody(row.cell(column))) {
            handins[place].teams.push(format!("column {column}: {}", words(row.cell(column))));
        }
        for cell in
            partners.iter().map(|&column| row.cell(column)).filter(|cell| !means_nobody(cell))
        {
            let found = find_partners(cell, &directory, handins).ok_or_else(|| {
                let cell = SafeText::line(cell, 80);
                sheet.error(
                    row,
                    format!("the partner `{cell}` is not one student's id, e-mail address or name"),
                )
            })?;
            for member in found.into_iter().chain([place]) {
                handins[member].teams.push(format!("line {}", row.line));
            }
        }
    }
    Ok(())
}

fn means_nobody(cell: &str) -> bool {
    let nobody =
        ["", "none", "n a", "na", "null", "no", "solo", "alone", "default group", "default team"];
    nobody.contains(&words(cell).as_str())
}

fn find_partners(cell: &str, directory: &Directory, handins: &[Handin]) -> Option<Vec<usize>> {
    let bag = |name: &str| words(name).split(' ').map(str::to_owned).collect::<BTreeSet<_>>();
    let one = |key: &str| {
        let mut found = directory.find(key.trim()).to_vec();
        if found.is_empty() {
            let wanted = Some(bag(key));
            found.extend(
                (0..handins.len())
                    .filter(|&at| handins[at].student.name.as_deref().map(bag) == wanted),
            );
        }
        if let [one] = found[..] { Some(one) } else { None }
    };
    let separators: [&[char]; 4] = [&[], &[';', '&', '+'], &[';', '&', '+', ','], &[';', ',', ' ']];
    let read =
        |between| cell.split(between).filter(|key| !key.trim().is_empty()).map(one).collect();
    separators.into_iter().find_map(read)
}

/// Names those who handed in work and are not listed, and flags a likely slip in an id.
fn report_strangers(sheet: &Sheet, places: &Places, submitters: usize, download: &mut Download) {
    let listed: BTreeSet<_> = places.values().collect();
    let (handins, absent) = download.handins.split_at_mut(submitters);
    let strangers = handins.iter_mut().enumerate().filter(|(place, _)| !listed.contains(place));
    let mut ids = Vec::new();
    for (_, stranger) in strangers {
        let has_terms = |other: &&Handin| other.due.is_some() || !other.teams.is_empty();
        let is_near = |other: &&Handin| strsim::damerau_levenshtein(&other.id, &stranger.id) <= 1;
        if let Some(other) = absent.iter().filter(has_terms).find(is_near) {
            let reason = format!(
                "not on the roster, whose deadline or partner for {} may be meant for this student",
                other.id
            );
            stranger.flags.push(Flag::new(FlagKind::Roster, reason));
        }
        ids.push(stranger.id.clone());
    }
    let absent: Vec<_> = absent.iter().map(|handin| &handin.id).collect();
    if !absent.is_empty() {
        let number = count(absent.len(), "student");
        download.notices.push(format!(
            "{number} in {} with no work of their own: {}.",
            sheet.name,
            briefly(&absent)
        ));
    }
    if !ids.is_empty() {
        download.notices.push(format!("Graded, though not in {}: {}.", sheet.name, briefly(&ids)));
    }
}
