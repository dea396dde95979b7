//! C++'s grammar, and what the rules, the marker's excerpts and `audit` need to know of it.

use super::declarator::{Declarator, field, operator_sign};
use super::{design, facts, remedies};
use crate::language::c_family::copying;
use crate::language::c_family::syntax::{landmark, split_header};
use crate::syntax::mutation::{MutationRules, Runs};
use crate::syntax::{FlowRules, NameRules, PassageRules, Syntax, text_of};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    // The grammar's own query has only what it adds to the older language's.
    highlights: constcat::concat!(tree_sitter_c::HIGHLIGHT_QUERY, tree_sitter_cpp::HIGHLIGHT_QUERY),
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &["cout", "cerr", "cin", "getline", "printf", "puts", "scanf"],
        calls_once: &[],
    },
    names: NameRules {
        methods_are_apart: true,
        methods_see_members: true,
        files_share_names: true,
        self_words: &["this"],
        split_library: |name| split_header(name.trim_start_matches("std::")),
        is_in_library,
        has_classes: true,
        library_bases: design::library_bases,
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        containers: &["class_specifier", "struct_specifier", "namespace_definition"],
        is_preamble: |node, _| {
            matches!(node.kind(), "preproc_include" | "preproc_call" | "using_declaration")
        },
        ..PassageRules::PLAIN
    },
    mutation: MutationRules { runs, ..MutationRules::BRACES },
    remedies: remedies::RULES,
};

/// A header is in a library by its name, and so is a class of the standard's such as `std::vector`.
fn is_in_library(path: &[String], library: &[String]) -> bool {
    let header = path.join("/");
    let header = header.trim_end_matches(".hpp").trim_end_matches(".h");
    let wanted = library.join("/");
    let is_class = matches!(path, [first, name, ..] if first == "std" && *name == wanted);
    // `<cmath>` is `<math.h>`.
    let is_twin = |one: &str, other: &str| one.strip_prefix('c') == Some(other);
    header == wanted || is_class || is_twin(header, &wanted) || is_twin(&wanted, header)
}

fn runs<'a>(node: Node, text: &'a str) -> Runs<'a> {
    let declared = || Some(Declarator::read(node.child_by_field_name("declarator")?, text));
    match node.kind() {
        "function_definition" => match declared() {
            // A constructor, a destructor or an operator runs without being named, and so may an
            // override, or the `begin` and `end` of a loop.
            Some(name)
                if !field(node, "type", text).is_empty() && !is_implied(&name, node, text) =>
            {
                Runs::WhenNamed(text_of(name.name, text))
            }
            _ => Runs::WithItsSurroundings,
        },
        // A prototype names a function without calling it.
        "declaration" | "field_declaration"
            if declared().is_some_and(|name| name.parameters.is_some()) =>
        {
            Runs::Never
        }
        "static_assert_declaration" => Runs::Never,
        _ => Runs::WithItsSurroundings,
    }
}

fn is_implied(name: &Declarator, definition: Node, text: &str) -> bool {
    matches!(name.last(), "begin" | "end" | "what")
        || operator_sign(name.last()).is_some()
        || field(definition, "declarator", text).ends_with("override")
}
