//! Makes a file's header and a class's members of the source before a scenario file's first case.

use super::packages::ClassPlaces;
use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::{FileClause, file_clauses, words_of};
use crate::language::shared::Edits;
use crate::syntax::{children, text_of};
use std::collections::BTreeSet;

pub struct FileLevel {
    /// Empty for none.
    pub package: String,
    pub imports: Vec<String>,
    pub members: String,
    /// Whether it might do better if all the files were in one package.
    pub crosses_packages: bool,
}

impl FileLevel {
    /// `steps` is the code of the cases that it is for.
    pub fn read(preamble: &str, steps: &[String], places: &ClassPlaces) -> Self {
        let (clauses, helpers) = split_clauses(preamble);
        let codes = steps.iter().chain([&helpers]).map(String::as_str);
        let words: BTreeSet<&str> = codes.flat_map(words_of).collect();
        let named = places.named_in(&words);
        // A class in no package cannot be imported.
        let home = named.iter().min_by_key(|(_, package)| !package.is_empty());
        let package = home.map_or("", |(_, package)| package);

        let mut level = Self {
            package: package.to_owned(),
            imports: Vec::new(),
            members: made_static(&places.requalify(&helpers)),
            crosses_packages: !places.are_all_in(package),
        };
        let mut imported: BTreeSet<&str> =
            named.iter().filter(|(_, own)| *own == package).map(|(name, _)| *name).collect();
        for clause in clauses.iter().filter(|clause| clause.is_import) {
            let last = clause.name.rsplit('.').next().unwrap_or_default();
            // An import that the submission cannot meet must cost only the cases that use it.
            if last == "*" || words.contains(last) || clause.modifier == "module " {
                level.add_import(clause, places);
                imported.insert(last);
            }
        }
        // By name, or `java.util.*` would make the student's `List` ambiguous.
        for (name, package) in named {
            if imported.insert(name) {
                level.imports.push(format!("import {package}.{name};"));
            }
        }
        level
    }

    fn add_import(&mut self, clause: &FileClause, places: &ClassPlaces) {
        let FileClause { modifier, name, .. } = clause;
        if places.class_path.holds(name) {
            self.imports.push(format!("import {modifier}{name};"));
        } else if let Some(package) = name.split('.').find_map(|part| places.package_of(part)) {
            let name = places.requalify(name);
            if name.contains('.') {
                self.crosses_packages |= package.is_empty();
                self.imports.push(format!("import {modifier}{name};"));
            }
        }
    }
}

/// The `package` and `import` lines, and all the rest.
pub fn split_clauses(preamble: &str) -> (Vec<FileClause>, String) {
    let clauses = file_clauses(preamble);
    let (mut rest, mut copied) = (String::new(), 0);
    for clause in &clauses {
        rest += &preamble[copied..clause.span.start];
        copied = clause.span.end;
    }
    (clauses, rest + &preamble[copied..])
}

/// As at jshell's prompt, where any helper can use any other.
fn made_static(helpers: &str) -> String {
    let Some(tree) = SYNTAX.parse(helpers) else { return helpers.to_owned() };
    let mut edits = Edits::default();
    for member in children(tree.root_node()) {
        let modifiers = member.child(0).filter(|first| first.kind() == "modifiers");
        let is_static = modifiers.is_some_and(|modifiers| {
            words_of(text_of(modifiers, helpers)).any(|it| it == "static")
        });
        if member.kind().ends_with("_declaration") && !is_static {
            edits.insert(member.start_byte(), "static ");
        }
    }
    edits.apply(helpers)
}
