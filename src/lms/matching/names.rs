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
        for key in name_keys(known.student.name.as_deref().unwrap_or(known.id)) {
            students_by_key.entry(key).or_default().push(index);
        }
    }
    let mut rows = StudentsByRow::new();
    let mut rows_of_student = vec![0; students.len()];
    for (&row, name) in names_by_row {
        let mut found = BTreeSet::<usize>::new();
        for key in name_keys(name) {
            found.extend(students_by_key.get(&key).into_iter().flatten());
        }
        for &student in &found {
            rows_of_student[student] += 1;
        }
        rows.insert(row, found.into_iter().collect());
    }
    rows.retain(|_, found| matches!(found[..], [student] if rows_of_student[student] == 1));
    rows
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
