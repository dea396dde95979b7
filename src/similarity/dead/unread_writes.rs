//! Finds the statements that give a value to a variable which nothing else reads.

use super::variables::{LocalVariables, VariableKey, unit_of};
use crate::similarity::code::CodeFile;
use crate::syntax::lexemes::{LexemeKind, VariableWrite};
use rustc_hash::FxHashMap;

/// In lexemes. Anything longer is work, whether or not it is used.
const LONGEST_IN_FUNCTION: usize = 60;
/// Outside a function it may be an answer that the grader reads, as may one that calls something.
const LONGEST_OUTSIDE: usize = 12;

#[derive(Default)]
struct VariableUse {
    reads: usize,
    /// The file, and the position among its writes.
    writes: Vec<(usize, usize)>,
}

pub fn mark(files: &mut [CodeFile], locals: &LocalVariables) {
    let mut uses = count_uses(files, locals);
    let mut unread: Vec<_> =
        uses.iter().filter(|(_, used)| used.reads == 0).map(|(key, _)| *key).collect();
    while let Some(variable) = unread.pop() {
        let writes = uses.get_mut(&variable).map(|used| std::mem::take(&mut used.writes));
        for (number, write) in writes.unwrap_or_default() {
            let file = &mut files[number];
            for position in file.lexed.writes[write].lexemes.clone() {
                // What only this statement read is now unread in its turn.
                for read in locals.read_at(file, number, position) {
                    if let Some(used) = uses.get_mut(&read).filter(|_| read != variable) {
                        used.reads = used.reads.saturating_sub(1);
                        unread.extend((used.reads == 0).then_some(read));
                    }
                }
                file.set_aside_as_dead(position);
            }
        }
    }
}

/// A variable's own writes do not count as reading it.
fn count_uses(files: &[CodeFile], locals: &LocalVariables) -> FxHashMap<VariableKey, VariableUse> {
    let mut uses = FxHashMap::<_, VariableUse>::default();
    for (number, file) in files.iter().enumerate() {
        let mut written = vec![None; file.lexed.lexemes.len()];
        for (position, write) in file.lexed.writes.iter().enumerate() {
            let Some(unit) = unit_of(file, write) else { continue };
            if may_be_dead(file, write, unit) {
                let variable = locals.resolve(number, unit, write.name);
                uses.entry(variable).or_default().writes.push((number, position));
                written[write.lexemes.clone()].fill(Some(variable));
            }
        }
        for (position, written) in written.into_iter().enumerate() {
            for read in locals.read_at(file, number, position) {
                uses.entry(read).or_default().reads += usize::from(Some(read) != written);
            }
        }
    }
    uses
}

fn may_be_dead(file: &CodeFile, write: &VariableWrite, unit: u32) -> bool {
    let lexemes = &file.lexed.lexemes[write.lexemes.clone()];
    if file.lexed.units[unit as usize].is_function {
        return lexemes.len() <= LONGEST_IN_FUNCTION;
    }
    let mut pairs = lexemes.windows(2);
    lexemes.len() <= LONGEST_OUTSIDE
        && !pairs.any(|pair| pair[0].kind == LexemeKind::Name && file.text_of(&pair[1]) == "(")
}
