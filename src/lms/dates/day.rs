//! Reads the date in a time. Only its numbers and the name of its month count, so weekdays,
//! `th`, `de` and punctuation need no formats of their own.

use crate::lms::words::words;
use jiff::civil::Date;
use lazy_regex::regex;

/// In English, German, French, Spanish, Dutch, Italian and Portuguese, as [`words`] gives them. jiff
/// knows the first of each.
const MONTHS: [&str; 12] = [
    "jan january januar janvier janv enero januari gennaio janeiro",
    "feb february februar fevrier fevr febrero februari febbraio fevereiro",
    "mar march marz mars marzo maart marco",
    "apr april avril avr abril aprile",
    "may mai mayo mei maggio maio",
    "jun june juni juin junio giugno junho",
    "jul july juli juillet juil julio luglio julho",
    "aug august aout agosto augustus",
    "sep sept september septembre septiembre settembre setembro",
    "oct october oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december dezember decembre diciembre dicembre dezembro",
];

const NOT_A_DATE: &str = "is not a date";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    /// What dates such as 14/3/2026 show, unless two of them disagree.
    pub fn of_column<'c>(cells: impl Iterator<Item = &'c str>) -> Option<Self> {
        let mut shown = None;
        for cell in cells.filter(|cell| named_month(cell).is_none()) {
            let order = match numbers(cell)[..] {
                [13..=31, 1..=12, _, ..] => Self::DayFirst,
                [1..=12, 13..=31, _, ..] => Self::MonthFirst,
                _ => continue,
            };
            if shown.is_some_and(|earlier| earlier != order) {
                return None;
            }
            shown = Some(order);
        }
        shown
    }
}

pub fn parse(text: &str, column_order: Option<DayOrder>) -> Result<Date, &'static str> {
    let numbers = numbers(text);
    if let Some(month) = named_month(text) {
        let ([year @ 1000..=9999, day] | [day, year]) = numbers[..] else { return Err(NOT_A_DATE) };
        let date = Date::strptime("%Y-%b-%d", format!("{}-{month}-{day}", full_year(year)));
        return date.or(Err(NOT_A_DATE));
    }
    match numbers[..] {
        [year @ 1000..=9999, month, day] => {
            Date::strptime("%Y-%m-%d", format!("{year}-{month}-{day}")).or(Err(NOT_A_DATE))
        }
        [first, second, year] => {
            // Those who write dots put the day first.
            let order = if text.contains('.') { Some(DayOrder::DayFirst) } else { column_order };
            parse_year_last(&format!("{first}/{second}/{}", full_year(year)), order)
        }
        _ => Err(NOT_A_DATE),
    }
}

/// `order` is needed only if the two readings are different dates.
fn parse_year_last(text: &str, order: Option<DayOrder>) -> Result<Date, &'static str> {
    let month_first = Date::strptime("%m/%d/%Y", text);
    let Ok(day_first) = Date::strptime("%d/%m/%Y", text) else {
        return month_first.or(Err(NOT_A_DATE));
    };
    let Ok(month_first) = month_first else { return Ok(day_first) };
    match order {
        Some(DayOrder::DayFirst) => Ok(day_first),
        Some(DayOrder::MonthFirst) => Ok(month_first),
        None if day_first == month_first => Ok(day_first),
        None => Err("could be day first or month first"),
    }
}

/// jiff's `%y` would put 69 and later in the last century.
fn full_year(year: u32) -> u32 {
    if year < 100 { 2000 + year } else { year }
}

fn numbers(text: &str) -> Vec<u32> {
    let runs = regex!("[0-9]+").find_iter(text);
    runs.map(|digits| digits.as_str().parse().unwrap_or(u32::MAX)).collect()
}

/// Its English abbreviation. The last such word counts, since `mar.` is Tuesday in French.
fn named_month(text: &str) -> Option<&'static str> {
    for word in words(text).rsplit(' ') {
        for names in MONTHS {
            if names.split(' ').any(|name| name == word) {
                return names.split(' ').next();
            }
        }
    }
    None
}
