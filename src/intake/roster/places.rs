//! Gives each row of a roster its student's hand-in, or a new and empty one.

use super::Places;
use crate::error::{Error, Result};
use crate::intake::download::Download;
use crate::intake::handin::{Handin, people};
use crate::intake::names::briefly;
use crate::intake::origin::Layout;
use crate::intake::sheet::{
    Basis, Directory, Links, NameColumns, Role, Row, Sheet, participant_number, words,
};
use std::collections::{BTreeSet, HashMap};

pub fn find(sheet: &Sheet, download: &mut Download) -> Result<Places> {
    let mut finder = Finder::new(sheet, download)?;
    let mut places = Places::new();
    for (index, row) in sheet.body() {
        sheet.check_width(row)?;
        let Some(place) = finder.place(index, row, download)? else {
            download.notices.extend(pass_over(sheet, row)?);
            continue;
        };
        if let Some(earlier) = finder.taken.insert(place, row) {
            check_repeat(sheet, earlier, row, &download.handins[place].id)?;
        }
        places.insert(index, place);
    }
    Ok(places)
}

struct Finder<'a> {
    sheet: &'a Sheet,
    links: Links,
    linked: BTreeSet<usize>,
    directory: Directory,
    /// The columns of ids, with the one that links the rows first.
    keys: Vec<usize>,
    names: NameColumns,
    taken: HashMap<usize, &'a Row>,
    added: HashMap<String, usize>,
}

impl<'a> Finder<'a> {
    fn new(sheet: &'a Sheet, download: &mut Download) -> Result<Self> {
        let people = people(&download.handins);
        let from_moodle = download.origin.layout == Layout::Moodle;
        let by_key = Links::find(sheet, &people, from_moodle, "Remove one of them")?;
        let links = by_key.unwrap_or_else(|| Links::by_name(sheet, &people));
        // A short list of extensions may fit nobody, but a whole class must.
        if links.rows.is_empty() && (2..=sheet.body().count()).contains(&people.len()) {
            let ids = briefly(&people.iter().map(|person| person.id).collect::<Vec<_>>());
            let why = format!("no row fits any submission. Add an `id` column holding {ids}");
            return Err(Error::usage(format!("{}: {why}", sheet.name)));
        }
        let mut keys = [sheet.columns(Role::Id), sheet.columns(Role::Email)].concat();
        match links.basis {
            Basis::Column(column) => keys.insert(0, column),
            Basis::Names if !links.rows.is_empty() => {
                download.notices.push(format!("Matched {} by name, as no id fits.", sheet.name));
            }
            _ => {}
        }
        let (linked, directory) = (links.people(), Directory::of(&people));
        let (names, taken, added) = (sheet.name_columns(), HashMap::new(), HashMap::new());
        Ok(Self { sheet, links, linked, directory, keys, names, taken, added })
    }

    fn place(&mut self, index: usize, row: &Row, download: &mut Download) -> Result<Option<usize>> {
        let id =
            self.keys_of(row).next().map(|key| participant_number(key).unwrap_or(key).to_owned());
        let id = id.or_else(|| self.names.name(row).filter(|_| self.keys.is_empty()));
        let found = self.links.rows.get(&index).cloned().unwrap_or_else(|| self.by_other_key(row));
        Ok(Some(match (found.as_slice(), id) {
            (&[team], Some(id)) if self.links.basis == Basis::Group => {
                if self.taken.contains_key(&team) {
                    return Ok(Some(download.add(Handin::new(&id))));
                }
                download.handins[team].id = Handin::new(&id).id;
                team
            }
            (&[one], _) => one,
            ([], Some(id)) if id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() => {
                let why = format!("the id `{id}` has lost digits. Format its column as text");
                return Err(self.sheet.error(row, why));
            }
            ([], Some(id)) if !is_remark(row, &id, self.sheet.width()) => {
                let added = self.added.entry(id.to_lowercase());
                *added.or_insert_with(|| download.add(Handin::new(&id)))
            }
            ([], _) => return Ok(None),
            (several, _) => {
                let ids: Vec<_> = several.iter().map(|&at| &download.handins[at].id).collect();
                return Err(self.sheet.error(row, format!("this fits all of {}", briefly(&ids))));
            }
        }))
    }

    fn keys_of<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        self.keys.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// A row may lack the main id and still give a login or an address. Numbers could collide.
    fn by_other_key(&self, row: &Row) -> Vec<usize> {
        let is_word =
            |key: &&str| key.contains(char::is_alphabetic) && participant_number(key).is_none();
        let mut found = self.keys_of(row).filter(is_word).map(|key| self.directory.find(key));
        let sure = found.find(|found| matches!(found, [one] if !self.linked.contains(one)));
        sure.unwrap_or_default().to_vec()
    }
}

/// A footer or comment, where an id should be.
fn is_remark(row: &Row, key: &str, width: usize) -> bool {
    let is_no_id =
        ["", "total", "totals", "sum", "count", "average"].contains(&words(key).as_str());
    is_no_id
        || key.starts_with("```")
        || key.starts_with("# ")
        || (key.contains(' ') && row.filled() == 1 && width > 1)
}

/// A notice for a row that names no student, or an error if a mark could depend on it.
fn pass_over(sheet: &Sheet, row: &Row) -> Result<Option<String>> {
    let terms = [Role::Partner, Role::Team, Role::Due, Role::ExtensionDays, Role::ExtensionHours];
    let mut columns = terms.into_iter().flat_map(|role| sheet.columns(role));
    let name = sheet.name_columns().name(row);
    let is_someone = name.is_some_and(|name| words(&name) != "points possible");
    match columns.find(|&column| is_someone && !row.cell(column).is_empty()) {
        Some(column) => {
            Err(sheet.error(row, format!("there is no id to go with {}", sheet.list([column]))))
        }
        // Canvas has rows of its own below the headings.
        None if !is_someone && sheet.headings().cell(0) == "Student" => Ok(None),
        None => Ok(Some(sheet.error(row, "passed over, as it has no id").to_string())),
    }
}

/// One student may have several rows, as long as they agree.
fn check_repeat(sheet: &Sheet, earlier: &Row, row: &Row, id: &str) -> Result<()> {
    let matters =
        |column: &usize| !matches!(sheet.role(*column), None | Some(Role::Id | Role::Group));
    let differs = |column: &usize| words(earlier.cell(*column)) != words(row.cell(*column));
    match (0..sheet.width()).filter(matters).find(differs) {
        None => Ok(()),
        Some(column) => {
            let (line, heading) = (earlier.line, sheet.list([column]));
            Err(sheet.error(row, format!("{id} is also on line {line}, with another {heading}")))
        }
    }
}
