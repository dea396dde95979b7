//! Which row of a sheet is which student.
//!
//! One column is chosen for the whole sheet, since one student's number in one system may be
//! another student's in the next.

use super::{Role, Sheet, words};
use crate::error::{Error, Result};
use crate::results::Student;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy)]
pub struct Person<'a> {
    pub id: &'a str,
    pub student: &'a Student,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Column(usize),
    Names,
    /// Moodle names a team's folder after the group, and gives it a number that no row has.
    Group,
}

#[derive(Debug, Clone)]
pub struct Links {
    pub basis: Basis,
    /// For each row that matches anyone, the indexes of the people it matches.
    pub rows: BTreeMap<usize, Vec<usize>>,
}

impl Links {
    fn new(basis: Basis, rows: impl Iterator<Item = (usize, Vec<usize>)>) -> Self {
        Self { basis, rows: rows.filter(|(_, people)| !people.is_empty()).collect() }
    }

    pub fn people(&self) -> BTreeSet<usize> {
        self.rows.values().flatten().copied().collect()
    }

    /// Links by the column that finds the most people. `fix` says how to settle a tie.
    pub fn find(
        sheet: &Sheet,
        people: &[Person],
        from_moodle: bool,
        fix: &str,
    ) -> Result<Option<Self>> {
        let directory = Directory::of(people);
        let is_key = |column: &usize| matches!(sheet.role(*column), Some(Role::Id | Role::Email));
        let link = |column| {
            let mut links = directory.link(sheet, column);
            if from_moodle {
                links.drop_strangers(sheet, people);
            }
            links
        };
        let mut candidates: Vec<_> = (0..sheet.width()).filter(is_key).map(link).collect();
        candidates.extend(from_moodle.then(|| Self::by_group(sheet, people)).flatten());
        if candidates.iter().all(|links| links.rows.is_empty()) {
            let unknown = (0..sheet.width()).filter(|&column| holds_keys(sheet, column));
            candidates = unknown.map(link).collect();
            candidates.retain(|links| links.people().len() * 2 >= people.len());
        }
        let most = candidates.iter().map(|links| links.people().len()).max().filter(|&n| n > 0);
        candidates.retain(|links| Some(links.people().len()) == most);
        if let [first, rest @ ..] = candidates.as_slice()
            && let Some(rival) = rest.iter().find(|links| links.rows != first.rows)
            && let (Basis::Column(one), Basis::Column(other)) = (first.basis, rival.basis)
        {
            let (name, both) = (&sheet.name, sheet.list([one, other]));
            let why = "fit the students equally well, and disagree on who is who";
            return Err(Error::usage(format!("{name}: the columns {both} {why}. {fix}")));
        }
        Ok(candidates.into_iter().next())
    }

    /// Links by a column that the user chose, which may hold names.
    pub fn by_column(sheet: &Sheet, people: &[Person], column: usize) -> Self {
        let links = Directory::of(people).link(sheet, column);
        if !links.rows.is_empty() {
            return links;
        }
        let names = sheet.body().map(|(index, row)| (index, row.cell(column).to_owned()));
        Self::by_name_in(names, people)
    }

    pub fn by_name(sheet: &Sheet, people: &[Person]) -> Self {
        let columns = sheet.name_columns();
        let names = sheet.body().filter_map(|(index, row)| Some((index, columns.name(row)?)));
        Self::by_name_in(names, people)
    }

    /// Only names that occur once on each side are linked.
    fn by_name_in(names: impl Iterator<Item = (usize, String)>, people: &[Person]) -> Self {
        let mut index = HashMap::<String, BTreeSet<usize>>::new();
        for (number, person) in people.iter().enumerate() {
            for key in name_keys(person.student.name.as_deref().unwrap_or(person.id)) {
                index.entry(key).or_default().insert(number);
            }
        }
        let find = |name: &str| -> BTreeSet<usize> {
            name_keys(name).iter().filter_map(|key| index.get(key)).flatten().copied().collect()
        };
        let found: Vec<_> = names.map(|(row, name)| (row, find(&name))).collect();
        let mut claims = vec![0; people.len()];
        found.iter().flat_map(|(_, who)| who).for_each(|&person| claims[person] += 1);
        let sure = found.into_iter().filter(|(_, who)| who.iter().map(|&p| claims[p]).eq([1]));
        Self::new(Basis::Names, sure.map(|(row, who)| (row, who.into_iter().collect())))
    }

    fn by_group(sheet: &Sheet, people: &[Person]) -> Option<Self> {
        let column = *sheet.columns(Role::Group).first()?;
        let named = people.iter().enumerate();
        let teams: HashMap<_, _> =
            named.filter_map(|(at, team)| Some((words(team.student.name.as_ref()?), at))).collect();
        let team = |name| teams.get(&words(name)).copied().into_iter().collect();
        Some(Self::new(Basis::Group, sheet.body().map(|(at, row)| (at, team(row.cell(column))))))
    }

    /// Moodle's numbers are small and differ between assignments, so they can match by chance.
    fn drop_strangers(&mut self, sheet: &Sheet, people: &[Person]) {
        let Basis::Column(column) = self.basis else { return };
        let columns = sheet.name_columns();
        self.rows.retain(|&row, found| {
            let row = &sheet.rows[row];
            let Some(listed) = columns.name(row).map(|name| words(&name)) else { return true };
            let is_stranger = |person: &usize| {
                let name = people[*person].student.name.as_deref().map(words);
                name.is_some_and(|name| !name.split(' ').any(|w| listed.split(' ').any(|l| l == w)))
            };
            row.cell(column).contains('@') || !found.iter().all(is_stranger)
        });
    }
}

/// Whether a column under an unfamiliar heading could hold ids: its cells all differ.
fn holds_keys(sheet: &Sheet, column: usize) -> bool {
    let mut seen = BTreeSet::new();
    let mut cells = sheet.body().map(|(_, row)| row.cell(column)).filter(|cell| !cell.is_empty());
    let is_free = matches!(sheet.role(column), None | Some(Role::Name));
    // Marks and row numbers would pass for the ids 1, 2 and 3.
    is_free && cells.all(|cell| seen.insert(cell) && !(cell.len() < 3 && is_number(cell)))
}

/// A name run together, starting from each of its words, so that "Doe, Jane" meets "doejane".
fn name_keys(name: &str) -> BTreeSet<String> {
    let name = words(name);
    let words: Vec<_> = name.split(' ').take(12).collect();
    let rotations = (0..words.len()).map(|at| words[at..].concat() + &words[..at].concat());
    rotations.filter(|key| !key.is_empty()).collect()
}

/// The number in Moodle's `Participant 123`, in any language.
pub fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.chars().count() >= 8
        && word.starts_with(char::is_uppercase)
        && !word.contains(|c: char| c.is_ascii_digit());
    let is_spaced = word.ends_with([' ', '\u{a0}']) || word.contains(['/', ':', '*']);
    (is_word && is_spaced && word.len() < cell.len()).then(|| &cell[word.len()..])
}

fn is_number(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_digit())
}

/// An id as it reads after a spreadsheet, or a person, has been over it.
fn loose(key: &str) -> String {
    let key = participant_number(key).unwrap_or(key);
    let key = key.strip_prefix("=\"").and_then(|key| key.strip_suffix('"')).unwrap_or(key);
    let key = key.trim_start_matches(['#', '\'']).nfkc().collect::<String>().to_lowercase();
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| key.strip_suffix(zeros));
    let groups: Vec<_> = whole.unwrap_or(&key).split([',', '.', ' ', '\'']).collect();
    let is_grouped = groups.iter().all(|group| is_number(group))
        && groups.iter().skip(1).all(|group| group.len() == 3);
    if is_grouped { format!("0{}", groups.concat().trim_start_matches('0')) } else { key }
}

#[derive(Default)]
struct Index {
    exact: HashMap<String, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl Index {
    fn add(&mut self, key: &str, person: usize) {
        for (map, key) in [(&mut self.exact, key.to_owned()), (&mut self.loose, loose(key))] {
            let people = map.entry(key).or_default();
            if people.last() != Some(&person) {
                people.push(person);
            }
        }
    }

    fn find(&self, cell: &str) -> Option<&Vec<usize>> {
        self.exact.get(cell).or_else(|| self.loose.get(&loose(cell))).filter(|_| !cell.is_empty())
    }
}

/// The keys that people are known by.
#[derive(Default)]
pub struct Directory {
    ids: Index,
    aliases: Index,
}

impl Directory {
    pub fn of(people: &[Person]) -> Self {
        let mut directory = Self::default();
        for (number, person) in people.iter().enumerate() {
            directory.ids.add(person.id, number);
            for alias in person.student.other_ids.iter().chain(&person.student.email) {
                directory.aliases.add(alias, number);
            }
        }
        directory
    }

    /// Everyone whom one typed key could mean.
    pub fn find(&self, key: &str) -> &[usize] {
        self.ids.find(key).or_else(|| self.aliases.find(key)).map_or(&[], Vec::as_slice)
    }

    fn link(&self, sheet: &Sheet, column: usize) -> Links {
        let cells = || sheet.body().map(|(index, row)| (index, row.cell(column)));
        let hits = |index: &Index| cells().filter(|(_, cell)| index.find(cell).is_some()).count();
        let (main, spare) = if hits(&self.aliases) > hits(&self.ids) {
            (&self.aliases, &self.ids)
        } else {
            (&self.ids, &self.aliases)
        };
        let find = |cell| {
            main.find(cell).or_else(|| spare.find(cell).filter(|_| !is_number(&loose(cell))))
        };
        // Where both `7` and `007` have a row, they are two students.
        let exact = |cell| main.exact.get(cell);
        let spoken_for: BTreeSet<_> =
            cells().filter_map(|(_, cell)| exact(cell)).flatten().collect();
        let rows = cells().map(|(row, cell)| {
            let is_free = |person: &&usize| exact(cell).is_some() || !spoken_for.contains(person);
            (row, find(cell).into_iter().flatten().filter(is_free).copied().collect())
        });
        Links::new(Basis::Column(column), rows)
    }
}
