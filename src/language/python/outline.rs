//! What a Python file declares and imports, for choosing among a submission's files.

use super::syntax::SYNTAX;
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::ScopeKind;
use lazy_regex::regex;

pub fn read(source: &Source) -> Outline {
    let facts = SYNTAX.facts(&source.text);
    let mut functions: Vec<_> =
        facts.functions().map(|function| Definition::new(&function.name, function.line)).collect();
    let is_broken = facts.scopes.iter().any(|scope| scope.broken.is_some());
    if is_broken {
        functions.extend(definitions_by_first_line(&source.text));
    }
    let mut has_main = false;
    let mut prints = false;
    for scope in &facts.scopes {
        for call in scope.uses.iter().filter(|used| used.called) {
            has_main |= scope.kind == ScopeKind::File;
            prints |= call.path == ["print"];
        }
    }
    let module = source.file_name().imported_as(SYNTAX.names.folder_module);
    Outline {
        modules: None,
        unmistakable: !is_broken && (prints || !functions.is_empty()),
        functions,
        has_main,
        provides: [module.to_owned()].into(),
        uses: facts.imports.into_iter().flat_map(|import| import.path).collect(),
    }
}

/// An unclosed bracket above a definition can keep it out of the syntax tree.
fn definitions_by_first_line(text: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if let Some(found) = regex!(r"^(?:async\s+)?def\s+(\w+)\s*\(").captures(line) {
            definitions.push(Definition::new(&found[1], number));
        }
    }
    definitions
}
