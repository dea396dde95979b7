//! A file as the copy check compares it: the tokens that say what it does, without those that
//! anyone can change freely, such as comments, imports, modifiers and braces.

mod file;
mod rules;

pub use file::{
    CodeUnit, LexedFile, LexedStatement, Lexeme, LexemeKind, VariableWrite, spelling_of,
};
pub use rules::{CopyRules, NodeRole};
