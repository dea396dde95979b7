//! Reads times as LMSs write them and as spreadsheets and people rewrite them.
//!
//! No one format covers those, so a text is cut into date, clock and zone, and each is put into a
//! standard spelling for one of jiff's parsers. Its RFC 2822 parser is not among them, because that
//! takes `CST` to be Chicago's wherever the course is.

mod day;
mod zone;

use super::words::is_digits;
use day::DayOrder;
use jiff::civil::{DateTime, Time, time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use lazy_regex::regex;
use regex::Captures;

const ADVICE: &str = "Write it as 2026-03-09 or 2026-03-09 23:59";
const END_OF_DAY: Time = time(23, 59, 59, 0);

/// Reads the times of one column. An error reads on from the cell, as "is not a date" does.
pub struct DateReader<'a> {
    /// For times that name no zone.
    zone: Option<&'a TimeZone>,
    /// How to read 03/04/2026, where some other date of the column shows it.
    order: Option<DayOrder>,
}

/// A time that an LMS recorded, which names its own zone.
pub fn instant(text: &str) -> Option<Timestamp> {
    DateReader { zone: None, order: None }.time(text).ok()
}

/// A time that names no zone, as it stands on the clock.
pub fn clock_time(text: &str) -> Option<DateTime> {
    let time = DateReader { zone: Some(&TimeZone::UTC), order: None }.time(text).ok()?;
    Some(TimeZone::UTC.to_datetime(time))
}

impl<'a> DateReader<'a> {
    pub fn for_column<'c>(zone: &'a TimeZone, cells: impl Iterator<Item = &'c str>) -> Self {
        Self { zone: Some(zone), order: DayOrder::of_column(cells) }
    }

    /// To the second. A date alone means the end of that day.
    pub fn time(&self, text: &str) -> Result<Timestamp, String> {
        let text = text.trim();
        if let Ok(zoned) = text.parse::<ZonedDateTime>() {
            return Timestamp::from_second(zoned.timestamp().as_second()).map_err(unreadable);
        }
        // Older Sakai writes 20260306211000123, in UTC and with milliseconds.
        if text.len() == 17 && is_digits(text) {
            let civil = DateTime::strptime("%Y%m%d%H%M%S", &text[..14]).map_err(unreadable)?;
            return TimeZone::UTC.to_timestamp(civil).map_err(unreadable);
        }
        let with_clock = regex!(
            r"(?xi) ^ (?<date>.*?) (?:T|[\s,]+)
            (?<hour>\d{1,2}) : (?<minute>\d\d) (?: : (?<second>\d\d) (?:[.,]\d+)? )?
            \s* (?: (?<half>[ap]) \.? m\b \.? )?
            \s* (?<zone>.*) $"
        );
        let Some(parts) = with_clock.captures(text) else {
            return self.resolve(text, END_OF_DAY, "");
        };
        self.resolve(&parts["date"], clock(&parts).map_err(unreadable)?, &parts["zone"])
    }

    /// When the day began, if the text is a date alone.
    pub fn start_of_day(&self, text: &str) -> Option<Timestamp> {
        if text.contains(':') {
            return None;
        }
        self.resolve(text, Time::MIN, "").ok()
    }

    fn resolve(&self, date: &str, clock: Time, zone_name: &str) -> Result<Timestamp, String> {
        let date = day::parse(date, self.order).map_err(|why| format!("{why}. {ADVICE}"))?;
        let civil = date.to_datetime(clock);
        zone::find(zone_name, self.zone, civil)?.to_timestamp(civil).map_err(unreadable)
    }
}

fn clock(parts: &Captures) -> Result<Time, jiff::Error> {
    let second = parts.name("second").map_or("00", |second| second.as_str());
    let clock = format!("{}:{}:{second}", &parts["hour"], &parts["minute"]);
    match parts.name("half") {
        Some(half) => Time::strptime("%I:%M:%S %p", format!("{clock} {}m", half.as_str())),
        None => Time::strptime("%H:%M:%S", clock),
    }
}

fn unreadable(_: jiff::Error) -> String {
    format!("is not a time that can be read. {ADVICE}")
}

#[cfg(test)]
mod tests;
