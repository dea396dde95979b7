//! Matches rows to students by name, where no id fits. Names are not unique, so a row is matched
//! only when its name occurs once on each side.

use super::directory::{KnownStudent, StudentsByRow};
use crate::lms::words::words;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Bounds the work on a cell that holds a paragraph.
const MOST_WORDS: usize = 12;

pub fn match_names(
    names_by_row: &BTreeMap<usize, String>,
    students: &[KnownStudent],
) -> StudentsByRow {
    let mut students_by_key = HashMap::<String, Vec<usize>>::new();
    for (index, known) in students.iter().enumerate() {
        for key in keys_of(known) {
            students_by_key.entry(key).or_default().push(index);
        }
    }
    let mut rows = StudentsByRow::new();
    let mut rows_by_key = HashMap::<String, usize>::new();
    for (&row, name) in names_by_row {
        let mut found = BTreeSet::<usize>::new();
        for key in name_keys(name) {
            // Two students of one name are enough to show that the row is neither's.
            found.extend(students_by_key.get(&key).into_iter().flatten().take(2));
            *rows_by_key.entry(key).or_default() += 1;
        }
        rows.insert(row, found.into_iter().collect());
    }
    rows.retain(|row, found| {
        let [student] = found[..] else { return false };
        // No other row may have any of the student's keys.
        let own = name_keys(&names_by_row[row]);
        let mut keys = keys_of(&students[student]).into_iter();
        keys.all(|key| rows_by_key.get(&key).is_none_or(|&rows| rows == 1 && own.contains(&key)))
    });
    rows
}

/// As [`match_names`], where the words must come in the same order, so `Wei Li` is not `Li Wei`.
pub fn match_in_order(
    names_by_row: &BTreeMap<usize, String>,
    students: &[KnownStudent],
) -> StudentsByRow {
    let mut by_name = HashMap::<String, (Vec<usize>, Vec<usize>)>::new();
    for (&row, name) in names_by_row {
        by_name.entry(words(name).replace(' ', "")).or_default().0.push(row);
    }
    for (index, known) in students.iter().enumerate() {
        let Some(name) = &known.student.name else { continue };
        by_name.entry(words(name).replace(' ', "")).or_default().1.push(index);
    }
    let pairs = by_name.into_values().filter(|(rows, found)| rows.len() == 1 && found.len() == 1);
    pairs.map(|(rows, found)| (rows[0], found)).collect()
}

fn keys_of(known: &KnownStudent) -> BTreeSet<String> {
    name_keys(known.student.name.as_deref().unwrap_or(known.id))
}

/// A name run together, starting from each of its words, so that "Doe, Jane" meets "janedoe".
fn name_keys(name: &str) -> BTreeSet<String> {
    let name = words(name);
    let mut parts: Vec<_> = name.split_whitespace().take(MOST_WORDS).collect();
    let mut keys = BTreeSet::new();
    for _ in 0..parts.len() {
        keys.insert(parts.concat());
        parts.rotate_left(1);
    }
    keys
}

/// Whether two names have a word in common.
pub fn names_overlap(one: &str, other: &str) -> bool {
    let other = words(other);
    words(one).split(' ').any(|word| other.split(' ').any(|other_word| other_word == word))
}
