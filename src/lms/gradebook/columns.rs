//! Which column of a gradebook takes the marks, out of how much, and with which decimal mark.

use super::cells::parse_number;
use super::{Decimal, Request, Target};
use crate::error::{Error, Result};
use crate::intake::sheet::{Links, Role, Sheet, words};
use crate::points::Points;
use crate::text::SafeText;
use regex::Regex;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// What Canvas, Blackboard, Brightspace, Sakai and Moodle put round an assignment's title.
static TRIMMINGS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)^assignment: |\s*(\((\d+|real)\)|\[.*\](\s*\|\d+)?|\|\d+|points grade\s*<.*>)$";
    Regex::new(pattern).expect("a fixed pattern")
});
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:\[(?:Total Pts: )?|MaxPoints:)(\d+(?:[.,]\d+)?)[\] >]")
        .expect("a fixed pattern")
});

/// The letters of what an LMS writes in place of a mark.
const STAND_INS: [&str; 8] =
    ["ex", "excused", "exempt", "na", "nograde", "needsgrading", "needsmarking", "inprogress"];

fn title_in(heading: &str) -> String {
    words(&trimmed(heading))
}

fn trimmed(heading: &str) -> String {
    TRIMMINGS.replace_all(&heading.nfkc().collect::<String>(), "").into_owned()
}

/// "Homework 3: recursion" is usually "Homework 3" in the gradebook, or the other way round.
fn short(title: &str) -> String {
    let title = trimmed(title).replace(" - ", ":");
    words(title.split([':', '(', ',', '–', '—']).next().unwrap_or_default()).replace(' ', "")
}

/// The column that `option` names: exactly, else loosely, else by its number.
pub fn named(sheet: &Sheet, name: &str, option: &str) -> Result<usize> {
    let readings: [fn(&str) -> String; 3] = [|name| name.trim().to_owned(), words, title_in];
    let mut found =
        readings.iter().map(|read| matching(sheet, |heading| read(heading) == read(name)));
    let by_number = || name.parse::<usize>().ok().filter(|n| (1..=sheet.width()).contains(n));
    match found.find(|found| !found.is_empty()).as_deref() {
        Some(&[column]) => Ok(column),
        Some(several) => {
            Err(choose(sheet, &format!("`{name}` fits more than one column"), several, option))
        }
        None => by_number().map(|number| number - 1).ok_or_else(|| {
            choose(
                sheet,
                &format!("there is no column `{name}`"),
                &matching(sheet, |_| true),
                option,
            )
        }),
    }
}

fn matching(sheet: &Sheet, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    let headings = sheet.headings().cells().enumerate();
    headings.filter(|(_, heading)| !heading.is_empty() && fits(heading)).map(|(at, _)| at).collect()
}

pub fn choose(sheet: &Sheet, why: &str, columns: &[usize], option: &str) -> Error {
    let listed =
        columns.iter().map(|&column| format!("\n  {:>3}  {}", column + 1, sheet.list([column])));
    let (name, listed) = (&sheet.name, listed.collect::<String>());
    Error::usage(format!("{name}: {why}. Give {option} one of these headings or numbers:{listed}"))
}

pub fn for_marks(sheet: &Sheet, links: &Links, title: &str, request: &Request) -> Result<usize> {
    if let Some(name) = &request.column {
        return named(sheet, name, "--column");
    }
    if request.to == Target::Sakai {
        return Ok(sheet.sakai_grade_column());
    }
    // "Lab 2: written part" is not "Lab 2: doubling", so one of the two must be the short form.
    let is_short = |title: &str| short(title) == title_in(title).replace(' ', "");
    let guesses = [
        matching(sheet, |heading| title_in(heading) == words(title)),
        matching(sheet, |other| {
            short(other) == short(title) && (is_short(other) || is_short(title))
        }),
        sheet.columns(Role::Grade),
        sole_free_column(sheet, links, title).into_iter().collect(),
    ];
    match guesses.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some(&[column]) => check_holds_no_text(sheet, links, column).map(|()| column),
        Some(several) => {
            Err(choose(sheet, "the marks could go in more than one column", several, "--column"))
        }
        None => {
            let free = matching(sheet, |heading| Role::of(heading).is_none());
            let all = if free.is_empty() { matching(sheet, |_| true) } else { free };
            Err(choose(sheet, &format!("no column is named after `{title}`"), &all, "--column"))
        }
    }
}

/// `Note` is French for a grade and English for a remark, so a guess must not cost anyone's words.
fn check_holds_no_text(sheet: &Sheet, links: &Links, column: usize) -> Result<()> {
    let is_text = |cell: &&str| {
        let letters: String = words(cell).chars().filter(|c| c.is_alphabetic()).collect();
        !letters.is_empty() && !STAND_INS.contains(&letters.as_str())
    };
    let mut cells = links.rows.keys().map(|&row| sheet.rows[row].cell(column));
    cells.find(is_text).map_or(Ok(()), |cell| {
        let (heading, cell) = (sheet.list([column]), SafeText::line(cell, 60));
        let why = format!("{heading} holds text, such as `{cell}`, so it may not be for marks");
        Err(choose(sheet, &why, &matching(sheet, |_| true), "--column"))
    })
}

/// A gradebook's only assignment, if it is still empty and bears no other number than the title.
fn sole_free_column(sheet: &Sheet, links: &Links, title: &str) -> Option<usize> {
    let is_bookkeeping = |heading: &str| {
        let heading = words(heading);
        let endings =
            ["section", "sections", "score", "points", "grade", "total", "account", "indicator"];
        endings.iter().any(|ending| heading.rsplit(' ').next() == Some(ending))
    };
    let [column] = matching(sheet, |h| Role::of(h).is_none() && !is_bookkeeping(h))[..] else {
        return None;
    };
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let number = digits(&title_in(sheet.headings().cell(column)));
    let is_empty = links.rows.keys().all(|&row| sheet.rows[row].cell(column).is_empty());
    (is_empty && !number.is_empty() && number == digits(title)).then_some(column)
}

/// What the gradebook says that the column is out of.
pub fn maximum(sheet: &Sheet, column: usize) -> Option<Points> {
    let in_heading = MAXIMUM.captures(sheet.headings().cell(column));
    let possible = sheet
        .body()
        .find(|(_, row)| row.cells().any(|cell| cell.eq_ignore_ascii_case("points possible")));
    let beside = sheet.columns(Role::MaximumGrade).first().copied();
    let beside = beside.filter(|_| sheet.role(column) == Some(Role::Grade));
    let stated = in_heading
        .and_then(|found| parse_number(&found[1]))
        .or_else(|| parse_number(possible?.1.cell(column)))
        .or_else(|| sheet.body().find_map(|(_, row)| parse_number(row.cell(beside?))));
    // Extra credit is out of nothing.
    stated.filter(|&points| points > Points::ZERO)
}

/// As the column's own numbers have it, or else the sheet's, or else as its separator suggests.
pub fn decimal(sheet: &Sheet, column: usize) -> Decimal {
    let mark_of = |cell: &str| {
        let (whole, fraction) = cell.split_once(['.', ','])?;
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let is_decimal = is_digits(whole) && is_digits(fraction) && fraction.len() != 3;
        is_decimal.then(|| if cell.contains(',') { Decimal::Comma } else { Decimal::Point })
    };
    let others = (0..sheet.width()).filter(|&other| sheet.role(other) != Some(Role::Id));
    let mut columns = [column].into_iter().chain(others);
    let seen =
        columns.find_map(|column| sheet.body().find_map(|(_, row)| mark_of(row.cell(column))));
    seen.unwrap_or(if sheet.delimiter == b';' { Decimal::Comma } else { Decimal::Point })
}
