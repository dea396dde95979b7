//! Looks students up by an id as it reads after a spreadsheet, or a person, has been over it.
//! Students are given by their indexes in the list that the directory was made from.

use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::is_digits;
use crate::results::Student;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

/// Each member's result lists all the others, so a team takes room with the square of its size.
pub const LARGEST_TEAM: usize = 100;

/// Whom a row could be: someone in a download, or in the results.
#[derive(Clone, Copy)]
pub struct KnownStudent<'a> {
    pub id: &'a str,
    pub student: &'a Student,
}

/// For each row that matches anyone, the students that it matches.
pub type StudentsByRow = BTreeMap<usize, Vec<usize>>;

#[derive(Default)]
pub struct IdDirectory {
    ids: KeyIndex,
    aliases: KeyIndex,
}

impl IdDirectory {
    pub fn of(students: &[KnownStudent]) -> Self {
        let mut directory = Self::default();
        for (index, known) in students.iter().enumerate() {
            directory.ids.add(known.id, index);
            for alias in known.student.other_ids.iter().chain(&known.student.email) {
                directory.aliases.add(alias, index);
            }
        }
        directory
    }

    /// Everyone whom one typed key could mean.
    pub fn find(&self, key: &str) -> &[usize] {
        match self.ids.find(key) {
            [] => self.aliases.find(key),
            found => found,
        }
    }

    /// Reads a column as ids or as aliases, whichever fits more of it.
    pub(super) fn match_column(&self, sheet: &Sheet, column: usize) -> StudentsByRow {
        let holds_aliases = self.aliases.hits(sheet, column) > self.ids.hits(sheet, column);
        let main = if holds_aliases { &self.aliases } else { &self.ids };
        let spare = if holds_aliases { &self.ids } else { &self.aliases };
        let mut matched_exactly = BTreeSet::<usize>::new();
        for cell in sheet.cells_under(column).collect::<BTreeSet<_>>() {
            matched_exactly.extend(main.exact.get(cell).into_iter().flatten());
        }
        let mut rows = StudentsByRow::new();
        for (index, row) in sheet.body() {
            let cell = row.cell(column);
            let mut found = main.find(cell);
            // A number from the other system could be somebody else's.
            if found.is_empty() && !is_digits(&loose_key(cell)) {
                found = spare.find(cell);
            }
            // A row that fits more than any team is refused, whoever the rest are.
            let mut found = found[..found.len().min(LARGEST_TEAM + 1)].to_vec();
            // Where both `7` and `007` have a row, they are two students.
            if !main.exact.contains_key(cell) && found.len() <= LARGEST_TEAM {
                found.retain(|student| !matched_exactly.contains(student));
            }
            if !found.is_empty() {
                rows.insert(index, found);
            }
        }
        rows
    }
}

#[derive(Default)]
struct KeyIndex {
    exact: HashMap<String, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl KeyIndex {
    fn add(&mut self, key: &str, student: usize) {
        push_once(self.exact.entry(key.to_owned()).or_default(), student);
        push_once(self.loose.entry(loose_key(key)).or_default(), student);
    }

    fn find(&self, cell: &str) -> &[usize] {
        if cell.is_empty() {
            return &[];
        }
        let found = self.exact.get(cell).or_else(|| self.loose.get(&loose_key(cell)));
        found.map_or(&[], Vec::as_slice)
    }

    fn hits(&self, sheet: &Sheet, column: usize) -> usize {
        sheet.cells_under(column).filter(|cell| !self.find(cell).is_empty()).count()
    }
}

fn push_once(students: &mut Vec<usize>, student: usize) {
    if students.last() != Some(&student) {
        students.push(student);
    }
}

/// One key for `JDoe` and `jdoe`, and one for `001234`, `#1234`, `="1234"`, `1,234` and `1234.0`.
fn loose_key(key: &str) -> String {
    let key = participant_number(key).unwrap_or(key);
    let key = key.strip_prefix("=\"").and_then(|key| key.strip_suffix('"')).unwrap_or(key);
    let key = key.trim_start_matches(['#', '\'']).nfkc().collect::<String>().to_lowercase();
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| key.strip_suffix(zeros));
    let groups: Vec<_> = whole.unwrap_or(&key).split([',', '.', ' ', '\'']).collect();
    let is_number = groups.iter().all(|group| is_digits(group))
        && groups.iter().skip(1).all(|group| group.len() == 3);
    if !is_number {
        return key;
    }
    // Exactly one zero, so that the id `0` does not become an empty key.
    format!("0{}", groups.concat().trim_start_matches('0'))
}

/// The number in Moodle's `Participant 123`, in any language. German has `Teilnehmer/in123`.
pub fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    let is_word = word.chars().count() >= 8
        && word.starts_with(char::is_uppercase)
        && !word.contains(|c: char| c.is_ascii_digit());
    // A login such as `Alexander12` has neither.
    let is_set_off = word.ends_with([' ', '\u{a0}'])
        || word.contains(['/', ':', '*'])
        || ["Participant", "Participante", "Partecipante", "Deelnemer"].contains(&word);
    if is_word && is_set_off && !number.is_empty() { Some(number) } else { None }
}

/// Whether it is Moodle's offline grading worksheet.
pub fn is_worksheet(sheet: &Sheet) -> bool {
    let mut columns = [0].into_iter().chain(sheet.columns(ColumnRole::Id));
    columns.any(|column| sheet.cells_under(column).any(|cell| participant_number(cell).is_some()))
}
