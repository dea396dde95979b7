//! Chooses the column that says who each row is, and refuses to choose between two that disagree.

use super::directory::{IdDirectory, KnownStudent, StudentsByRow};
use super::names::{match_in_order, match_names, names_overlap};
use crate::error::{Error, Result};
use crate::lms::sheet::{ColumnRole, NameOrder, Sheet};
use crate::lms::words::is_digits;
use crate::text::SafeText;
use lazy_regex::regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

/// What the ids in a service's download stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdScheme {
    /// A login or number that is the student's in every sheet.
    Lasting,
    /// Small numbers given out afresh for each assignment, to students or to teams, as in Moodle.
    /// They can match another sheet's by chance, so a match must be borne out by the name.
    PerAssignment,
    /// The service's own numbers, which its sheets leave out, as in Brightspace. Whoever no id finds
    /// is looked for by name.
    Unlisted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkBasis {
    Column(usize),
    Names,
    /// Moodle names a team's folder after the group, and gives it a number that no row has.
    Group,
}

#[derive(Debug, Clone)]
pub struct RowLinks {
    pub basis: LinkBasis,
    pub rows: StudentsByRow,
}

impl RowLinks {
    /// Everyone who has a row.
    pub fn students(&self) -> BTreeSet<usize> {
        self.rows.values().flatten().copied().collect()
    }

    /// Links by the column that finds the most students. `advice` says how to settle a tie.
    pub fn find(
        sheet: &Sheet,
        students: &[KnownStudent],
        scheme: IdScheme,
        advice: &str,
    ) -> Result<Option<Self>> {
        let by_id = Self::by_best_column(sheet, students, scheme, advice)?;
        if scheme != IdScheme::Unlisted {
            return Ok(by_id);
        }
        let mut links =
            by_id.unwrap_or(Self { basis: LinkBasis::Names, rows: StudentsByRow::new() });
        links.add_rest_by_name(sheet, students);
        Ok(Some(links))
    }

    fn by_best_column(
        sheet: &Sheet,
        students: &[KnownStudent],
        scheme: IdScheme,
        advice: &str,
    ) -> Result<Option<Self>> {
        let mut candidates = candidates(sheet, students, scheme)?;
        let most = candidates.iter().map(|links| links.students().len()).max().unwrap_or(0);
        if most == 0 {
            return Ok(None);
        }
        candidates.retain(|links| links.students().len() == most);
        let best = candidates.remove(0);
        if let Some(rival) = candidates.iter().find(|links| links.rows != best.rows)
            && let LinkBasis::Column(one) = best.basis
            && let LinkBasis::Column(other) = rival.basis
        {
            return Err(Error::usage(format!(
                "{}: the columns {} fit the students equally well, and disagree on who is who. \
                 {advice}",
                sheet.name,
                sheet.quote_headings(&[one, other])
            )));
        }
        Ok(Some(best))
    }

    /// Links by a column that the user chose, which may hold names.
    pub fn by_column(sheet: &Sheet, students: &[KnownStudent], column: usize) -> Self {
        let rows = IdDirectory::of(students).match_column(sheet, column);
        if !rows.is_empty() {
            return Self { basis: LinkBasis::Column(column), rows };
        }
        let names = sheet.body().map(|(index, row)| (index, row.cell(column).to_owned()));
        Self { basis: LinkBasis::Names, rows: match_names(&names.collect(), students) }
    }

    pub fn by_name(sheet: &Sheet, students: &[KnownStudent]) -> Self {
        let columns = sheet.name_columns();
        let names = sheet.body().filter_map(|(index, row)| Some((index, columns.name(row)?)));
        Self { basis: LinkBasis::Names, rows: match_names(&names.collect(), students) }
    }

    /// Among the rows and the students that have no link yet. A service writes every name in one
    /// order, which is taken to be whichever fits more of the sheet.
    fn add_rest_by_name(&mut self, sheet: &Sheet, students: &[KnownStudent]) {
        let columns = sheet.name_columns();
        let names = |order| {
            let rows = sheet
                .body()
                .filter_map(|(index, row)| Some((index, columns.in_order(row, order)?)));
            rows.collect::<BTreeMap<_, _>>()
        };
        // Of equals this takes the last.
        let both = [NameOrder::FamilyFirst, NameOrder::GivenFirst].map(names);
        let best = both.into_iter().max_by_key(|names| match_in_order(names, students).len());
        let mut names = best.unwrap_or_default();
        names.retain(|row, _| !self.rows.contains_key(row));
        let linked = self.students();
        let (indexes, rest): (Vec<usize>, Vec<KnownStudent>) = students
            .iter()
            .copied()
            .enumerate()
            .filter(|(index, _)| !linked.contains(index))
            .unzip();
        for (row, found) in match_in_order(&names, &rest) {
            self.rows.insert(row, found.into_iter().map(|at| indexes[at]).collect());
        }
    }
}

/// Every way of linking that is worth comparing. Unfamiliar headings are tried last.
fn candidates(sheet: &Sheet, students: &[KnownStudent], scheme: IdScheme) -> Result<Vec<RowLinks>> {
    let directory = IdDirectory::of(students);
    let link_by = |column| {
        let mut rows = directory.match_column(sheet, column);
        if scheme != IdScheme::Lasting {
            drop_chance_matches(&mut rows, sheet, column, students);
        }
        RowLinks { basis: LinkBasis::Column(column), rows }
    };
    let mut familiar = Vec::new();
    for column in 0..sheet.width() {
        if matches!(sheet.role(column), Some(ColumnRole::Id | ColumnRole::Email)) {
            familiar.push(link_by(column));
        }
    }
    if scheme == IdScheme::PerAssignment {
        familiar.extend(link_by_group(sheet, students)?);
    }
    if familiar.iter().any(|links| !links.rows.is_empty()) {
        return Ok(familiar);
    }
    let columns = (0..sheet.width()).filter(|&column| could_hold_ids(sheet, column));
    let mut unfamiliar: Vec<_> = columns.map(link_by).collect();
    unfamiliar.retain(|links| links.students().len() * 2 >= students.len());
    Ok(unfamiliar)
}

fn link_by_group(sheet: &Sheet, teams: &[KnownStudent]) -> Result<Option<RowLinks>> {
    let Some(column) = sheet.first_column(ColumnRole::Group) else { return Ok(None) };
    let mut teams_by_name = HashMap::<_, Vec<_>>::new();
    for (index, team) in teams.iter().enumerate() {
        if let Some(name) = &team.student.name {
            teams_by_name.entry(as_in_folder(name)).or_default().push(index);
        }
    }
    let mut rows = StudentsByRow::new();
    let mut first_groups = HashMap::new();
    for (index, row) in sheet.body() {
        let group = row.cell(column);
        let Some(found) = teams_by_name.get(&as_in_folder(group)) else { continue };
        let first = *first_groups.entry(found[0]).or_insert(group);
        if first != group {
            let [first, group] = [first, group].map(|name| SafeText::line(name, 80));
            let why = "have folders of one name. Rename a group, and download again";
            return Err(sheet.error(row, format!("the groups `{first}` and `{group}` {why}")));
        }
        rows.insert(index, found.clone());
    }
    Ok(Some(RowLinks { basis: LinkBasis::Group, rows }))
}

/// A group's name without what Moodle drops from its folder's, as `Ira's R&D` gives `Iras RD`.
fn as_in_folder(group: &str) -> String {
    // `&` may have become `&amp;` first.
    let dropped = regex!(r#"amp;|[&<>"`|':\\/_\s]"#);
    dropped.replace_all(group, "").nfkc().collect::<String>().to_lowercase()
}

/// Drops each row whose name has no word in common with that of anyone it matched.
fn drop_chance_matches(
    rows: &mut StudentsByRow,
    sheet: &Sheet,
    column: usize,
    students: &[KnownStudent],
) {
    let name_columns = sheet.name_columns();
    rows.retain(|&row, found| {
        let row = &sheet.rows[row];
        let Some(listed_name) = name_columns.name(row) else { return true };
        // An address never matches by chance.
        row.cell(column).contains('@')
            || found.iter().any(|&index| could_be_called(students[index], &listed_name))
    });
}

fn could_be_called(known: KnownStudent, name: &str) -> bool {
    known.student.name.as_ref().is_none_or(|own| names_overlap(own, name))
}

/// Whether a column that is not headed as ids could hold them: its cells all differ.
fn could_hold_ids(sheet: &Sheet, column: usize) -> bool {
    if !matches!(sheet.role(column), None | Some(ColumnRole::Name)) {
        return false;
    }
    let mut seen = BTreeSet::new();
    for cell in sheet.cells_under(column).filter(|cell| !cell.is_empty()) {
        // Marks and row numbers would pass for the ids 1, 2 and 3.
        let is_small_number = cell.len() < 3 && is_digits(cell);
        if is_small_number || !seen.insert(cell) {
            return false;
        }
    }
    true
}
