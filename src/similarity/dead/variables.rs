//! Which variable a name means.

use crate::similarity::code::CodeFile;
use crate::syntax::lexemes::{LexemeKind, VariableWrite, spelling_of};
use lazy_regex::regex;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariableKey {
    /// The file and unit of the function that declares it, if one does.
    home: Option<(usize, u32)>,
    pub name: u32,
}

/// The variables that functions declare.
pub struct LocalVariables(FxHashSet<VariableKey>);

pub fn unit_of(file: &CodeFile, write: &VariableWrite) -> Option<u32> {
    Some(file.lexed.lexemes[write.lexemes.clone()].first()?.unit)
}

impl LocalVariables {
    pub fn of(files: &[CodeFile]) -> Self {
        let mut locals = FxHashSet::default();
        for (number, file) in files.iter().enumerate() {
            for write in file.lexed.writes.iter().filter(|write| write.declares) {
                if let Some(unit) = unit_of(file, write)
                    && file.lexed.units[unit as usize].is_function
                {
                    locals.insert(VariableKey { home: Some((number, unit)), name: write.name });
                }
            }
        }
        Self(locals)
    }

    pub fn resolve(&self, file: usize, unit: u32, name: u32) -> VariableKey {
        let local = VariableKey { home: Some((file, unit)), name };
        if self.0.contains(&local) { local } else { VariableKey { home: None, name } }
    }

    /// The variables that a lexeme names. A string may name some, as `"{total:.2}"` does.
    pub fn read_at<'a>(
        &'a self,
        file: &CodeFile,
        number: usize,
        position: usize,
    ) -> impl Iterator<Item = VariableKey> + use<'a> {
        let lexeme = &file.lexed.lexemes[position];
        let (mut name, mut within) = (None, Vec::new());
        match lexeme.kind {
            _ if lexeme.never_runs => {}
            LexemeKind::Name => name = Some(lexeme.spelling),
            LexemeKind::Text => {
                let found = regex!(r"\{\w+").find_iter(file.text_of(lexeme));
                within.extend(found.map(|it| spelling_of(&it.as_str()[1..])));
            }
            LexemeKind::Number | LexemeKind::Fixed => {}
        }
        let unit = lexeme.unit;
        name.into_iter().chain(within).map(move |name| self.resolve(number, unit, name))
    }
}
