//! The spellings that are read, and those that are refused.

use super::*;

fn read(text: &str, column: &[&str]) -> Result<String, String> {
    let zone = TimeZone::get("America/New_York").unwrap();
    DateReader::for_column(&zone, column.iter().copied()).time(text).map(|time| time.to_string())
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
        "vendredi 6 mars 2026, 16:10",
        "viernes, 6 de marzo de 2026, 16:10",
        "March 6th, 2026 at 4:10 p.m.",
        "2026 Mar 06 04:10PM (est)",
        "2026年3月6日 16:10",
        "6. 3. 26, 16:10:00,5",
        "Fri, 06 Mar 2026 16:10:00 -0500",
        "Fri, 06 Mar 2026 21:10:00 GMT",
        "Fri Mar 06 2026 16:10:00 GMT-0500",
        "2026-03-06 16:10 UTC-5",
        "2026-03-07 2:40 +530",
        "2026-03-06 22:10 [Europe/Paris]",
        "20260306T221000+0100[Europe/Paris]",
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
fn a_date_with_one_reading_needs_no_help_from_its_column() {
    for (text, end_of_day) in [
        ("3/3/2026", "2026-03-04T04:59:59Z"),
        ("14/3/2026", "2026-03-15T03:59:59Z"),
        ("3-14-26", "2026-03-15T03:59:59Z"),
        ("3.14.2026", "2026-03-15T03:59:59Z"),
        ("mar. 3 février 2026", "2026-02-04T04:59:59Z"),
        ("1 Jan 70", "2070-01-02T04:59:59Z"),
    ] {
        assert_eq!(read(text, &[]).as_deref(), Ok(end_of_day), "{text}");
    }
}

#[test]
fn a_time_from_an_lms_must_name_its_zone() {
    assert_eq!(instant("2026-03-06 21:10 Z\n"), "2026-03-06T21:10:00Z".parse().ok());
    assert_eq!(instant("2026-03-06 21:10"), None);
}

#[test]
fn what_is_not_a_time_is_refused() {
    for (text, why) in [
        ("46090", "is not a date"),
        ("soon", "is not a date"),
        ("March 2026", "is not a date"),
        ("2026-02-30", "is not a date"),
        ("13/13/2026", "is not a date"),
        ("2026-03-06 25:00", "is not a time"),
        ("2026-03-06 16:10 pm", "is not a time"),
        ("2026-03-06 0:10 am", "is not a time"),
        ("2026-03-06 16:10 +30:00", "has an impossible offset"),
        ("2026-03-06 16:10 CET", "names no known zone"),
        ("2026-03-06 16:10 EDT", "names no known zone"),
        ("Fri, 06 Mar 2026 16:10:00 CST", "names no known zone"),
    ] {
        assert!(read(text, &[]).is_err_and(|error| error.starts_with(why)), "{text}");
    }
}
