//! Reads the zone that follows a clock time, and never guesses at an abbreviation.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use lazy_regex::regex_captures;

/// `name` may be empty. `home` is the course's own zone, and `civil` the time that is being read.
pub fn find(
    name: &str,
    home: Option<&TimeZone>,
    civil: DateTime,
) -> Result<TimeZone, &'static str> {
    let name = name.trim_matches(['(', ')', '[', ']', ' ']);
    if ["z", "utc", "gmt"].contains(&name.to_lowercase().as_str()) {
        return Ok(TimeZone::UTC);
    }
    if let Some((_, sign, hours, minutes)) =
        regex_captures!(r"(?i)^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$", name)
    {
        return fixed_offset(sign, hours, minutes).or(Err("has an impossible offset"));
    }
    // EST and its like mean different things in different countries, so only the home zone's count.
    if let Some(home) = home
        && (name.is_empty() || is_abbreviated_as(home, civil, name))
    {
        return Ok(home.clone());
    }
    // The database has `EST` and `CET` too, but nothing with a slash is ambiguous.
    if name.contains('/')
        && let Ok(zone) = TimeZone::get(name)
    {
        return Ok(zone);
    }
    Err("names no known zone. Write one as -05:00 or America/New_York")
}

/// Read as a duration, since jiff's parser of offsets takes neither `-5` nor `+530`.
fn fixed_offset(sign: &str, hours: &str, minutes: &str) -> Result<TimeZone, jiff::Error> {
    let duration: SignedDuration = format!("{sign}PT{hours}H{minutes:0>2}M").parse()?;
    Ok(TimeZone::fixed(Offset::try_from(duration)?))
}

fn is_abbreviated_as(zone: &TimeZone, civil: DateTime, name: &str) -> bool {
    let Ok(zoned) = zone.to_zoned_datetime(civil) else { return false };
    zoned.strftime("%Z").to_string().eq_ignore_ascii_case(name)
}
