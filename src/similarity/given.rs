//! The code that the course gave out, and where a submission still has it.

use super::code::{CodeFile, LexemeStanding, LexemeView, SubmittedCode};
use super::grams::{grams, hash_of};
use super::reader::CodeReader;
use crate::error::{Error, Result};
use crate::intake::{self, SubmittedFile, Work};
use crate::rubric::{Rubric, target_uses};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// So long a run is the course's wherever it stands. Shapes are fewer, and meet more by chance.
const TELLING_RUNS: [(LexemeView, usize); 2] = [(LexemeView::Spelling, 8), (LexemeView::Shape, 32)];
/// A unit that opens with as many of the same lexemes is a stub that has been filled in.
const SHORTEST_OPENING: usize = 4;

#[derive(Default)]
pub struct GivenCode {
    pub files: Vec<CodeFile>,
    runs: FxHashSet<u64>,
    /// Of each unit's spellings, up to the length of a telling run.
    openings: FxHashSet<u64>,
    /// Each statement's spellings, with the opening of its unit. A starter with blanks to fill in
    /// has statements that are shorter than a telling run.
    statements: FxHashSet<(u64, u64)>,
}

impl GivenCode {
    /// The starters that are named here or in the rubric, and its provided files, helpers and suites.
    pub fn read(
        reader: &CodeReader,
        rubric: &Rubric,
        starters: &[PathBuf],
        notify: impl Fn(&str),
    ) -> Result<Self> {
        let mut given = Self::default();
        for path in starters {
            given.add(read_starter(reader, path)?, &notify);
        }
        for starter in &rubric.starter {
            match read_starter(reader, &starter.path) {
                Ok(code) => given.add(code, &notify),
                Err(cause) => notify(&format!("warning: a starter is not set aside: {cause}")),
            }
        }
        for (path, bytes) in course_files(rubric) {
            given.add(reader.read(&[SubmittedFile { path, bytes }]), &notify);
        }
        Ok(given)
    }

    fn add(&mut self, code: SubmittedCode, notify: impl Fn(&str)) {
        for why in &code.unread {
            notify(&format!("warning: the course's {why}"));
        }
        for file in code.files {
            for unit in file.units() {
                for (view, length) in TELLING_RUNS {
                    self.runs.extend(file.view(&unit, view).windows(length).map(hash_of));
                }
                let spellings = file.view(&unit, LexemeView::Spelling);
                self.openings.extend(openings(&spellings).map(hash_of));
            }
            self.statements.extend(keyed_statements(&file).into_iter().map(|(key, _)| key));
            self.files.push(file);
        }
    }

    /// Every run of this length that it has. Such a run says nothing, even where it is not marked.
    pub fn grams(&self, view: LexemeView, length: usize) -> FxHashSet<u64> {
        let mut found = FxHashSet::default();
        for file in &self.files {
            for unit in file.units() {
                found.extend(grams(&file.view(&unit, view), length));
            }
        }
        found
    }

    pub fn mark(&self, file: &mut CodeFile) {
        if self.files.is_empty() {
            return;
        }
        for (_, positions) in
            keyed_statements(file).iter().filter(|(key, _)| self.statements.contains(key))
        {
            positions.iter().for_each(|&position| file.standings[position] = LexemeStanding::Given);
        }
        for unit in file.units() {
            let mut given = Vec::new();
            for (view, length) in TELLING_RUNS {
                for (start, run) in file.view(&unit, view).windows(length).enumerate() {
                    if self.runs.contains(&hash_of(run)) {
                        given.push(start..start + length);
                    }
                }
            }
            let spellings = file.view(&unit, LexemeView::Spelling);
            let shared = openings(&spellings).filter(|run| self.openings.contains(&hash_of(run)));
            given.extend(shared.last().map(|run| 0..run.len()));
            for offset in given.into_iter().flatten() {
                file.standings[unit[offset]] = LexemeStanding::Given;
            }
        }
    }
}

fn keyed_statements(file: &CodeFile) -> Vec<((u64, u64), Vec<usize>)> {
    let hash = |positions: &[usize]| hash_of(&file.view(positions, LexemeView::Spelling));
    let opening = |unit: Vec<usize>| hash(&unit[..SHORTEST_OPENING.min(unit.len())]);
    let openings: Vec<_> = file.units().into_iter().map(opening).collect();
    let keyed = |positions: Vec<usize>| {
        let unit = file.lexed.lexemes[*positions.first()?].unit;
        Some(((openings[unit as usize], hash(&positions)), positions))
    };
    file.statements().into_iter().filter_map(keyed).collect()
}

/// The shortest first. A unit that is shorter than any has itself.
fn openings(spellings: &[u32]) -> impl Iterator<Item = &[u32]> {
    let [shortest, longest] =
        [SHORTEST_OPENING, TELLING_RUNS[0].1].map(|it| it.min(spellings.len()));
    (shortest..=longest).map(|length| &spellings[..length])
}

fn read_starter(reader: &CodeReader, path: &Path) -> Result<SubmittedCode> {
    let refusal = |why: &str| Error::usage(format_args!("the starter {} {why}", path.display()));
    let code = match intake::read_submission(path)? {
        Work::Handed(starter) => reader.read(&starter.files),
        Work::Missing => SubmittedCode::default(),
        Work::Refused(why) => return Err(refusal(&format!("cannot be read: {why}"))),
    };
    if code.files.is_empty() && code.unread.is_empty() {
        return Err(refusal("has no source in the languages that are compared"));
    }
    Ok(code)
}

/// Names and contents, once each.
fn course_files(rubric: &Rubric) -> BTreeSet<(String, Vec<u8>)> {
    let mut files = BTreeSet::new();
    for used in target_uses(rubric) {
        let provided = used.target.provided.iter().map(|provided| &provided.file);
        files.extend(provided.map(|file| (file.name.clone(), file.bytes.to_vec())));
    }
    for problem in &rubric.problems {
        let suites = problem.groups().iter().filter_map(|group| group.suite());
        let texts = suites.flat_map(|suite| &suite.code.sources).chain(&problem.target.helpers);
        files.extend(texts.map(|file| (file.name.clone(), file.text.clone().into_bytes())));
    }
    files
}
