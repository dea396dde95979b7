//! The `[late]` table. The deadline must be one moment, whatever machine reads it.

use super::checks::read_points;
use super::tables::rubric::LateTable;
use crate::points::Points;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::assignment::{LatePolicy, Penalty};
use crate::text;
use jiff::Timestamp;
use jiff::civil::{self, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{TimeZone, TimeZoneDatabase};

const END_OF_DAY: Time = civil::time(23, 59, 59, 0);

/// The `due` key.
struct DueMoment {
    moment: Timestamp,
    /// The zone that its clock time was read in.
    zone: TimeZone,
}

pub fn read(table: &LateTable) -> SpannedResult<LatePolicy> {
    let named_zone = match &table.zone {
        Some(name) => Some(name.attach_span(find_zone(name))?),
        None => None,
    };
    let due = table.due.attach_span(read_due(&table.due.0, named_zone.as_ref()))?;
    Ok(LatePolicy {
        due: due.moment,
        zone: named_zone.unwrap_or(due.zone),
        grace_minutes: table.grace_minutes.unwrap_or(0),
        per_day: read_penalty(table)?,
        max_days: table.max_days,
    })
}

fn read_penalty(table: &LateTable) -> SpannedResult<Penalty> {
    if let Some(percent) = &table.percent_per_day {
        if table.points_per_day.is_some() {
            return Err(percent.error("give `points_per_day` or `percent_per_day`, not both"));
        }
        if *percent.value() > 100.0 {
            return Err(percent.error("a percentage is at most 100"));
        }
        return Ok(Penalty::Percent(read_points(percent)?));
    }
    match &table.points_per_day {
        Some(points) => Ok(Penalty::Points(read_points(points)?)),
        None => Ok(Penalty::Points(Points::ZERO)),
    }
}

fn find_zone(name: &str) -> Result<TimeZone, RubricError> {
    // The system's own zones may be absent or out of date.
    let zones = TimeZoneDatabase::bundled();
    if let Ok(zone) = zones.get(name) {
        return Ok(zone);
    }
    let names: Vec<String> = zones.available().map(|name| name.to_string()).collect();
    let example = text::closest(name, names.iter().map(String::as_str));
    let help = format!("use a name such as \"{}\"", example.unwrap_or("America/New_York"));
    Err(RubricError::new(format!("unknown time zone `{name}`"), help))
}

/// An offset in `due` itself comes before the zone that the table names.
fn read_due(due: &toml::Value, named_zone: Option<&TimeZone>) -> Result<DueMoment, RubricError> {
    let text = match due {
        toml::Value::Datetime(due) => due.to_string(),
        toml::Value::String(due) => due.trim().to_owned(),
        _ => String::new(),
    };
    let Ok(pieces) = Pieces::parse(&text) else {
        return Err(RubricError::new("`due` is not a date and time", "write 2026-03-06T23:59:00"));
    };
    let zone = if let Some(offset) = pieces.to_numeric_offset() {
        TimeZone::fixed(offset)
    } else if let Some(zone) = named_zone {
        zone.clone()
    } else {
        let help = "add one: zone = \"America/New_York\"";
        return Err(RubricError::new("`due` could be in any time zone", help));
    };
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or(END_OF_DAY));
    let Ok(moment) = zone.to_ambiguous_timestamp(clock).unambiguous() else {
        let cause = format!("the clocks change at {clock}, so it is not one moment");
        return Err(RubricError::new(cause, "add the offset from UTC, such as -05:00"));
    };
    Ok(DueMoment { moment, zone })
}
