//! Gives each row of a roster its student's entry, or a new and empty one. This is where a row is
//! told from a footer, and where a row that could be two students is refused.

use crate::error::{Error, Result};
use crate::intake::briefly;
use crate::lms::download::Download;
use crate::lms::draft::{DraftEntry, ids_at, known_students, safe_id};
use crate::lms::matching::{IdDirectory, IdScheme, LinkBasis, RowLinks, participant_number};
use crate::lms::sheet::{ColumnRole, NameColumns, Sheet, SheetRow};
use crate::lms::words::{is_test_student, words};
use std::collections::{BTreeSet, HashMap};

/// The columns that can change a mark.
const ROLES_THAT_COUNT: [ColumnRole; 5] = [
    ColumnRole::Partner,
    ColumnRole::Team,
    ColumnRole::Due,
    ColumnRole::ExtensionDays,
    ColumnRole::ExtensionHours,
];

/// A student's row, and the index of their entry in the download.
pub struct RosterPlace<'a> {
    pub row: &'a SheetRow,
    pub entry: usize,
}

/// In the order of the rows.
pub fn find<'a>(
    sheet: &'a Sheet,
    scheme: IdScheme,
    download: &mut Download,
) -> Result<Vec<RosterPlace<'a>>> {
    let mut finder = EntryFinder::new(sheet, scheme, download)?;
    // They are set aside while teams take their members' ids, which may be other teams' numbers.
    let folders: Vec<_> =
        download.entries.iter().map(|own| download.record.folders.remove(&own.id)).collect();
    let mut places = Vec::new();
    for (index, row) in sheet.body() {
        sheet.check_width(row)?;
        let is_test = finder.name_columns.name(row).is_some_and(|name| is_test_student(&name));
        if is_test && !finder.links.rows.contains_key(&index) {
            continue;
        }
        let Some(entry) = finder.entry_for(index, row, download)? else {
            pass_over(sheet, row, &mut download.notices)?;
            continue;
        };
        if let Some(earlier) = finder.rows_by_entry.insert(entry, row) {
            check_rows_agree(sheet, earlier, row, &download.entries[entry].id)?;
        }
        places.push(RosterPlace { row, entry });
    }
    for (entry, folder) in download.entries.iter().zip(folders) {
        download.record.folders.extend(folder.map(|folder| (entry.id.clone(), folder)));
    }
    Ok(places)
}

struct EntryFinder<'a> {
    sheet: &'a Sheet,
    links: RowLinks,
    linked_entries: BTreeSet<usize>,
    directory: IdDirectory,
    /// The columns of ids, with the one that links the rows first.
    key_columns: Vec<usize>,
    name_columns: NameColumns,
    rows_by_entry: HashMap<usize, &'a SheetRow>,
    /// Entries made for those who are not in the download, by their id in lower case.
    added_entries: HashMap<String, usize>,
}

impl<'a> EntryFinder<'a> {
    fn new(sheet: &'a Sheet, scheme: IdScheme, download: &mut Download) -> Result<Self> {
        let students = known_students(&download.entries);
        let by_id = RowLinks::find(sheet, &students, scheme, "Remove one of them")?;
        let links = by_id.unwrap_or_else(|| RowLinks::by_name(sheet, &students));
        // A short list of extensions may fit nobody, but a whole class must.
        let is_whole_class = students.len() >= 2 && sheet.body().count() >= students.len();
        if links.rows.is_empty() && is_whole_class {
            let ids = briefly(&students.iter().map(|known| known.id).collect::<Vec<_>>());
            let why = format!("no row fits any submission. Add an `id` column holding {ids}");
            return Err(Error::usage(format!("{}: {why}", sheet.name)));
        }
        let mut key_columns = sheet.columns_of_each(&[ColumnRole::Id, ColumnRole::Email]);
        if let LinkBasis::Column(column) = links.basis {
            key_columns.insert(0, column);
        }
        if links.basis == LinkBasis::Names && !links.rows.is_empty() {
            download.notices.push(format!("Matched {} by name, as no id fits.", sheet.name));
        }
        Ok(Self {
            sheet,
            linked_entries: links.students(),
            links,
            directory: IdDirectory::of(&students),
            key_columns,
            name_columns: sheet.name_columns(),
            rows_by_entry: HashMap::new(),
            added_entries: HashMap::new(),
        })
    }

    /// `None` for a row that names no student.
    fn entry_for(
        &mut self,
        index: usize,
        row: &SheetRow,
        download: &mut Download,
    ) -> Result<Option<usize>> {
        let found = match self.links.rows.get(&index) {
            Some(found) => found.clone(),
            None => Vec::from_iter(self.find_by_other_key(row)),
        };
        match found[..] {
            [] => self.add_entry(row, download),
            [team] if self.links.basis == LinkBasis::Group => {
                Ok(Some(self.member_of(team, row, download)))
            }
            [entry] => Ok(Some(entry)),
            _ => {
                let ids = briefly(&ids_at(&download.entries, &found));
                Err(self.sheet.error(row, format!("this fits all of {ids}")))
            }
        }
    }

    /// A team's first member takes over its entry. The others get their own, and share its work
    /// through the group that their rows name.
    fn member_of(&self, team: usize, row: &SheetRow, download: &mut Download) -> usize {
        let Some(id) = self.id_in(row) else { return team };
        if self.rows_by_entry.contains_key(&team) {
            return download.add(DraftEntry::new(&id));
        }
        download.entries[team].id = safe_id(&id);
        team
    }

    fn add_entry(&mut self, row: &SheetRow, download: &mut Download) -> Result<Option<usize>> {
        let Some(id) = self.id_in(row) else { return Ok(None) };
        // A spreadsheet saves a long number as `1.23457E+11`.
        if id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
            let why = format!("the id `{id}` has lost digits. Format its column as text");
            return Err(self.sheet.error(row, why));
        }
        if is_remark(self.sheet, row, &id) {
            return Ok(None);
        }
        let added = self.added_entries.entry(id.to_lowercase());
        Ok(Some(*added.or_insert_with(|| download.add(DraftEntry::new(&id)))))
    }

    /// In a roster with no column of ids, the name serves as one.
    fn id_in(&self, row: &SheetRow) -> Option<String> {
        if self.key_columns.is_empty() {
            return self.name_columns.name(row);
        }
        let key = self.keys_in(row).next()?;
        Some(participant_number(key).unwrap_or(key).to_owned())
    }

    fn keys_in<'r>(&self, row: &'r SheetRow) -> impl Iterator<Item = &'r str> {
        self.key_columns.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// A row may lack the main id and still give a login or an address. Numbers could collide.
    fn find_by_other_key(&self, row: &SheetRow) -> Option<usize> {
        for key in self.keys_in(row) {
            let is_number = !key.contains(char::is_alphabetic) || participant_number(key).is_some();
            if !is_number
                && let &[entry] = self.directory.find(key)
                && !self.linked_entries.contains(&entry)
            {
                return Some(entry);
            }
        }
        None
    }
}

/// Whether a footer or a comment stands where an id should be.
fn is_remark(sheet: &Sheet, row: &SheetRow, id: &str) -> bool {
    let is_summary =
        ["", "total", "totals", "sum", "count", "average"].contains(&words(id).as_str());
    let is_markdown = id.starts_with("```") || id.starts_with("# ");
    let is_lone_sentence = id.contains(' ') && row.filled() == 1 && sheet.width() > 1;
    is_summary || is_markdown || is_lone_sentence
}

/// Notes a row that has no id, or refuses it if a mark could depend on it.
fn pass_over(sheet: &Sheet, row: &SheetRow, notices: &mut Vec<String>) -> Result<()> {
    let name = sheet.name_columns().name(row);
    if name.is_some_and(|name| words(&name) != "points possible") {
        for column in sheet.columns_of_each(&ROLES_THAT_COUNT) {
            if !row.cell(column).is_empty() {
                let why = format!("there is no id to go with {}", sheet.quote_heading(column));
                return Err(sheet.error(row, why));
            }
        }
    } else if sheet.headings().cell(0) == "Student" {
        // Canvas has rows of its own below the headings.
        return Ok(());
    }
    notices.push(sheet.error(row, "passed over, as it has no id").to_string());
    Ok(())
}

/// One student may have several rows, such as one for each group, as long as they agree.
fn check_rows_agree(sheet: &Sheet, earlier: &SheetRow, row: &SheetRow, id: &str) -> Result<()> {
    for column in 0..sheet.width() {
        let may_differ =
            matches!(sheet.role(column), None | Some(ColumnRole::Id | ColumnRole::Group));
        if !may_differ && words(earlier.cell(column)) != words(row.cell(column)) {
            let heading = sheet.quote_heading(column);
            let why = format!("{id} is also on line {}, with another {heading}", earlier.line);
            return Err(sheet.error(row, why));
        }
    }
    Ok(())
}
