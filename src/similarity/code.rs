//! One submission's source as lexemes, each marked with whether it counts.

use crate::syntax::lexemes::{LexedFile, Lexeme};

#[derive(Default)]
pub struct SubmittedCode {
    pub files: Vec<CodeFile>,
    /// A sentence for each file that could not be compared.
    pub unread: Vec<String>,
}

pub struct CodeFile {
    pub path: String,
    /// Its position among the languages that are compared.
    pub language: usize,
    pub harmless_names: &'static [&'static str],
    /// As the student's editor shows it.
    pub text: String,
    pub lexed: LexedFile,
    /// One for each lexeme.
    pub standings: Vec<LexemeStanding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LexemeStanding {
    Own,
    /// The course gave it out.
    Given,
    /// It never runs, or nothing uses it.
    Dead,
}

/// What a run of lexemes is compared by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LexemeView {
    /// Renaming does not change it.
    Shape,
    Spelling,
}

impl CodeFile {
    /// For each unit, the positions of its lexemes.
    pub fn units(&self) -> Vec<Vec<usize>> {
        let mut units = vec![Vec::new(); self.lexed.units.len()];
        for (position, lexeme) in self.lexed.lexemes.iter().enumerate() {
            units[lexeme.unit as usize].push(position);
        }
        units
    }

    /// As [`Self::units`], with only the lexemes that count.
    pub fn own_units(&self) -> Vec<Vec<usize>> {
        let mut units = self.units();
        for unit in &mut units {
            unit.retain(|&position| self.standings[position] == LexemeStanding::Own);
        }
        units
    }

    /// For each statement, the positions of the lexemes that lie in no other within it.
    pub fn statements(&self) -> Vec<Vec<usize>> {
        let mut statements = vec![Vec::new(); self.lexed.statements.len()];
        for (position, lexeme) in self.lexed.lexemes.iter().enumerate() {
            statements[lexeme.statement as usize].push(position);
        }
        statements
    }

    pub fn set_aside_as_dead(&mut self, position: usize) {
        if self.standings[position] == LexemeStanding::Own {
            self.standings[position] = LexemeStanding::Dead;
        }
    }

    pub fn view(&self, positions: &[usize], view: LexemeView) -> Vec<u32> {
        let seen = |lexeme: &Lexeme| match view {
            LexemeView::Shape => lexeme.shape,
            LexemeView::Spelling => lexeme.spelling,
        };
        positions.iter().map(|&position| seen(&self.lexed.lexemes[position])).collect()
    }

    pub fn text_of(&self, lexeme: &Lexeme) -> &str {
        self.text.get(lexeme.bytes.start as usize..lexeme.bytes.end as usize).unwrap_or_default()
    }
}
