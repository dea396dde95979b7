//! Finds the statements that keep to themselves, as `spare = []` and `spare.append(1)` do.
//!
//! A statement matters if it defines something, jumps or uses a library. So does one that it lies
//! in, and one that shares a variable with it. What that leaves is idle, whatever its form.

use super::variables::{LocalVariables, VariableKey};
use crate::graph;
use crate::similarity::code::{CodeFile, LexemeStanding};
use crate::syntax::lexemes::LexemeKind;
use rustc_hash::{FxHashMap, FxHashSet};

/// A file, and a position among its statements.
type StatementKey = (usize, usize);

pub fn mark(files: &mut [CodeFile], locals: &LocalVariables) {
    let chosen: FxHashSet<u32> =
        files.iter().flat_map(|it| &it.lexed.chosen_names).copied().collect();
    let mut users = FxHashMap::<VariableKey, Vec<StatementKey>>::default();
    let mut variables = FxHashMap::<StatementKey, Vec<VariableKey>>::default();
    let mut roots = Vec::new();
    for (number, file) in files.iter().enumerate() {
        for (position, lexeme) in file.lexed.lexemes.iter().enumerate() {
            let (key, standing) = ((number, lexeme.statement as usize), file.standings[position]);
            if standing == LexemeStanding::Dead {
                continue;
            }
            if standing == LexemeStanding::Given
                || file.lexed.statements[key.1].is_needed
                || (!chosen.contains(&lexeme.spelling) && may_have_effect(file, position))
            {
                roots.push(key);
            }
            for variable in
                locals.read_at(file, number, position).filter(|it| chosen.contains(&it.name))
            {
                users.entry(variable).or_default().push(key);
                variables.entry(key).or_default().push(variable);
            }
        }
    }
    let matters = graph::reachable(roots, |key @ &(number, statement)| {
        let around = (number, files[number].lexed.statements[statement].parent as usize);
        let own = variables.remove(key).unwrap_or_default();
        let sharing = own.iter().filter_map(|variable| users.remove(variable)).flatten();
        sharing.chain([around]).collect::<Vec<_>>()
    });
    for (number, file) in files.iter_mut().enumerate() {
        for position in 0..file.standings.len() {
            if !matters.contains(&(number, file.lexed.lexemes[position].statement as usize)) {
                file.set_aside_as_dead(position);
            }
        }
    }
}

/// Of a lexeme that the submission does not declare. A member's name does what its owner does.
fn may_have_effect(file: &CodeFile, position: usize) -> bool {
    let lexemes = &file.lexed.lexemes;
    let is_member = position > 0 && file.text_of(&lexemes[position - 1]) == ".";
    let word = file.text_of(&lexemes[position]);
    match lexemes[position].kind {
        LexemeKind::Name => !is_member && !file.harmless_names.contains(&word),
        _ => ["self", "this", "super"].contains(&word),
    }
}
