//! Puts each mark in its student's row, and says what could not be placed.

use super::{Decimal, Request, Target, cells, columns};
use crate::error::{Error, Result};
use crate::intake::sheet::{Basis, Links, Person, Role, Sheet, words};
use crate::intake::{Layout, Origin, briefly};
use crate::results::{Results, SubmissionResult};
use crate::text::SafeText;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Sakai reads the id from here, whatever the heading.
pub const SAKAI_ID: usize = 1;

pub struct Filled<'a> {
    pub column: usize,
    /// Whose mark went into each row.
    pub rows: BTreeMap<usize, &'a SubmissionResult>,
}

pub fn fill<'a>(
    sheet: &mut Sheet,
    results: &'a Results,
    origin: &Origin,
    request: &Request,
    notices: &mut Vec<String>,
) -> Result<Filled<'a>> {
    let links = link(sheet, results, origin, request)?;
    let column = columns::for_marks(sheet, &links, &results.title, request)?;
    let feedback = request
        .feedback_column
        .as_ref()
        .map(|name| columns::named(sheet, name, "--feedback-column"));
    let feedback = feedback.transpose()?;
    check_columns(sheet, &links, column, feedback)?;
    check_maximum(sheet, column, results, request)?;
    let decimal = request.decimal.unwrap_or_else(|| columns::decimal(sheet, column));
    let (mut rows, mut excused, mut replaced) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut rewritten = Vec::new();
    for (index, result) in owners(sheet, &links, results, request)? {
        let Some(mark) = request.mark(result) else { continue };
        let row = &mut sheet.rows[index];
        let old = row.cell(column);
        if ["ex", "excused", "exempt"].contains(&words(old).as_str()) {
            excused.push(&result.id);
            continue;
        }
        if !old.is_empty() && cells::parse_number(old) != Some(mark) {
            replaced.push(format!("{} ({} to {mark})", result.id, SafeText::line(old, 60)));
        }
        row.set(column, cells::number(mark, decimal));
        if let Some(feedback) = feedback {
            let (old, new) = (row.cell(feedback), cells::html(&cells::feedback(result)));
            if !old.is_empty() && old != new.trim() {
                rewritten.push(result.id.as_str());
            }
            row.set(feedback, new);
        }
        rows.insert(index, result);
    }
    let has_fraction = |result: &&SubmissionResult| {
        request.mark(result).is_some_and(|mark| mark.hundredths() % 100 != 0)
    };
    if (request.decimal, decimal) == (None, Decimal::Comma) && rows.values().any(has_fraction) {
        notices.push(
            "Wrote decimal commas to suit the sheet. --decimal point overrides that.".to_owned(),
        );
    }
    if !excused.is_empty() {
        notices.push(format!("Left excused: {}.", briefly(&excused)));
    }
    if !replaced.is_empty() {
        notices.push(format!("Replaced the gradebook's marks for {}.", replaced.join(", ")));
    }
    if !rewritten.is_empty() {
        notices.push(format!("Replaced the gradebook's feedback for {}.", rewritten.join(", ")));
    }
    notices.extend(without_a_row(sheet, &links, results, request));
    Ok(Filled { column, rows })
}

fn link(sheet: &Sheet, results: &Results, origin: &Origin, request: &Request) -> Result<Links> {
    let submissions = results.submissions.iter();
    let people: Vec<_> =
        submissions.map(|result| Person { id: &result.id, student: &result.student }).collect();
    let links = match &request.id_column {
        Some(name) => {
            Some(Links::by_column(sheet, &people, columns::named(sheet, name, "--id-column")?))
        }
        None if request.to == Target::Sakai && origin.layout == Layout::Sakai => {
            Some(Links::by_column(sheet, &people, SAKAI_ID))
        }
        None => Links::find(
            sheet,
            &people,
            origin.layout == Layout::Moodle,
            "Choose one with --id-column",
        )?,
    };
    links.filter(|links| !links.rows.is_empty()).ok_or_else(|| {
        let ids = briefly(&people.iter().map(|person| person.id).collect::<Vec<_>>());
        let why = format!("no row matches any student ({ids}), by id or by what a --roster adds");
        columns::choose(sheet, &why, &(0..sheet.width()).collect::<Vec<_>>(), "--id-column")
    })
}

/// Nothing that identifies a student may be overwritten.
fn check_columns(
    sheet: &Sheet,
    links: &Links,
    marks: usize,
    feedback: Option<usize>,
) -> Result<()> {
    let identifies = |column: &usize| {
        links.basis == Basis::Column(*column)
            || matches!(
                sheet.role(*column),
                Some(Role::Id | Role::Email | Role::Name | Role::FirstName | Role::LastName)
            )
    };
    let why = match [marks].into_iter().chain(feedback).find(identifies) {
        Some(column) => {
            format!("{} says who each student is, and cannot be filled in", sheet.list([column]))
        }
        None if feedback == Some(marks) => "marks and feedback cannot share a column".to_owned(),
        None => return Ok(()),
    };
    Err(Error::usage(format!("{}: {why}", sheet.name)))
}

/// 17 out of 20 must not be uploaded as 17 out of 100.
fn check_maximum(sheet: &Sheet, column: usize, results: &Results, request: &Request) -> Result<()> {
    let total = results.submissions.iter().map(|result| result.max).max();
    match (columns::maximum(sheet, column), total, request.out_of) {
        (Some(theirs), Some(ours), None) if theirs != ours => Err(Error::usage(format!(
            "{}: {} is out of {theirs}, and the rubric is out of {ours}. Pass --out-of {theirs} \
             to scale the marks, or --out-of {ours} to write them as they are",
            sheet.name,
            sheet.list([column])
        ))),
        _ => Ok(()),
    }
}

/// The one result behind each row. A group's row may match several, who must share their mark.
fn owners<'a>(
    sheet: &Sheet,
    links: &Links,
    results: &'a Results,
    request: &Request,
) -> Result<Vec<(usize, &'a SubmissionResult)>> {
    let (names, mut first_rows, mut owners) = (sheet.name_columns(), HashMap::new(), Vec::new());
    for (&index, people) in &links.rows {
        let row = &sheet.rows[index];
        sheet.check_width(row)?;
        let found: Vec<_> = people.iter().map(|&person| &results.submissions[person]).collect();
        let Some(&owner) = found.iter().min_by_key(|result| result.student.submitted_by.is_some())
        else {
            continue;
        };
        let agrees = |other: &&SubmissionResult| {
            other.id == owner.id
                || (owner.student.partners.contains(&other.id)
                    && request.mark(other) == request.mark(owner))
        };
        if !found.iter().all(agrees) {
            let ids = briefly(&found.iter().map(|result| &result.id).collect::<Vec<_>>());
            return Err(sheet.error(row, format!("this row fits {ids}, who do not share one mark")));
        }
        let first = *first_rows.entry(&owner.id).or_insert(row);
        if links.basis != Basis::Group && names.name(first) != names.name(row) {
            let why = format!(
                "{} is also on line {}, under another name. Try --id-column",
                owner.id, first.line
            );
            return Err(sheet.error(row, why));
        }
        owners.push((index, owner));
    }
    Ok(owners)
}

fn without_a_row(
    sheet: &Sheet,
    links: &Links,
    results: &Results,
    request: &Request,
) -> Option<String> {
    let placed: HashSet<_> = links.people().into_iter().collect();
    let unplaced = results.submissions.iter().enumerate().filter(|(at, _)| !placed.contains(at));
    let marks = unplaced
        .filter_map(|(_, result)| Some(format!("{} ({})", result.id, request.mark(result)?)));
    let marks = marks.collect::<Vec<_>>().join(", ");
    (!marks.is_empty()).then(|| {
        format!(
            "warning: {} has no row for these marks, which were not exported: {marks}.",
            sheet.name
        )
    })
}
