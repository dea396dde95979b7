//! Cuts a scenario file's source at file level into its directives, declarations and definitions.

use crate::language::c::scan::Scan;
use crate::language::c_family::tokens::{Token, free_names, nesting, tokens};

/// Goes before a name of the scenario's that the student has used too.
pub const RENAMED: &str = "fairmark_own_";

pub struct PreamblePiece<'a> {
    pub text: &'a str,
    pub role: PieceRole<'a>,
}

pub enum PieceRole<'a> {
    /// The path, and whether it stands between quotes.
    Include(&'a str, bool),
    Function(&'a str),
    Variables(Vec<&'a str>),
    /// A type, a prototype or an `extern`: the scenario's guess at what the student has.
    Declaration,
    Directive,
}

impl<'a> PreamblePiece<'a> {
    fn new(text: &'a str) -> Self {
        let scan = Scan::new(text.strip_prefix("static").unwrap_or(text));
        let words: Vec<&str> = tokens(text).take(3).map(|token| token.text).collect();
        let role = if text.starts_with('#') {
            let quoted = scan.includes.first().map(|path| PieceRole::Include(path, true));
            let angled = scan.system_includes.first().map(|path| PieceRole::Include(path, false));
            quoted.or(angled).unwrap_or(PieceRole::Directive)
        } else if let Some(function) = scan.functions.first() {
            PieceRole::Function(function.name.text)
        } else if scan.variables.is_empty() || matches!(words[..], ["struct" | "union", _, ";"]) {
            PieceRole::Declaration
        } else {
            PieceRole::Variables(scan.variables.into_iter().collect())
        };
        Self { text, role }
    }

    pub fn function(&self) -> Option<&'a str> {
        if let PieceRole::Function(name) = self.role { Some(name) } else { None }
    }

    pub fn defined(&self) -> &[&'a str] {
        match &self.role {
            PieceRole::Function(name) => std::slice::from_ref(name),
            PieceRole::Variables(names) => names,
            _ => &[],
        }
    }
}

pub fn cut(preamble: &str) -> Vec<PreamblePiece<'_>> {
    let mut pieces = Vec::new();
    let (mut start, mut depth, mut previous) = (None, 0, "");
    let (mut has_value, mut is_function) = (false, false);
    for token in tokens(preamble) {
        let is_directive = start.is_none() && token.text.starts_with('#');
        let from = *start.get_or_insert(token.start);
        has_value |= depth == 0 && token.text == "=";
        is_function |= depth == 0 && [previous, token.text] == [")", "{"] && !has_value;
        depth += nesting(token.text);
        previous = token.text;
        if is_directive || (depth == 0 && (token.text == ";" || is_function)) {
            pieces.push(PreamblePiece::new(&preamble[from..token.end()]));
            (start, has_value, is_function) = (None, false, false);
        }
    }
    pieces.extend(start.map(|from| PreamblePiece::new(&preamble[from..])));
    pieces
}

/// The functions that some code calls by name.
pub fn calls(code: &str) -> impl Iterator<Item = &str> {
    let is_called = |name: &Token| code[name.end()..].trim_start().starts_with('(');
    free_names(code).into_iter().filter(is_called).map(|name| name.text)
}
