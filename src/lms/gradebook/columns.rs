//! Finds the column that an option names, or guesses the one for the marks. A wrong guess would
//! overwrite another assignment's marks, so any doubt is an error that lists the choices.

use crate::error::{Error, Result};
use crate::lms::matching::RowLinks;
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::words;
use crate::text::SafeText;
use lazy_regex::regex;
use unicode_normalization::UnicodeNormalization;

/// The letters of what an LMS writes in place of a mark.
const PLACEHOLDERS: [&str; 8] =
    ["ex", "excused", "exempt", "na", "nograde", "needsgrading", "needsmarking", "inprogress"];
/// The last word of a heading that is not an assignment's, such as `Current Score`.
const BOOKKEEPING: [&str; 8] =
    ["section", "sections", "score", "points", "grade", "total", "account", "indicator"];

/// The column that `option` names: exactly, else loosely, else by its number.
pub fn named(sheet: &Sheet, name: &str, option: &str) -> Result<usize> {
    let found = first_that_finds_any([
        matching(sheet, |heading| heading.trim() == name.trim()),
        matching(sheet, |heading| words(heading) == words(name)),
        matching(sheet, |heading| title_in(heading) == title_in(name)),
    ]);
    if let [column] = found[..] {
        return Ok(column);
    }
    if !found.is_empty() {
        let why = format!("`{name}` fits more than one column");
        return Err(ask_for_column(sheet, &why, &found, option));
    }
    if let Ok(number) = name.parse::<usize>()
        && (1..=sheet.width()).contains(&number)
    {
        return Ok(number - 1);
    }
    Err(ask_for_column(sheet, &format!("there is no column `{name}`"), &all_headed(sheet), option))
}

/// `title` is the rubric's.
pub fn guess_for_marks(sheet: &Sheet, links: &RowLinks, title: &str) -> Result<usize> {
    let found = first_that_finds_any([
        matching(sheet, |heading| title_in(heading) == words(title)),
        matching(sheet, |heading| one_shortens_the_other(heading, title)),
        sheet.columns(ColumnRole::Grade),
        Vec::from_iter(sole_free_column(sheet, links, title)),
    ]);
    if let [column] = found[..] {
        check_holds_no_text(sheet, links, column)?;
        return Ok(column);
    }
    if !found.is_empty() {
        let why = "the marks could go in more than one column";
        return Err(ask_for_column(sheet, why, &found, "--column"));
    }
    let unfamiliar = matching(sheet, |heading| ColumnRole::of(heading).is_none());
    let choices = first_that_finds_any([unfamiliar, all_headed(sheet)]);
    Err(ask_for_column(sheet, &format!("no column is named after `{title}`"), &choices, "--column"))
}

pub fn ask_for_column(sheet: &Sheet, why: &str, choices: &[usize], option: &str) -> Error {
    let mut message =
        format!("{}: {why}. Give {option} one of these headings or numbers:", sheet.name);
    for &column in choices {
        message.push_str(&format!("\n  {:>3}  {}", column + 1, sheet.quote_heading(column)));
    }
    Error::usage(message)
}

fn matching(sheet: &Sheet, fits: impl Fn(&str) -> bool) -> Vec<usize> {
    all_headed(sheet).into_iter().filter(|&column| fits(sheet.headings().cell(column))).collect()
}

fn all_headed(sheet: &Sheet) -> Vec<usize> {
    (0..sheet.width()).filter(|&column| !sheet.headings().cell(column).is_empty()).collect()
}

fn first_that_finds_any(searches: impl IntoIterator<Item = Vec<usize>>) -> Vec<usize> {
    searches.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// Drops what an LMS puts round an assignment's title, such as Canvas's `(551)`, Moodle's
/// `Assignment: ` and `(Real)`, Blackboard's `[Total Pts: 10 Score] |88` or Brightspace's
/// `Points Grade <Numeric MaxPoints:10>`.
fn without_lms_additions(heading: &str) -> String {
    let additions = regex!(
        r"(?i)^assignment: |\s*(\((\d+|real)\)|\[.*\](\s*\|\d+)?|\|\d+|points grade(\s*<.*>)?)$"
    );
    additions.replace_all(&heading.nfkc().collect::<String>(), "").into_owned()
}

fn title_in(heading: &str) -> String {
    words(&without_lms_additions(heading))
}

/// `homework3` for "Homework 3: recursion".
fn short_title(title: &str) -> String {
    let title = without_lms_additions(title).replace(" - ", ":");
    words(title.split([':', '(', ',', '–', '—']).next().unwrap_or_default()).replace(' ', "")
}

fn is_short(title: &str) -> bool {
    short_title(title) == title_in(title).replace(' ', "")
}

/// "Lab 2" is "Lab 2: doubling", but "Lab 2: written part" is not.
fn one_shortens_the_other(one: &str, other: &str) -> bool {
    short_title(one) == short_title(other) && (is_short(one) || is_short(other))
}

/// `Note` is French for a grade and English for a remark, so a guess must not cost anyone's words.
fn check_holds_no_text(sheet: &Sheet, links: &RowLinks, column: usize) -> Result<()> {
    for &row in links.rows.keys() {
        let cell = sheet.rows[row].cell(column);
        let letters: String = words(cell).chars().filter(|c| c.is_alphabetic()).collect();
        if !letters.is_empty() && !PLACEHOLDERS.contains(&letters.as_str()) {
            let heading = sheet.quote_heading(column);
            let cell = SafeText::line(cell, 60);
            let why = format!("{heading} holds text, such as `{cell}`, so it may not be for marks");
            return Err(ask_for_column(sheet, &why, &all_headed(sheet), "--column"));
        }
    }
    Ok(())
}

/// A gradebook's only assignment, if it is still empty and bears the title's number, as `HW3` does
/// for "Homework 3".
fn sole_free_column(sheet: &Sheet, links: &RowLinks, title: &str) -> Option<usize> {
    let [column] = matching(sheet, could_be_an_assignment)[..] else { return None };
    let number = digits_in(&title_in(sheet.headings().cell(column)));
    let is_empty = links.rows.keys().all(|&row| sheet.rows[row].cell(column).is_empty());
    if is_empty && !number.is_empty() && number == digits_in(title) { Some(column) } else { None }
}

fn could_be_an_assignment(heading: &str) -> bool {
    let heading_words = words(heading);
    let last_word = heading_words.rsplit(' ').next().unwrap_or_default();
    ColumnRole::of(heading).is_none() && !BOOKKEEPING.contains(&last_word)
}

fn digits_in(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}
