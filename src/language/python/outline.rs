//! What a Python file declares and imports, for choosing among a submission's files.

use super::syntax::SYNTAX;
use crate::language::notebook;
use crate::language::source::{Definition, Outline, Source};
use crate::syntax::{Facts, ParseBudget, ScopeKind};
use lazy_regex::regex;

pub fn read(source: &Source) -> Outline {
    let mut budget = ParseBudget::default();
    let mut outline = match SYNTAX.facts(&source.text, &mut budget) {
        Ok(facts) => from_facts(facts, &source.text),
        Err(limit) => Outline { unparsed: Some(limit), ..from_lines(&source.text) },
    };
    if notebook::is_notebook(&source.path) {
        outline.functions.extend(definitions_by_first_line(&notebook::as_written(source)));
    }
    let module = source.file_name().imported_as(SYNTAX.names.folder_module);
    Outline { provides: [module.to_owned()].into(), parse_steps: budget.spent(), ..outline }
}

fn from_facts(facts: Facts, text: &str) -> Outline {
    let mut functions: Vec<_> =
        facts.functions().map(|function| Definition::new(&function.name, function.line)).collect();
    let is_broken = facts.scopes.iter().any(|scope| scope.broken.is_some());
    if is_broken {
        functions.extend(definitions_by_first_line(text));
    }
    let mut has_main = false;
    let mut prints = false;
    for scope in &facts.scopes {
        for call in scope.uses.iter().filter(|used| used.called) {
            has_main |= scope.kind == ScopeKind::File;
            prints |= call.path == ["print"];
        }
    }
    Outline {
        unmistakable: !is_broken && (prints || !functions.is_empty()),
        functions,
        has_main,
        uses: facts.imports.into_iter().flat_map(|import| import.path).collect(),
        ..Outline::default()
    }
}

/// Python itself may well read a file that is too large for a tree, such as a long list of words.
fn from_lines(text: &str) -> Outline {
    let definition = regex!(r"^\s*(?:async\s+)?def\s+(\w+)\s*\(|^(\w+)\s*=\s*lambda[\s:]");
    let statement = regex!(r"^(?:(?:if|for|while|with|try)[\s:(]|[\w.]+\()");
    let import = regex!(
        r#"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([\w\s,]*|[\w., \t]*)|import(?:_module|__)\(["']([\w.]+)"#
    );
    let mut outline = Outline::default();
    for (line, number) in text.lines().zip(1..) {
        if let Some(found) = definition.captures(line) {
            outline.functions.push(Definition::new(found.extract::<1>().1[0], number));
        }
        outline.has_main |= statement.is_match(line);
    }
    for found in import.captures_iter(text) {
        for names in found.iter().skip(1).flatten() {
            let names = names.as_str().split(|c: char| !c.is_alphanumeric() && c != '_');
            outline.uses.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        }
    }
    outline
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
