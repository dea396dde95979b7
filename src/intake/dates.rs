//! Times as LMSs write them and as spreadsheets and people rewrite them.

use super::sheet::words;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use regex::Regex;
use std::sync::LazyLock;

const MONTHS: [&str; 12] = [
    "jan january januar janvier enero",
    "feb february februar fevrier febrero",
    "mar march marz mars marzo",
    "apr april avril abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juillet julio",
    "aug august aout agosto",
    "sep sept september septembre septiembre",
    "oct october oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dezember decembre diciembre",
];

const ADVICE: &str = "Write it as 2026-03-09 or 2026-03-09 23:59";

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?";
    Regex::new(&format!(r"(?i)^(.*?)(?:T|[\s,]+){clock}\s*(.*)$")).expect("a fixed pattern")
});
static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$").expect("a fixed pattern")
});

/// How to read the times of one column.
pub struct Calendar<'a> {
    /// For times that name no zone.
    pub zone: Option<&'a TimeZone>,
    /// Whether 03/04/2026 is in April, where some other date of the column shows it.
    day_first: Option<bool>,
}

/// A time that an LMS recorded, which names its own zone.
pub fn instant(text: &str) -> Option<Timestamp> {
    Calendar { zone: None, day_first: None }.time(text).ok()
}

impl<'a> Calendar<'a> {
    pub fn for_column<'c>(zone: &'a TimeZone, cells: impl Iterator<Item = &'c str>) -> Self {
        let orders = cells.filter_map(|cell| match numbers(cell)[..] {
            [13..=31, 1..=12, _, ..] if month(cell).is_none() => Some(true),
            [1..=12, 13..=31, _, ..] if month(cell).is_none() => Some(false),
            _ => None,
        });
        let orders: Vec<_> = orders.collect();
        let day_first = orders.first().copied().filter(|first| orders.iter().all(|o| o == first));
        Self { zone: Some(zone), day_first }
    }

    /// To the second. A date alone means the end of that day.
    pub fn time(&self, text: &str) -> Result<Timestamp, String> {
        let text = text.trim();
        let unreadable = || format!("is not a time that can be read. {ADVICE}");
        if let Ok(zoned) = text.parse::<ZonedDateTime>() {
            return Timestamp::from_second(zoned.timestamp().as_second()).map_err(|_| unreadable());
        }
        let (civil, zone) = if text.len() == 17 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            (DateTime::strptime("%Y%m%d%H%M%S", &text[..14]).map_err(|_| unreadable())?, "Z")
        } else if let Some(found) = CLOCK.captures(text) {
            let clock = clock(&found).ok_or_else(unreadable)?;
            (self.date(&found[1])?.to_datetime(clock), found.get(6).map_or("", |m| m.as_str()))
        } else {
            (self.date(text)?.at(23, 59, 59, 0), "")
        };
        self.zone_named(zone, civil)?.to_timestamp(civil).map_err(|_| unreadable())
    }

    /// When the day began, if the text is a date alone.
    pub fn start_of_day(&self, text: &str) -> Option<Timestamp> {
        if text.contains(':') {
            return None;
        }
        self.zone?.to_timestamp(self.date(text.trim()).ok()?.at(0, 0, 0, 0)).ok()
    }

    fn date(&self, text: &str) -> Result<Date, String> {
        let (year, month, day) = match (month(text), numbers(text).as_slice()) {
            (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => (year, month, day),
            (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
            (None, &[first, second, year]) => {
                let day_first = match (first, second) {
                    _ if text.contains('.') || first > 12 || first == second => {
                        first == second || second <= 12
                    }
                    (_, 13..) => false,
                    _ => self
                        .day_first
                        .ok_or(format!("could be day first or month first. {ADVICE}"))?,
                };
                if day_first { (year, second, first) } else { (year, first, second) }
            }
            _ => (0, 0, 0),
        };
        let year = if year < 100 { year + 2000 } else { year };
        let small = |number: i16| i8::try_from(number).unwrap_or(0);
        Date::new(year, small(month), small(day)).map_err(|_| format!("is not a date. {ADVICE}"))
    }

    fn zone_named(&self, name: &str, civil: DateTime) -> Result<TimeZone, String> {
        let name = name.trim_matches(['(', ')', '[', ']', ' ']);
        if ["z", "utc", "gmt"].contains(&name.to_lowercase().as_str()) {
            return Ok(TimeZone::UTC);
        }
        if let Some(found) = OFFSET.captures(name) {
            let part = |at| found.get(at).and_then(|m| m.as_str().parse().ok()).unwrap_or(0);
            let seconds: i32 = part(2) * 3600 + part(3) * 60;
            let offset = Offset::from_seconds(if &found[1] == "-" { -seconds } else { seconds });
            return offset.map(TimeZone::fixed).map_err(|_| "has an impossible offset".to_owned());
        }
        // EST and its like mean different things in different countries.
        let is_called = |zone: &&TimeZone| {
            let there = zone.to_zoned_datetime(civil).map(|zoned| zoned.strftime("%Z").to_string());
            name.is_empty() || there.is_ok_and(|there| there.eq_ignore_ascii_case(name))
        };
        let by_place = || name.contains('/').then(|| TimeZone::get(name).ok()).flatten();
        let zone = self.zone.filter(is_called).cloned().or_else(by_place);
        zone.ok_or("names no known zone. Write one as -05:00 or America/New_York".to_owned())
    }
}

fn clock(found: &regex::Captures) -> Option<Time> {
    let part = |at| found.get(at).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
    let hour = match (part(2)?, found.get(5).map(|half| half.as_str().eq_ignore_ascii_case("p"))) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(after_noon)) => hour % 12 + if after_noon { 12 } else { 0 },
        _ => return None,
    };
    Time::new(hour, part(3)?, part(4)?, 0).ok()
}

fn numbers(text: &str) -> Vec<i16> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.parse().unwrap_or(i16::MAX)).collect()
}

fn month(text: &str) -> Option<i16> {
    let number = |word| MONTHS.iter().position(|names| names.split(' ').any(|name| name == word));
    words(text).rsplit(' ').find_map(number).map(|index| index as i16 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, column: &[&str]) -> Result<String, String> {
        let zone = TimeZone::get("America/New_York").unwrap();
        Calendar::for_column(&zone, column.iter().copied()).time(text).map(|time| time.to_string())
    }

    #[test]
    fn every_spelling_of_one_moment_reads_alike() {
        for text in [
            "2026-03-06T21:10:00Z",
            "2026-03-06T21:10:00.731Z",
            "20260306211000123",
            "2026-03-06 13:10:00.000000000 -08:00",
            "2026-03-06 21:10:00 UTC",
            "2026-03-06T22:10+01:00[Europe/Paris]",
            "2026-03-06 22:10 Europe/Paris",
            "2026-03-06 16:10 America/New_York",
            "2026-03-06 16:10",
            "2026/3/6 4:10 pm",
            "06.03.2026 16:10",
            "6-Mar-26 16:10",
            "Friday, 6 March 2026, 4:10\u{202f}PM",
            "Friday, March 6, 2026 4:10:00 PM EST",
            "Freitag, 6. März 2026, 16:10",
        ] {
            assert_eq!(read(text, &[]).as_deref(), Ok("2026-03-06T21:10:00Z"), "{text}");
        }
    }

    #[test]
    fn a_date_alone_lasts_all_day_and_midnight_starts_it() {
        assert_eq!(read("2026-03-09", &[]).unwrap(), "2026-03-10T03:59:59Z");
        assert_eq!(read("2026-03-09 12:00 AM", &[]).unwrap(), "2026-03-09T04:00:00Z");
    }

    #[test]
    fn the_order_of_day_and_month_is_never_guessed() {
        assert!(read("3/9/2026", &[]).unwrap_err().contains("day first or month first"));
        assert!(read("3/9/2026", &["3/14/2026", "14/3/2026"]).is_err());
        assert_eq!(read("3/9/2026", &["3/14/2026"]).unwrap(), "2026-03-10T03:59:59Z");
        assert_eq!(read("9/3/26", &["14/3/26"]).unwrap(), "2026-03-10T03:59:59Z");
    }

    #[test]
    fn what_is_not_a_time_is_refused() {
        for text in ["46090", "soon", "2026-02-30", "2026-03-06 25:00", "2026-03-06 16:10 CET"] {
            assert!(read(text, &[]).is_err(), "{text}");
        }
    }
}
