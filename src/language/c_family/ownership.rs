//! What the names in a student's code say of who is to free a block.

use crate::language::plan::Product;
use crate::sandbox::Launch;
use lazy_regex::{regex, regex_is_match};
use std::collections::BTreeSet;

/// Tells `driver/watch_leaks.h` which functions take a block back from their caller, by their names.
pub fn naming_functions<'a>(
    launch: Launch,
    own_texts: impl Iterator<Item = &'a str>,
    product: Product,
) -> Launch {
    let (mut freers, mut removers) = (BTreeSet::new(), BTreeSet::new());
    let mut namespaces = BTreeSet::new();
    for text in own_texts {
        for found in regex!(r"\b(\w+)\s*\(([^(){};]*)\)\s*\{").captures_iter(text) {
            let (_, [name, parameters]) = found.extract();
            let before = text[..found.get_match().start()].trim_end();
            let returns_nothing = before.ends_with("void") || before.ends_with('*');
            if returns_nothing && !parameters.contains(',') && says_it_frees_all(name) {
                freers.insert(name);
            } else if regex_is_match!("(?i)remove|delete|erase|drop|pop|dequeue", name) {
                removers.insert(name);
            }
        }
        for found in regex!(r"\bnamespace\s+([\w:]+)\s*\{").captures_iter(text) {
            namespaces.extend(found.extract::<1>().1[0].split("::"));
        }
    }
    // A variable's length is limited.
    let lines = |names: BTreeSet<&str>| {
        Vec::from_iter(names.into_iter().filter(|name| name.len() < 100).take(200)).join("\n")
    };
    let launch =
        launch.env("FAIRMARK_FREERS", lines(freers)).env("FAIRMARK_REMOVERS", lines(removers));
    // A call has no object, so a qualified name there is no method's.
    if product == Product::Calls {
        launch
    } else {
        launch.env("FAIRMARK_NAMESPACES", lines(namespaces))
    }
}

/// True of `free_family` and `listDestroy`, but not of `free_first` or `print_free_seats`.
fn says_it_frees_all(name: &str) -> bool {
    let name = heck::AsSnakeCase(name).to_string();
    let frees = regex_is_match!(
        r"(?x) ^(free|destroy|dispose|dealloc(ate)?|cleanup|unload)(_|$)
        | _(free|destroy|dispose|dealloc(ate)?|cleanup|unload)$
        | ^(free|destroy|delete_?)(list|tree)$",
        &name
    );
    let is_partial = regex_is_match!(
        r"(?x) (^|_)( first|last|front|back|head|tail|top|min|max|next|one|all|nodes|items|entries
        | elements|contents|data|children|unused|print|show|find|get|mark|set|make|is )(_|$)",
        &name
    );
    frees && !is_partial
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_names_promise_to_free_all_that_they_are_given() {
        for name in ["free_family", "listDestroy", "freelist", "deleteTree", "destroy"] {
            assert!(says_it_frees_all(name), "{name}");
        }
        for name in ["free_first", "print_free", "freeze", "delete_min", "list_delete"] {
            assert!(!says_it_frees_all(name), "{name}");
        }
    }
}
