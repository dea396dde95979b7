//! The `[late]` table.

use super::loader::points;
use super::written;
use crate::points::Points;
use crate::rubric::document::{At, Checked, Flaw};
use crate::rubric::model::assignment::{LatePolicy, Penalty};
use jiff::Timestamp;
use jiff::civil::time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{TimeZone, TimeZoneDatabase};

pub fn policy(late: &At<written::Late>) -> Checked<LatePolicy> {
    let zone = late.zone.as_ref().map(|name| name.blame(zone(name))).transpose()?;
    let (due, zone) = late.due.blame(deadline(&late.due.0, zone))?;
    let per_day = match (&late.points_per_day, &late.percent_per_day) {
        (Some(_), Some(percent)) => {
            return Err(percent.mistake("give `points_per_day` or `percent_per_day`, not both"));
        }
        (None, Some(percent)) if **percent > 100.0 => {
            return Err(percent.mistake("a percentage is at most 100"));
        }
        (None, Some(percent)) => Penalty::Percent(points(percent)?),
        (Some(amount), None) => Penalty::Points(points(amount)?),
        (None, None) => Penalty::Points(Points::ZERO),
    };
    let grace_minutes = late.grace_minutes.unwrap_or(0);
    Ok(LatePolicy { due, zone, grace_minutes, per_day, max_days: late.max_days })
}

/// The bundled zones give the same deadline on every machine.
fn zone(name: &str) -> Result<TimeZone, Flaw> {
    let zones = TimeZoneDatabase::bundled();
    zones.get(name).map_err(|_| {
        let names: Vec<_> = zones.available().map(|name| name.to_string()).collect();
        let example = crate::text::closest(name, names.iter().map(String::as_str));
        let help = format!("use a name such as \"{}\"", example.unwrap_or("America/New_York"));
        Flaw::new(format!("unknown time zone `{name}`"), help)
    })
}

fn deadline(due: &toml::Value, zone: Option<TimeZone>) -> Result<(Timestamp, TimeZone), Flaw> {
    let text = match due {
        toml::Value::Datetime(due) => due.to_string(),
        other => other.as_str().unwrap_or_default().trim().to_owned(),
    };
    let pieces = Pieces::parse(&text)
        .map_err(|_| Flaw::new("`due` is not a date and time", "write 2026-03-06T23:59:00"))?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or(time(23, 59, 59, 0)));
    let offset = pieces.to_numeric_offset().map(TimeZone::fixed);
    let read_in = offset.or_else(|| zone.clone()).ok_or_else(|| {
        Flaw::new("`due` could be in any time zone", "add one: zone = \"America/New_York\"")
    })?;
    let due = read_in.to_ambiguous_timestamp(clock).unambiguous().map_err(|_| {
        let cause = format!("the clocks change at {clock}, so it is not one moment");
        Flaw::new(cause, "add the offset from UTC, such as -05:00")
    })?;
    Ok((due, zone.unwrap_or(read_in)))
}
