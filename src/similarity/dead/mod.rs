//! Marks the statements that cannot matter, so that a copy gains nothing by adding them.

mod false_flags;
mod idle_statements;
mod unread_writes;
mod variables;

use super::code::{CodeFile, LexemeStanding};
use variables::LocalVariables;

/// If less than one part in so many would be left, what seems dead is the work itself.
pub const LEFT_ONE_IN: usize = 4;

pub fn mark(files: &mut [CodeFile]) {
    false_flags::mark(files);
    for file in files.iter_mut() {
        for position in 0..file.standings.len() {
            if file.lexed.lexemes[position].never_runs {
                file.set_aside_as_dead(position);
            }
        }
    }
    let own = |files: &[CodeFile]| {
        files.iter().flat_map(|it| &it.standings).filter(|it| **it == LexemeStanding::Own).count()
    };
    let (before, size) = (Vec::from_iter(files.iter().map(|it| it.standings.clone())), own(files));
    let locals = LocalVariables::of(files);
    unread_writes::mark(files, &locals);
    idle_statements::mark(files, &locals);
    if own(files) * LEFT_ONE_IN < size {
        files.iter_mut().zip(before).for_each(|(file, before)| file.standings = before);
    }
}
