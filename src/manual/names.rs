//! Whether the opening comments name enough authors.
//!
//! No program can tell a name from a heading, so whatever could be a name counts as one. A missed
//! flag costs a marker a glance at the top of the file, where a false one costs a review.

use super::shown_file::ShownFile;
use crate::locate::Candidate;
use crate::results::{Flag, FlagKind, Location};
use crate::syntax::{ParseBudget, Passage, PassageKind};
use crate::text::{SafeText, count};
use lazy_regex::{Lazy, lazy_regex};
use regex::Regex;

const MOST_WORDS: usize = 5;
/// More than any team, and few enough to compare each with the rest.
const MOST_NAMES: usize = 200;

/// A mark, a joining word, a wide gap, or the `2.` or `Name 2` that numbers the next person.
static SEPARATOR: Lazy<Regex> = lazy_regex!(
    r"(?i)[,;:&+/|\t]|\s(?:and|with|by|[-–—]+|\(?\d[.)]|(?:name|partner|student|author) ?#?\d)\s|\s{3,}"
);

/// A flag unless some file's opening comments could name `wanted` people. What the starter says
/// there, such as `YOUR NAME`, names nobody.
pub fn missing_names(wanted: usize, files: &[ShownFile], starter: &[Candidate]) -> Option<Flag> {
    let mut given = Vec::new();
    for file in starter {
        let passages = file.language.split_passages(&file.source.text, &mut ParseBudget::default());
        given.extend(possible_names(&comments(passages)));
    }
    let (mut best_file, mut most_names) = (files.first()?, Vec::new());
    let mut budget = ParseBudget::default();
    for file in files {
        let mut opening = file.passages(&mut budget);
        opening.truncate(
            opening.iter().take_while(|passage| passage.kind != PassageKind::Code).count(),
        );
        let mut names = possible_names(&comments(opening));
        names.retain(|name| !given.contains(name));
        if names.len() >= wanted {
            return None;
        }
        if names.len() > most_names.len() {
            (best_file, most_names) = (file, names);
        }
    }
    let seen = match most_names.as_slice() {
        [] => "none was found".to_owned(),
        names => format!("it names only {}", SafeText::line(&names.join(", "), 200)),
    };
    let reason = format!("The opening comment should name {}; {seen}.", count(wanted, "author"));
    Some(
        Flag::new(FlagKind::Names, reason)
            .with_places(vec![Location::new(&best_file.listing.path, 1)]),
    )
}

fn comments(passages: Vec<Passage>) -> String {
    let comments = passages.into_iter().filter(|passage| passage.kind == PassageKind::Comment);
    comments.map(|passage| passage.text + "\n").collect()
}

/// The different short runs of words between a line's separators.
fn possible_names(comments: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in comments.lines() {
        let (is_labelled, line) = match line.split_once(':') {
            Some((_, rest)) => (true, rest),
            None => (false, line),
        };
        let line = line.trim_matches(|c: char| !c.is_alphanumeric());
        let parts: Vec<&str> = SEPARATOR.split(line).collect();
        for part in &parts {
            let words: Vec<&str> = part.split_whitespace().filter(|word| is_word(word)).collect();
            let could_be_name = match words.len() {
                // `Ada` in a list of people, but not `Lab` in `Lab 9`.
                1 => is_labelled || (parts.len() > 1 && words[0] == part.trim()),
                length => (2..=MOST_WORDS).contains(&length),
            };
            let name = words.join(" ");
            if could_be_name && names.len() < MOST_NAMES && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// Letters of any script, as in `O'Tarn` or `J.`, and no number or address.
fn is_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && !word.contains(|c: char| c.is_ascii_digit() || c == '@')
}

#[cfg(test)]
mod tests {
    use super::possible_names;

    #[test]
    fn two_invented_names_are_found_however_they_are_laid_out() {
        for comment in [
            ";; Ada Quill and Bo Tarn\n;; CS101 Lab 2",
            "; Lab 2\n; Partners: Ada Quill, Bo Tarn",
            ";;; Names: ada quill & bo tarn",
            "#|\nCS101 Fall 2016, lab 2\nAda Quill\nBo van Tarn\n|#",
            "/**\n * @author Ada Quill\n * @author Bo O'Tarn\n */",
            "# Partner 1: Ada Quill (aq@example.edu)\n# Partner 2: Émile Tarn 70012345",
            "// Lab 2 - Ada Quill / Bo Tarn",
            "; Lab 2 by Ada and Bo",
            "; Ada & Bo",
            ";; Lab 1\n;; Name 1 Ada Quill\n;; Name 2 Bo Tarn",
            ";; Name 1 Ada Quill Name 2 Bo Tarn",
            ";; 1. Ada Quill 2. Bo Tarn",
            ";; Authors: (1) Ada Quill (2) Bo Tarn",
            "# Ada Winter, Bo Hall",
            "# 姓名: 王小明, 李小华",
        ] {
            let names = possible_names(comment);
            assert_eq!(names.len(), 2, "{comment}: {names:?}");
        }
    }

    #[test]
    fn numbered_headings_empty_labels_and_prose_are_not_names() {
        for comment in [
            ";; Lab 2\n;; CS101, Fall 2016",
            ";; Names:\n\n;; ----------\n;; Problem 1",
            ";; This file holds all of the answers to the lab",
        ] {
            assert_eq!(possible_names(comment), [""; 0], "{comment}");
        }
    }
}
