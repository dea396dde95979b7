//! What a Python file declares.

use super::syntax::SYNTAX;
use crate::file_name::FileName;
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::ScopeKind;
use regex::Regex;
use std::sync::LazyLock;

/// A definition is found by its first line too, so that a syntax error cannot hide it.
static DEFINITION: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^(?:async\s+)?def\s+(\w+)\s*\(").ok());

pub fn read(source: &Source) -> Outline {
    let facts = SYNTAX.facts(&source.text);
    let mut functions: Vec<_> =
        facts.functions().map(|f| Definition::new(&f.name, f.line)).collect();
    if facts.scopes.iter().any(|scope| scope.broken.is_some()) {
        functions.extend(source.text.lines().zip(1..).filter_map(|(text, line)| {
            Some(Definition::new(&DEFINITION.as_ref()?.captures(text)?[1], line))
        }));
    }
    let top_level = facts.scopes.iter().filter(|scope| scope.kind == ScopeKind::File);
    let has_main = top_level.flat_map(|scope| &scope.uses).any(|used| used.called);
    let mut uses = facts.scopes.iter().flat_map(|scope| &scope.uses);
    let prints = uses.any(|used| used.called && used.path == ["print"]);
    let is_clean = facts.scopes.iter().all(|scope| scope.broken.is_none());
    let name = match FileName::new(&source.path).module() {
        "__init__" => source.path.rsplit('/').nth(1).unwrap_or_default(),
        name => name,
    };
    Outline {
        modules: None,
        unmistakable: is_clean && (prints || !functions.is_empty()),
        functions,
        has_main,
        provides: [name.to_owned()].into(),
        uses: facts.imports.into_iter().flat_map(|import| import.path).collect(),
    }
}
