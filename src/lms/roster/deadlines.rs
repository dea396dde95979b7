//! Reads the roster's columns about time: extensions, and when work came in. It works a column at a
//! time, since only the rest of its column can show how to read `3/9/2026`.

use super::places::RosterPlace;
use crate::error::Result;
use crate::lms::dates::DateReader;
use crate::lms::download::Download;
use crate::lms::draft::DraftEntry;
use crate::lms::matching::is_worksheet;
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::words;
use crate::rubric::LatePolicy;
use crate::text::SafeText;
use jiff::{SignedDuration, Span, Timestamp};
use lazy_regex::{regex_captures, regex_is_match};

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
    download: &mut Download,
) -> Result<()> {
    let is_worksheet = is_worksheet(sheet);
    download.notices.extend(check_times_are_understood(sheet, is_worksheet)?);
    let submitted = sheet.columns(ColumnRole::Submitted);
    if submitted.len() > 1 {
        let headings = sheet.quote_headings(&submitted);
        let why = format!("{headings} each say when work came in. Remove all but one");
        return Err(sheet.error(sheet.headings(), why));
    }
    for role in EXTENSION_ROLES.into_iter().chain([ColumnRole::Status, ColumnRole::Submitted]) {
        for column in sheet.columns(role) {
            let dates = DateReader::for_column(&policy.zone, sheet.cells_under(column));
            let column = TimeColumn { sheet, column, role, policy, dates, is_worksheet };
            for place in places {
                column.apply(place, &mut download.entries[place.entry])?;
            }
        }
    }
    Ok(())
}

/// Times under an unknown heading may be extensions. Moodle's worksheet is refused if its other
/// half would have students charged without them, and any other sheet gets a notice.
fn check_times_are_understood(sheet: &Sheet, is_worksheet: bool) -> Result<Option<String>> {
    let mut unknown: Vec<_> = (0..sheet.width()).collect();
    unknown.retain(|&column| {
        let mut times = sheet.cells_under(column).filter(|cell| has_date(cell));
        match sheet.role(column) {
            Some(ColumnRole::Status) => {
                times.any(|cell| extension_in_status(cell, is_worksheet).is_empty())
            }
            Some(_) => false,
            // What students and markers type may mention any time.
            None => {
                times.next().is_some()
                    && !regex_is_match!(
                        "text|comm?ent|kommentar|feedback|note",
                        &words(sheet.headings().cell(column))
                    )
            }
        }
    });
    if unknown.is_empty() {
        return Ok(None);
    }
    let doubt = format!(
        "the times under {} were not understood. Call a column `due` if it has deadlines, or \
         `submitted` if it says when work came in",
        sheet.quote_headings(&unknown)
    );
    if is_worksheet && sheet.first_column(ColumnRole::Submitted).is_some() {
        return Err(sheet.error(sheet.headings(), format!("{doubt}; otherwise remove it")));
    }
    Ok(Some(format!("In {}, {doubt}.", sheet.name)))
}

/// A year beside a clock time, or a whole date in figures.
fn has_date(text: &str) -> bool {
    regex_is_match!(
        r"\b20\d\d\b\D{1,12}\d\d?:\d\d|\b20\d\d-\d\d-\d\d|\b\d\d?[./]\d\d?[./]20\d\d\b",
        text
    )
}

struct TimeColumn<'a> {
    sheet: &'a Sheet,
    column: usize,
    role: ColumnRole,
    policy: &'a LatePolicy,
    dates: DateReader<'a>,
    is_worksheet: bool,
}

impl TimeColumn<'_> {
    fn apply(&self, place: &RosterPlace, entry: &mut DraftEntry) -> Result<()> {
        let mut cell = place.row.cell(self.column);
        if self.role == ColumnRole::Status {
            cell = extension_in_status(cell, self.is_worksheet);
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

/// The extension in Moodle's "Submitted for grading - Extension granted until: DATE", if any. In any
/// language it is the one part with a year, but other sheets' statuses may have other dates.
fn extension_in_status(status: &str, is_worksheet: bool) -> &str {
    let part = status.split(" - ").find(|part| {
        regex_is_match!("(?i)extension granted until", part)
            || (is_worksheet && regex_is_match!(r"\b20\d\d\b", part))
    });
    part.unwrap_or_default().trim_matches([' ', '-'])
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
