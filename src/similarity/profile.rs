//! What is kept of each submission while the whole class is compared: hashes, and no text.

use super::code::{LexemeStanding, LexemeView, SubmittedCode};
use super::grams::{hash_of, mix};
use crate::syntax::lexemes::LexemeKind;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct CodeProfile {
    /// Every unit of every file, in order, even one with nothing left in it.
    pub units: Vec<UnitProfile>,
    /// The same for two that have the same units, dead code included, in whatever order and files.
    pub identity: u64,
}

pub struct UnitProfile {
    pub language: usize,
    pub called_by: Option<u32>,
    /// The other functions of the submission that it names, once each.
    pub calls: Vec<u32>,
    pub shapes: Vec<u32>,
    pub spellings: Vec<u32>,
}

impl UnitProfile {
    pub fn view(&self, view: LexemeView) -> &[u32] {
        match view {
            LexemeView::Shape => &self.shapes,
            LexemeView::Spelling => &self.spellings,
        }
    }
}

impl CodeProfile {
    pub fn of(code: &SubmittedCode) -> Self {
        let all_units = code.files.iter().flat_map(|file| &file.lexed.units);
        let functions: FxHashSet<u32> = all_units.filter_map(|unit| unit.called_by).collect();
        let mut units = Vec::new();
        for file in &code.files {
            let first = units.len();
            for (unit, own) in file.lexed.units.iter().zip(file.own_units()) {
                units.push(UnitProfile {
                    language: file.language,
                    called_by: unit.called_by,
                    calls: Vec::new(),
                    shapes: file.view(&own, LexemeView::Shape),
                    spellings: file.view(&own, LexemeView::Spelling),
                });
            }
            // The course's code may be all that calls a student's function.
            for lexeme in &file.lexed.lexemes {
                let unit = &mut units[first + lexeme.unit as usize];
                if lexeme.kind == LexemeKind::Name
                    && !lexeme.never_runs
                    && functions.contains(&lexeme.spelling)
                    && unit.called_by != Some(lexeme.spelling)
                {
                    unit.calls.push(lexeme.spelling);
                }
            }
        }
        for unit in &mut units {
            unit.calls.sort_unstable();
            unit.calls.dedup();
        }
        Self { units, identity: identity(code) }
    }

    /// In lexemes.
    pub fn size(&self) -> usize {
        self.units.iter().map(|unit| unit.shapes.len()).sum()
    }

    /// A bit for each language that it has code in.
    pub fn languages(&self) -> u64 {
        let units = self.units.iter().filter(|unit| !unit.shapes.is_empty());
        units.fold(0, |bits, unit| bits | 1 << (unit.language % 64))
    }
}

fn identity(code: &SubmittedCode) -> u64 {
    let mut hashes = BTreeSet::new();
    for file in &code.files {
        for mut unit in file.units() {
            unit.retain(|&position| file.standings[position] != LexemeStanding::Given);
            if !unit.is_empty() {
                hashes.insert(
                    hash_of(&file.view(&unit, LexemeView::Spelling)) ^ file.language as u64,
                );
            }
        }
    }
    hashes.into_iter().fold(0, |all, hash| mix(all ^ hash))
}
