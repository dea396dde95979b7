//! The roster's columns about time: extensions, and when work came in.

use super::Places;
use crate::error::Result;
use crate::intake::dates::Calendar;
use crate::intake::handin::Handin;
use crate::intake::sheet::{Role, Row, Sheet, words};
use crate::rubric::{LatePolicy, Rubric};
use crate::text::SafeText;
use jiff::{SignedDuration, Span, Timestamp};
use regex::Regex;
use std::sync::LazyLock;

/// How Moodle's worksheet reports an extension, within its `Status`.
const GRANTED: &str = "Extension granted until:";
/// A larger number is a date that a spreadsheet has turned into its serial number.
const MOST_DAYS: f64 = 400.0;

static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)^\+?([0-9]+(?:[.,][0-9]{1,2})?)\s*(w|weeks?|d|days?|h|hrs?|hours?|mins?|minutes?)?$";
    Regex::new(pattern).expect("a fixed pattern")
});

/// Sets each student's own deadline and time. Without a late policy it returns a notice.
pub fn apply(
    sheet: &Sheet,
    places: &Places,
    rubric: &Rubric,
    handins: &mut [Handin],
) -> Result<Option<String>> {
    let extensions = [Role::Due, Role::ExtensionDays, Role::ExtensionHours]
        .map(|role| sheet.columns(role))
        .concat();
    let Some(policy) = &rubric.late else {
        let unused = (!extensions.is_empty()).then(|| sheet.list(extensions));
        return Ok(unused.map(|unused| {
            format!("{unused} in {} was not used: the rubric has no late policy.", sheet.name)
        }));
    };
    let submitted = sheet.columns(Role::Submitted);
    if submitted.len() > 1 {
        let why =
            format!("{} each say when work came in. Remove all but one", sheet.list(submitted));
        return Err(sheet.error(sheet.headings(), why));
    }
    for column in [extensions, sheet.columns(Role::Status), submitted].concat() {
        let cells = sheet.body().map(|(_, row)| row.cell(column));
        let reader =
            Column { sheet, column, policy, calendar: Calendar::for_column(&policy.zone, cells) };
        for (&row, &place) in places {
            reader.apply(&sheet.rows[row], &mut handins[place])?;
        }
    }
    Ok(None)
}

struct Column<'a> {
    sheet: &'a Sheet,
    column: usize,
    policy: &'a LatePolicy,
    calendar: Calendar<'a>,
}

impl Column<'_> {
    fn apply(&self, row: &Row, handin: &mut Handin) -> Result<()> {
        let role = self.sheet.role(self.column);
        let mut cell = row.cell(self.column);
        if role == Some(Role::Status) {
            let granted = cell.split_once(GRANTED).map_or("", |(_, rest)| rest);
            cell = granted.split(" - ").next().unwrap_or_default().trim_matches([' ', '-']);
        }
        if ["", "none", "n a", "na", "null", "no", "0"].contains(&words(cell).as_str()) {
            return Ok(());
        }
        let time = match (role, LENGTH.captures(cell)) {
            (Some(Role::ExtensionDays), Some(length)) => self.extend(&length, "d"),
            (Some(Role::ExtensionHours), Some(length)) => self.extend(&length, "h"),
            (Some(Role::ExtensionDays | Role::ExtensionHours), None) => {
                let time = self.calendar.time(cell);
                time.map_err(|why| format!("is not a length such as `2 days`, and {why}"))
            }
            _ => self.calendar.time(cell),
        };
        let time = time.map_err(|why| {
            let (heading, cell) = (self.sheet.list([self.column]), SafeText::line(cell, 60));
            self.sheet.error(row, format!("`{cell}` under {heading} {why}"))
        })?;
        if role == Some(Role::Submitted) {
            handin.student.submitted_at = Some(time);
            handin.earliest = self.calendar.start_of_day(cell);
        } else {
            handin.due = handin.due.max(Some(time));
        }
        Ok(())
    }

    /// Whole days keep the time on the clock, even when the clocks change.
    fn extend(&self, length: &regex::Captures, usual_unit: &str) -> Result<Timestamp, String> {
        let number: f64 = length[1].replace(',', ".").parse().unwrap_or(f64::MAX);
        let unit = length.get(2).map_or(usual_unit, |unit| unit.as_str()).to_lowercase();
        let (days, hours) = match unit.chars().next() {
            Some('w') => ((number * 7.0).trunc(), (number * 7.0).fract() * 24.0),
            Some('d') => (number.trunc(), number.fract() * 24.0),
            Some('h') => (0.0, number),
            _ => (0.0, number / 60.0),
        };
        let too_long =
            || "is too long for an extension. Write `2 days`, `36 hours` or a date".to_owned();
        if days + hours / 24.0 > MOST_DAYS {
            return Err(too_long());
        }
        let due = self.policy.due.to_zoned_datetime(self.policy.zone.clone());
        let rest = SignedDuration::from_secs((hours * 3600.0).round() as i64);
        let extended =
            due.checked_add(Span::new().days(days as i64)).and_then(|due| due.checked_add(rest));
        extended.map(|due| due.timestamp()).map_err(|_| too_long())
    }
}
