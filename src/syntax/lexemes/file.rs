//! What is read from one file.

use std::ops::Range;

pub struct Lexeme {
    /// A hash that is the same for all names, for all numbers and for all strings.
    pub shape: u32,
    pub spelling: u32,
    pub kind: LexemeKind,
    pub bytes: Range<u32>,
    /// Its position in [`LexedFile::units`].
    pub unit: u32,
    /// The innermost that it lies in, as a position in [`LexedFile::statements`].
    pub statement: u32,
    /// It lies where no run can go, as after a `return`.
    pub never_runs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LexemeKind {
    Name,
    Number,
    Text,
    /// A keyword, an operator or a bracket.
    Fixed,
}

/// A function with all that it holds, a class without its functions, or a file without either.
/// Units are compared apart, so that their order does not matter.
#[derive(Default)]
pub struct CodeUnit {
    /// The spelling of its name, if it runs only when something uses that.
    pub called_by: Option<u32>,
    pub is_function: bool,
}

/// The first is the file itself. Each comes after the one that it lies in.
pub struct LexedStatement {
    pub parent: u32,
    /// It matters whatever names it has, as a definition or a `return` does.
    pub is_needed: bool,
}

/// A statement that does nothing but give one variable a value.
pub struct VariableWrite {
    /// The spelling of the variable's name.
    pub name: u32,
    pub declares: bool,
    pub lexemes: Range<usize>,
}

#[derive(Default)]
pub struct LexedFile {
    pub lexemes: Vec<Lexeme>,
    pub units: Vec<CodeUnit>,
    pub statements: Vec<LexedStatement>,
    /// None lies within another.
    pub writes: Vec<VariableWrite>,
    /// The spellings of the names that it declares, as against those of libraries.
    pub chosen_names: Vec<u32>,
    pub comments: Vec<Range<usize>>,
}

/// FNV-1a, which is the same on every machine.
pub fn spelling_of(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
