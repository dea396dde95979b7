//! What a C file offers to others and needs from them. Files are chosen before any compiler runs,
//! so this reads the text as it was written.

use super::scan::Scan;
use crate::file_name::FileName;
use crate::language::source::{Outline, Source};
use std::collections::BTreeSet;

/// How an `#include` and a file are matched, whatever their folders and letter case.
pub fn include_name(path: &str) -> String {
    let path = path.replace('\\', "/").to_lowercase();
    format!("{}.{}", FileName::new(&path).dotted_module(), if is_header(&path) { "h" } else { "c" })
}

/// Also with something added, as in `list.h-1.txt`.
pub fn is_header(path: &str) -> bool {
    FileName::new(path).own_ending().split(|c: char| !c.is_alphanumeric()).any(|word| word == "h")
}

pub fn read(source: &Source) -> Outline {
    let scan = Scan::new(&source.text);
    let mut outline = Outline {
        functions: scan.definitions(),
        has_main: scan.function("main").is_some(),
        is_linked: true,
        unmistakable: source.text.contains(".h>") && !scan.functions.is_empty(),
        ..Outline::default()
    };

    outline.provides.insert(include_name(&source.path));
    let is_header = is_header(&source.path);
    for function in &scan.functions {
        let name = function.name.text;
        if function.returns.contains(&"static") || name == "main" || is_header {
            continue;
        }
        outline.provides.insert(by_declaration(name));
        // A call alone never draws in a file that has its own `main`. That is another program,
        // and a name such as `abs` is more likely the library's.
        if !outline.has_main {
            outline.provides.insert(name.to_owned());
        }
    }
    outline.provides.extend(scan.variables.iter().map(|name| by_declaration(name)));

    let defined: BTreeSet<&str> = scan.functions.iter().map(|own| own.name.text).collect();
    let is_own = |name: &str| defined.contains(name) || scan.macros.contains(name);
    outline.uses.extend(scan.includes.iter().map(|name| include_name(name)));
    for name in scan.declared.iter().filter(|name| !is_own(name)) {
        outline.uses.insert(by_declaration(name));
    }
    for name in scan.called.iter().filter(|name| !is_own(name)) {
        outline.uses.insert((*name).to_owned());
    }
    outline
}

/// The key of a name that is wanted by a prototype or an `extern`, and not only by a call.
fn by_declaration(name: &str) -> String {
    format!("declared {name}")
}
