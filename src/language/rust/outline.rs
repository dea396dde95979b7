//! What a Rust file offers to others and needs from them.

use super::items::{NUMBER_TYPES, ParsedFile, module_of};
use super::syntax::SYNTAX;
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::{Facts, ScopeKind};
use lazy_regex::regex_captures;
use std::collections::BTreeSet;

/// What a path can start with, and name no crate of the student's.
const BUILT_IN: [&str; 9] = ["", "std", "core", "alloc", "crate", "self", "super", "char", "str"];

/// A module that stands alone is built alone. One that reaches into its crate needs the crate.
pub fn read(source: &Source) -> Outline {
    let parsed = ParsedFile::new(&source.text);
    let facts = SYNTAX.facts(&source.text);
    let functions = definitions(&parsed, &facts);
    let mut outline = Outline {
        has_main: functions.iter().any(|function| function.name == "main"),
        unmistakable: parsed.is_clean() && !functions.is_empty(),
        functions,
        ..Outline::default()
    };
    let children = parsed.file_modules();
    for &item in &children {
        let child = parsed.field(item, "name").to_lowercase();
        outline.provides.insert(parent_of(&child));
        outline.uses.insert(child);
    }
    let own = module_of(&source.path);
    // A file with children needs its parent too, since they may reach up through it.
    if reaches_up(&facts) || !children.is_empty() {
        outline.uses.insert(parent_of(&own));
    }
    if !crates_named_in(&facts).is_empty() {
        outline.uses.insert("lib".to_owned());
    }
    outline.provides.insert(own);
    outline
}

/// The key by which a module asks for the file that declares it.
fn parent_of(module: &str) -> String {
    format!("parent of {module}")
}

fn definitions(parsed: &ParsedFile, facts: &Facts) -> Vec<Definition> {
    let mut functions: Vec<_> =
        facts.functions().map(|function| Definition::new(&function.name, function.line)).collect();
    if !parsed.is_clean() {
        // A function is found by its first words too, so that a syntax error cannot hide it.
        for (text, line) in parsed.text.lines().zip(1..) {
            if let Some((_, name)) = regex_captures!(r"^\s*(?:pub\s+)?fn\s+(\w+)", text) {
                functions.push(Definition::new(name, line));
            }
        }
    }
    functions
}

fn used_paths(facts: &Facts) -> impl Iterator<Item = &Vec<String>> {
    facts.scopes.iter().flat_map(|scope| &scope.uses).map(|used| &used.path)
}

fn reaches_up(facts: &Facts) -> bool {
    let mut paths = used_paths(facts).chain(facts.imports.iter().map(|import| &import.path));
    paths.any(|path| path.first().is_some_and(|first| first == "crate" || first == "super"))
}

/// The crates that a file names, apart from the standard ones. One may be its package's library.
pub fn other_crates(text: &str) -> BTreeSet<String> {
    crates_named_in(&SYNTAX.facts(text))
}

fn crates_named_in(facts: &Facts) -> BTreeSet<String> {
    let mut first_names = BTreeSet::new();
    for import in &facts.imports {
        // A lone name that is bound is a `mod name;`, and one that is not is a `use name::*`.
        if import.path.len() > 1 || import.binds.is_none() {
            first_names.extend(import.path.first().cloned());
        }
    }
    for path in used_paths(facts).filter(|path| path.len() > 1) {
        first_names.extend(path.first().cloned());
    }
    first_names.retain(|name| could_be_crate(name, facts));
    first_names
}

fn could_be_crate(name: &str, facts: &Facts) -> bool {
    let is_snake_case =
        name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
    let is_built_in = BUILT_IN.contains(&name) || NUMBER_TYPES.contains(&name);
    if !is_snake_case || is_built_in {
        return false;
    }
    let is_module =
        facts.scopes.iter().any(|scope| scope.kind == ScopeKind::Module && scope.name == name);
    let is_imported =
        facts.imports.iter().flat_map(|import| &import.binds).any(|(bound, _)| bound == name);
    !is_module && !is_imported
}
