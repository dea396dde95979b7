//! Imports what a set of scripts names, from whichever module has it.

use crate::language::rust::commands::PACKAGE;
use crate::language::rust::crates::RustBuild;
use crate::language::rust::items::{ParsedFile, is_conditional, module_of};
use crate::language::rust::layout::{CrateMember, modules_down_to};
use crate::syntax::children;
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

#[derive(Default)]
pub struct ScriptImports {
    /// The path that each name stands for.
    pub named: BTreeMap<String, String>,
    /// Traits whose methods are called, and all of a module whose items a macro may write.
    pub unnamed: Vec<String>,
}

/// One item that could answer to a name. The least is taken.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ItemOffer {
    is_in_unnamed_module: bool,
    file: usize,
    depth: usize,
    path: String,
}

pub fn imports(
    build: &RustBuild,
    members: &[CrateMember],
    words: &BTreeSet<&str>,
) -> ScriptImports {
    let library = build.modules.library_beside(members).map(|library| library.members);
    let package = format!("::{PACKAGE}");
    let mut offers: BTreeMap<String, Vec<ItemOffer>> = BTreeMap::new();
    let mut imports = ScriptImports::default();
    for (root, members) in [("crate", members), (&package, &library.unwrap_or_default())] {
        for &CrateMember { file, declared, .. } in members {
            let Some(modules) = modules_down_to(members, file) else { continue };
            let home = [&[root], &modules[..]].concat().join("::");
            let file_module = module_of(&build.workspace.files[file].path);
            let parsed = &build.parsed[file];
            for (inner, item) in parsed.module_items() {
                let module = [&[home.as_str()], &inner[..]].concat().join("::");
                let name = parsed.field(item, "name");
                if is_wanted(item, name, words) && !is_conditional(parsed, item) {
                    let innermost = inner.last().copied().unwrap_or(&file_module);
                    offers.entry(name.to_owned()).or_default().push(ItemOffer {
                        is_in_unnamed_module: !words.contains(innermost),
                        file,
                        depth: inner.len(),
                        path: format!("{module}::{name}"),
                    });
                }
                imports.unnamed.extend(unnamed_import(parsed, item, &module, words));
            }
            if declared.is_none() && !modules.is_empty() && words.contains(file_module.as_str()) {
                imports.named.insert(file_module, home);
            }
        }
    }
    for (name, offers) in offers {
        imports.named.extend(offers.into_iter().min().map(|best| (name, best.path)));
    }
    // A student's shorthand for it must not hide the standard type from the scenario's helpers.
    imports.named.entry("Result".to_owned()).or_insert("::std::result::Result".to_owned());
    imports
}

fn is_wanted(item: Node, name: &str, words: &BTreeSet<&str>) -> bool {
    let is_for_steps = match item.kind() {
        "type_item" => name != "Result",
        "macro_definition" => false,
        _ => name != "main",
    };
    is_for_steps && words.contains(name)
}

fn unnamed_import(
    file: &ParsedFile,
    item: Node,
    module: &str,
    words: &BTreeSet<&str>,
) -> Option<String> {
    match item.kind() {
        "trait_item" if !is_conditional(file, item) => {
            let members = children(item.child_by_field_name("body")?);
            members.iter().find(|member| words.contains(file.field(**member, "name")))?;
            Some(format!("{module}::{} as _", file.field(item, "name")))
        }
        "macro_invocation" | "expression_statement" => Some(format!("{module}::*")),
        _ => None,
    }
}
