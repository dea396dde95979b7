//! Finds whose mark belongs in each row of a gradebook. Unlike a roster's, a row may stand for a
//! whole team, and names alone count only when the user points at their column.

use super::columns;
use super::input::ExportInput;
use crate::error::Result;
use crate::intake::briefly;
use crate::lms::matching::{IdScheme, KnownStudent, LinkBasis, RowLinks};
use crate::lms::sheet::Sheet;
use crate::results::SubmissionResult;
use std::collections::{BTreeMap, HashMap};

/// `fixed_id_column` is used unless the user names another.
pub fn link(
    sheet: &Sheet,
    input: &ExportInput,
    fixed_id_column: Option<usize>,
) -> Result<RowLinks> {
    let mut students = Vec::new();
    for result in &input.results.submissions {
        students.push(KnownStudent { id: &result.id, student: &result.student });
    }
    let id_column = match &input.settings.id_column {
        Some(name) => Some(columns::named(sheet, name, "--id-column")?),
        None => fixed_id_column,
    };
    let links = match id_column {
        Some(column) => Some(RowLinks::by_column(sheet, &students, column)),
        None => RowLinks::find(sheet, &students, input.id_scheme, "Choose one with --id-column")?,
    };
    if let Some(links) = links
        && !links.rows.is_empty()
    {
        return Ok(links);
    }
    let ids = briefly(&students.iter().map(|known| known.id).collect::<Vec<_>>());
    let why = format!("no row matches any student ({ids}), by id or by what a --roster adds");
    let choices: Vec<_> = (0..sheet.width()).collect();
    Err(columns::ask_for_column(sheet, &why, &choices, "--id-column"))
}

/// The one result behind each row. A team's row may match several, who must share their mark.
pub fn owners<'a>(
    sheet: &Sheet,
    links: &RowLinks,
    input: &ExportInput<'a>,
) -> Result<BTreeMap<usize, &'a SubmissionResult>> {
    let names = sheet.name_columns();
    let mut first_rows = HashMap::new();
    let mut owners = BTreeMap::new();
    for (&index, students) in &links.rows {
        let row = &sheet.rows[index];
        sheet.check_width(row)?;
        let found: Vec<_> = students.iter().map(|&at| &input.results.submissions[at]).collect();
        let author = found.iter().find(|result| result.student.submitted_by.is_none());
        let Some(&owner) = author.or(found.first()) else { continue };
        if !found.iter().all(|other| shares_mark(input, owner, other)) {
            let ids = briefly(&found.iter().map(|result| &result.id).collect::<Vec<_>>());
            return Err(sheet.error(row, format!("this row fits {ids}, who do not share one mark")));
        }
        let first_row = *first_rows.entry(&owner.id).or_insert(row);
        // Linked by group, each member's row leads to the team's one result.
        if links.basis != LinkBasis::Group && names.name(first_row) != names.name(row) {
            let why = format!(
                "{} is also on line {}, under another name. Try --id-column",
                owner.id, first_row.line
            );
            return Err(sheet.error(row, why));
        }
        owners.insert(index, owner);
    }
    Ok(owners)
}

fn shares_mark(input: &ExportInput, owner: &SubmissionResult, other: &SubmissionResult) -> bool {
    let is_partner = owner.student.partners.contains(&other.id);
    other.id == owner.id || (is_partner && input.mark(other) == input.mark(owner))
}

/// Names the marks that have no row to go in.
pub fn unplaced_notice(sheet: &Sheet, links: &RowLinks, input: &ExportInput) -> Option<String> {
    let placed = links.students();
    let is_by_name = input.id_scheme == IdScheme::Unlisted;
    let mut marks = Vec::new();
    for (index, result) in input.results.submissions.iter().enumerate() {
        if !placed.contains(&index)
            && let Some(mark) = input.mark(result)
        {
            let name = result.student.name.as_ref().filter(|_| is_by_name);
            let name = name.map(|name| format!(" {name}")).unwrap_or_default();
            marks.push(format!("{}{name} ({mark})", result.id));
        }
    }
    if marks.is_empty() {
        return None;
    }
    let advice = " A name must fit just one row. Grade with a roster that gives each of these an `id` and a `username`.";
    let advice = if is_by_name { advice } else { "" };
    Some(format!(
        "warning: {} has no row for these marks, which were not exported: {}.{advice}",
        sheet.name,
        marks.join(", ")
    ))
}
