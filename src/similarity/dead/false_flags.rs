//! Finds the branches that hang on a flag which is never true, as in `if DEBUG` or `#ifdef DEBUG`.

use crate::similarity::code::CodeFile;
use crate::syntax::lexemes::{Lexeme, LexemeKind};
use rustc_hash::FxHashSet;

pub fn mark(files: &mut [CodeFile]) {
    let mut may_be_true = FxHashSet::default();
    let mut set_false = FxHashSet::default();
    // For each file, the statements that test a flag. Only a macro is false with no word said of it.
    let mut tests = Vec::new();
    for file in files.iter() {
        let mut in_file = Vec::new();
        for (statement, positions) in file.statements().into_iter().enumerate() {
            let lexemes: Vec<_> = positions.iter().map(|&it| &file.lexed.lexemes[it]).collect();
            let words: Vec<_> = lexemes.iter().map(|lexeme| file.text_of(lexeme)).collect();
            match words[..] {
                ["if" | "while", _] => in_file.push((statement, lexemes[1].spelling, false)),
                ["#ifdef", _, "#endif"] => in_file.push((statement, lexemes[1].spelling, true)),
                [_, "=", value] | [_, _, "=", value]
                    if ["false", "False", "0"].contains(&value) =>
                {
                    set_false.insert(lexemes[words.len() - 3].spelling);
                }
                _ => may_be_true.extend(lexemes.into_iter().filter_map(name_of)),
            }
        }
        tests.push(in_file);
    }
    for (file, tests) in files.iter_mut().zip(tests) {
        let mut never_runs = vec![false; file.lexed.statements.len()];
        for (statement, flag, is_macro) in tests {
            never_runs[statement] =
                !may_be_true.contains(&flag) && (is_macro || set_false.contains(&flag));
        }
        for (position, statement) in file.lexed.statements.iter().enumerate() {
            never_runs[position] |= never_runs[statement.parent as usize];
        }
        for lexeme in &mut file.lexed.lexemes {
            lexeme.never_runs |= never_runs[lexeme.statement as usize];
        }
    }
}

fn name_of(lexeme: &Lexeme) -> Option<u32> {
    (lexeme.kind == LexemeKind::Name).then_some(lexeme.spelling)
}
