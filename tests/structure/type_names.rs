//! A search for a type's name finds one definition.

use crate::source::{Modules, is, modules_from, real_modules};
use std::collections::BTreeMap;

/// Only one of each is compiled, and its callers must not see which.
const ONE_FOR_EACH_SYSTEM: [&str; 6] =
    ["ChildRestrictions", "FolderHandle", "HeldCore", "NamedPipes", "OutputPipes", "Sampler"];

/// The modules that define each name which is defined more than once.
fn defined_twice(modules: &Modules) -> BTreeMap<String, Vec<&str>> {
    let mut definitions: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (module, tokens) in modules {
        for pair in tokens.windows(2) {
            if ["struct", "enum", "trait", "type"].iter().any(|keyword| is(&pair[0], keyword)) {
                definitions.entry(pair[1].to_string()).or_default().push(module);
            }
        }
    }
    definitions.retain(|_, modules| modules.len() > 1);
    definitions
}

#[test]
fn no_two_types_share_a_name() {
    let modules = real_modules();
    let mut repeated = defined_twice(&modules);
    repeated.retain(|name, _| !ONE_FOR_EACH_SYSTEM.contains(&name.as_str()));
    assert_eq!(repeated, BTreeMap::new());
}

#[test]
fn a_repeated_name_is_found() {
    let modules = modules_from(&[("a", "struct Job; enum Own {}"), ("b", "pub enum Job {}")]);
    assert_eq!(defined_twice(&modules), BTreeMap::from([("Job".to_owned(), vec!["a", "b"])]));
}
