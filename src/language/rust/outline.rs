//! What a Rust file offers to others and needs from them.

use super::items::{NUMBER_TYPES, ParsedFile, module_of};
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::{Facts, ParseBudget, ScopeKind};
use lazy_regex::{regex, regex_captures, regex_is_match};
use std::collections::BTreeSet;

/// What a path can start with, and name no crate of the student's.
const BUILT_IN: [&str; 9] = ["", "std", "core", "alloc", "crate", "self", "super", "char", "str"];

/// A module that stands alone is built alone. One that reaches into its crate needs the crate.
pub fn read(source: &Source) -> Outline {
    let mut budget = ParseBudget::default();
    let parsed = ParsedFile::new(&source.text, &mut budget);
    let facts = parsed.facts(&mut budget);
    let functions = definitions(&parsed, facts.as_ref().ok());
    let mut outline = Outline {
        has_main: functions.iter().any(|function| function.name == "main"),
        unmistakable: parsed.is_clean() && !functions.is_empty(),
        functions,
        unparsed: facts.as_ref().err().copied(),
        parse_steps: budget.spent(),
        ..Outline::default()
    };
    let children = child_modules(&parsed);
    for child in &children {
        outline.provides.insert(parent_of(child));
        outline.uses.insert(child.clone());
    }
    let own = module_of(&source.path);
    let reaches_up = match &facts {
        Ok(facts) => reaches_up(facts),
        Err(_) => regex_is_match!(r"(?:crate|super)::", parsed.text),
    };
    // A file with children needs its parent too, since they may reach up through it.
    if reaches_up || !children.is_empty() {
        outline.uses.insert(parent_of(&own));
    }
    let from_root = regex!(r"\bcrate::(\w+)").captures_iter(parsed.text);
    outline.uses.extend(from_root.map(|found| provided_module(&found[1].to_lowercase())));
    if source.is_provided {
        outline.provides.insert(provided_module(&own));
    }
    if facts.is_ok_and(|facts| !crates_named_in(&facts).is_empty()) {
        outline.uses.insert("lib".to_owned());
    }
    outline.provides.insert(own);
    outline
}

/// In lower case.
fn child_modules(parsed: &ParsedFile) -> Vec<String> {
    if parsed.limit().is_some() {
        let declared = regex!(r"(?m)^(?:pub\S*[ \t]+)?mod[ \t]+(\w+);").captures_iter(parsed.text);
        return declared.map(|found| found[1].to_lowercase()).collect();
    }
    parsed.file_modules().iter().map(|item| parsed.field(*item, "name").to_lowercase()).collect()
}

/// The key by which a module asks for the file that declares it.
fn parent_of(module: &str) -> String {
    format!("parent of {module}")
}

/// The key of a module of the course's, which needs no `mod` line.
fn provided_module(module: &str) -> String {
    format!("provided {module}")
}

/// The functions that a file defines.
pub fn functions(parsed: &ParsedFile) -> Vec<Definition> {
    definitions(parsed, parsed.facts(&mut ParseBudget::default()).as_ref().ok())
}

fn definitions(parsed: &ParsedFile, facts: Option<&Facts>) -> Vec<Definition> {
    let scopes = facts.into_iter().flat_map(Facts::functions);
    let mut functions: Vec<_> = scopes.map(|own| Definition::new(&own.name, own.line)).collect();
    if facts.is_none() || !parsed.is_clean() {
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
pub fn other_crates(parsed: &ParsedFile) -> BTreeSet<String> {
    let facts = parsed.facts(&mut ParseBudget::default());
    facts.map(|facts| crates_named_in(&facts)).unwrap_or_default()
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
    for module in facts.scopes.iter().filter(|scope| scope.kind == ScopeKind::Module) {
        first_names.remove(&module.name);
    }
    for (bound, _) in facts.imports.iter().flat_map(|import| &import.binds) {
        first_names.remove(bound);
    }
    first_names.retain(|name| could_be_crate(name));
    first_names
}

pub fn could_be_crate(name: &str) -> bool {
    let is_snake_case =
        name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
    let is_built_in = BUILT_IN.contains(&name) || NUMBER_TYPES.contains(&name);
    is_snake_case && !is_built_in
}
