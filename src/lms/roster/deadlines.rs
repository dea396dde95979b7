//! Reads the roster's columns about time: extensions, and when work came in. It works a column at a
//! time, since only the rest of its column can show how to read `3/9/2026`.

use super::places::RosterPlace;
use crate::error::Result;
use crate::lms::dates::DateReader;
use crate::lms::draft::DraftEntry;
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::words;
use crate::rubric::LatePolicy;
use crate::text::SafeText;
use jiff::{SignedDuration, Span, Timestamp};
use lazy_regex::regex_captures;

const EXTENSION_ROLES: [ColumnRole; 3] =
    [ColumnRole::Due, ColumnRole::ExtensionDays, ColumnRole::ExtensionHours];
/// Written as [`words`] gives them.
const NO_TIME: [&str; 7] = ["", "none", "n a", "na", "null", "no", "0"];
/// A larger number is a date that a spreadsheet has turned into its serial number.
const MOST_DAYS: f64 = 400.0;

/// For a rubric with no late policy.
pub fn unused_notice(sheet: &Sheet) -> Option<String> {
    let columns = sheet.columns_of_each(&EXTENSION_ROLES);
    if columns.is_empty() {
        return None;
    }
    let headings = sheet.quote_headings(&columns);
    Some(format!("{headings} in {} was not used: the rubric has no late policy.", sheet.name))
}

/// Sets each student's own deadline and time.
pub fn apply(
    sheet: &Sheet,
    places: &[RosterPlace],
    policy: &LatePolicy,
    entries: &mut [DraftEntry],
) -> Result<()> {
    let submitted = sheet.columns(ColumnRole::Submitted);
    if submitted.len() > 1 {
        let headings = sheet.quote_headings(&submitted);
        let why = format!("{headings} each say when work came in. Remove all but one");
        return Err(sheet.error(sheet.headings(), why));
    }
    for role in EXTENSION_ROLES.into_iter().chain([ColumnRole::Status, ColumnRole::Submitted]) {
        for column in sheet.columns(role) {
            let dates = DateReader::for_column(&policy.zone, sheet.cells_under(column));
            let column = TimeColumn { sheet, column, role, policy, dates };
            for place in places {
                column.apply(place, &mut entries[place.entry])?;
            }
        }
    }
    Ok(())
}

struct TimeColumn<'a> {
    sheet: &'a Sheet,
    column: usize,
    role: ColumnRole,
    policy: &'a LatePolicy,
    dates: DateReader<'a>,
}

impl TimeColumn<'_> {
    fn apply(&self, place: &RosterPlace, entry: &mut DraftEntry) -> Result<()> {
        let mut cell = place.row.cell(self.column);
        if self.role == ColumnRole::Status {
            cell = extension_in_status(cell);
        }
        if NO_TIME.contains(&words(cell).as_str()) {
            return Ok(());
        }
        let time = self.read(cell).map_err(|why| {
            let heading = self.sheet.quote_heading(self.column);
            let cell = SafeText::line(cell, 60);
            self.sheet.error(place.row, format!("`{cell}` under {heading} {why}"))
        })?;
        if self.role == ColumnRole::Submitted {
            entry.student.submitted_at = Some(time);
            entry.earliest = self.dates.start_of_day(cell);
        } else {
            entry.due = entry.due.max(Some(time));
        }
        Ok(())
    }

    fn read(&self, cell: &str) -> Result<Timestamp, String> {
        let usual_unit = match self.role {
            ColumnRole::ExtensionDays => "days",
            ColumnRole::ExtensionHours => "hours",
            _ => return self.dates.time(cell),
        };
        let Some(length) = ExtensionLength::parse(cell, usual_unit) else {
            let time = self.dates.time(cell);
            return time.map_err(|why| format!("is not a length such as `2 days`, and {why}"));
        };
        let too_long = "is too long for an extension. Write `2 days`, `36 hours` or a date";
        length.after_deadline(self.policy).ok_or(too_long.to_owned())
    }
}

/// The date in Moodle's "Submitted for grading - Extension granted until: DATE - Graded", if any.
fn extension_in_status(status: &str) -> &str {
    let Some((_, rest)) = status.split_once("Extension granted until:") else { return "" };
    let date = rest.split_once(" - ").map_or(rest, |(date, _)| date);
    date.trim_matches([' ', '-'])
}

/// Whole days are kept apart, since they keep the time on the clock even when the clocks change.
struct ExtensionLength {
    whole_days: f64,
    hours: f64,
}

impl ExtensionLength {
    fn parse(cell: &str, usual_unit: &str) -> Option<Self> {
        let (_, number, unit) = regex_captures!(
            r"(?i)^\+?([0-9]+(?:[.,][0-9]{1,2})?)\s*(w|weeks?|d|days?|h|hrs?|hours?|mins?|minutes?)?$",
            cell
        )?;
        let number: f64 = number.replace(',', ".").parse().ok()?;
        let unit = if unit.is_empty() { usual_unit } else { unit };
        Some(match unit.to_lowercase().chars().next() {
            Some('w') => Self::of_days(number * 7.0),
            Some('d') => Self::of_days(number),
            Some('h') => Self { whole_days: 0.0, hours: number },
            _ => Self { whole_days: 0.0, hours: number / 60.0 },
        })
    }

    fn of_days(days: f64) -> Self {
        Self { whole_days: days.trunc(), hours: days.fract() * 24.0 }
    }

    /// `None` if it is too long.
    fn after_deadline(&self, policy: &LatePolicy) -> Option<Timestamp> {
        // Hundreds of digits are read as infinity, whose fraction is not a number.
        if !self.hours.is_finite() || self.whole_days + self.hours / 24.0 > MOST_DAYS {
            return None;
        }
        let due = policy.due.to_zoned_datetime(policy.zone.clone());
        let due = due.checked_add(Span::new().days(self.whole_days as i64)).ok()?;
        let rest = SignedDuration::from_secs((self.hours * 3600.0).round() as i64);
        Some(due.checked_add(rest).ok()?.timestamp())
    }
}
