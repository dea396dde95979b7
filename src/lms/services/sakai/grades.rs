//! Sakai's `grades.csv`. Its headings may be translated, and Sakai itself goes by position, so the
//! reader and the writer both take the columns from here.

use crate::intake::{FileNode, printable};
use crate::lms::dates;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, Untimed, safe_id};
use crate::lms::sheet::{ColumnRole, Sheet, SheetRow};
use crate::lms::words::words;
use crate::text;
use std::collections::{BTreeSet, HashMap};

pub const GRADES_FILE: &str = "grades.csv";
pub const ID_COLUMN: usize = 1;

/// The grade is followed by the time of submission, and by whether that was late.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GradesLayout {
    /// Display ID, ID, Last Name, First Name, grade.
    Students,
    /// Group, ID, Members, grade.
    Groups,
}

impl GradesLayout {
    pub fn of(sheet: &Sheet) -> Self {
        for layout in [Self::Students, Self::Groups] {
            if sheet.role(layout.grade_column()) == Some(ColumnRole::Grade) {
                return layout;
            }
        }
        if sheet.width() == 6 { Self::Groups } else { Self::Students }
    }

    pub fn grade_column(self) -> usize {
        match self {
            Self::Students => 4,
            Self::Groups => 3,
        }
    }

    /// As a folder's name has it.
    pub fn name_in(self, row: &SheetRow) -> String {
        match self {
            Self::Students => format!("{}, {}", row.cell(2), row.cell(3)),
            Self::Groups => row.cell(0).to_owned(),
        }
    }
}

/// A plain class may have a `grades.csv` too.
pub fn is_sakais_sheet(file: &FileNode) -> bool {
    let Ok(start) = file.read_start(1000) else { return false };
    let start = text::decode(&start).text.to_lowercase();
    start.contains("_grade_type") || start.contains("display id")
}

/// Adds what the sheet knows, and the students who have no folder.
pub fn add_to_download(sheet: &Sheet, download: &mut Download) {
    let layout = GradesLayout::of(sheet);
    // A group's id leads to each of its members.
    let mut entries_by_key = HashMap::<String, Vec<usize>>::new();
    for (index, entry) in download.entries.iter().enumerate() {
        for key in entry.student.other_ids.iter().chain([&entry.id]) {
            entries_by_key.entry(key.to_lowercase()).or_default().push(index);
        }
    }
    let mut rows: Vec<_> = sheet.body().map(|(_, row)| row).collect();
    rows.retain(|row| !row.cell(ID_COLUMN).is_empty());
    let mut unlisted: BTreeSet<_> = (0..download.entries.len()).collect();
    for row in &rows {
        for index in entries_by_key.get(&key_of(row)).into_iter().flatten() {
            unlisted.remove(index);
        }
    }
    for row in rows {
        let found = entries_by_key.entry(key_of(row)).or_default();
        if found.is_empty() {
            let id = row.cell(ID_COLUMN);
            let namesake = claim_by_name(download, &mut unlisted, id, &layout.name_in(row));
            found.push(namesake.unwrap_or_else(|| download.add(DraftEntry::new(id))));
        }
        for &index in found.iter() {
            read_row(&mut download.entries[index], row, layout);
        }
    }
}

fn key_of(row: &SheetRow) -> String {
    printable(row.cell(ID_COLUMN)).to_lowercase()
}

fn read_row(entry: &mut DraftEntry, row: &SheetRow, layout: GradesLayout) {
    // A member keeps their own name, and does not take their group's.
    if entry.team_labels.is_empty() {
        entry.set_name(&layout.name_in(row));
        if layout == GradesLayout::Students {
            entry.add_alias(row.cell(0));
        }
    }
    if entry.student.submitted_at.is_none() {
        entry.student.submitted_at = dates::instant(row.cell(layout.grade_column() + 1));
    }
    if words(row.cell(layout.grade_column() + 2)) == "late" {
        entry.untimed = Untimed::SaidLate;
    }
}

/// Where a login has odd characters, as `o'neil` has, the folder bears an internal id. If just one
/// folder with no row has this name, it is given the row's id.
fn claim_by_name(
    download: &mut Download,
    unlisted: &mut BTreeSet<usize>,
    id: &str,
    name: &str,
) -> Option<usize> {
    let mut namesakes = Vec::new();
    for &index in unlisted.iter() {
        let own_name = download.entries[index].student.name.as_deref();
        if own_name.is_some_and(|own_name| words(own_name) == words(name)) {
            namesakes.push(index);
        }
    }
    let [index] = namesakes[..] else { return None };
    unlisted.remove(&index);
    let entry = &mut download.entries[index];
    let internal_id = std::mem::replace(&mut entry.id, safe_id(id));
    entry.add_alias(id);
    let folder = download.record.folders.remove(&internal_id)?;
    download.record.folders.insert(entry.id.clone(), folder);
    Some(index)
}
