//! Reads the roster's columns about who works with whom. It only labels the entries; `teams` joins
//! those labels with the download's own.

use super::places::RosterPlace;
use crate::error::Result;
use crate::lms::draft::{DraftEntry, known_students};
use crate::lms::matching::IdDirectory;
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::words;
use crate::text::SafeText;
use std::collections::{BTreeSet, HashMap};

/// Written as [`words`] gives them.
const NOBODY: [&str; 8] = ["", "none", "n a", "na", "null", "no", "solo", "alone"];
/// Moodle's name for those who are in no team.
const DEFAULT_TEAM: [&str; 7] = [
    "default group",
    "default team",
    "standard gruppe",
    "groupe par defaut",
    "grupo predeterminado",
    "grupo padrao",
    "standaard groep",
];

/// What may stand between partners, tried in turn. `Ray, Bob` is one student and `ann, bob` two.
const SEPARATORS: [&[char]; 4] = [&[], &[';', '&', '+'], &[';', '&', '+', ','], &[';', ',', ' ']];

pub fn apply(
    sheet: &Sheet,
    places: &[RosterPlace],
    team_columns: &[usize],
    entries: &mut [DraftEntry],
) -> Result<()> {
    let partner_columns = sheet.columns(ColumnRole::Partner);
    let directory = PartnerDirectory::of(entries);
    for &RosterPlace { row, entry } in places {
        for &column in team_columns {
            let team = row.cell(column);
            if !means_nobody(team) {
                // Moodle's own names are exact, and `C++` is not `C#`.
                let is_exact = sheet.role(column) == Some(ColumnRole::Group);
                let label = if is_exact { team.to_owned() } else { words(team) };
                entries[entry].team_labels.push(format!("column {column}: {label}"));
            }
        }
        for &column in &partner_columns {
            let cell = row.cell(column);
            if means_nobody(cell) {
                continue;
            }
            let Some(partners) = directory.find_partners(cell) else {
                let cell = SafeText::line(cell, 80);
                let why = "is not one student's id, e-mail address or name";
                return Err(sheet.error(row, format!("the partner `{cell}` {why}")));
            };
            for member in partners.into_iter().chain([entry]) {
                entries[member].team_labels.push(format!("line {}", row.line));
            }
        }
    }
    Ok(())
}

fn means_nobody(cell: &str) -> bool {
    let cell = words(cell);
    NOBODY.contains(&cell.as_str()) || DEFAULT_TEAM.contains(&cell.as_str())
}

struct PartnerDirectory {
    ids: IdDirectory,
    names: HashMap<BTreeSet<String>, Vec<usize>>,
}

impl PartnerDirectory {
    fn of(entries: &[DraftEntry]) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for (index, entry) in entries.iter().enumerate() {
            if let Some(name) = &entry.student.name {
                names.entry(words_in_any_order(name)).or_default().push(index);
            }
        }
        Self { ids: IdDirectory::of(&known_students(entries)), names }
    }

    /// By the first way of splitting the cell in which every piece is one student.
    fn find_partners(&self, cell: &str) -> Option<Vec<usize>> {
        SEPARATORS.into_iter().find_map(|separators| {
            let keys = cell.split(separators).map(str::trim).filter(|key| !key.is_empty());
            keys.map(|key| self.find_one(key)).collect()
        })
    }

    fn find_one(&self, key: &str) -> Option<usize> {
        let found = match self.ids.find(key) {
            [] => self.names.get(&words_in_any_order(key))?,
            found => found,
        };
        if let [one] = found { Some(*one) } else { None }
    }
}

fn words_in_any_order(name: &str) -> BTreeSet<String> {
    words(name).split(' ').map(str::to_owned).collect()
}
