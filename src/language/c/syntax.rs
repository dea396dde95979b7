//! C's grammar, and what the rules, the marker's excerpts and `audit` need to know of it.

use super::facts;
use crate::language::c_family::copying;
use crate::language::c_family::syntax::{landmark, split_header};
use crate::syntax::mutation::{MutationRules, Runs};
use crate::syntax::remedies::RemedyRules;
use crate::syntax::{FlowRules, NameRules, PassageRules, Syntax, descendants, text_of};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_c::LANGUAGE.into(),
    highlights: tree_sitter_c::HIGHLIGHT_QUERY,
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &["printf", "puts", "putchar", "scanf", "fgets", "getchar"],
        calls_once: &[],
    },
    names: NameRules {
        files_share_names: true,
        split_function: |name| vec![name.trim_end_matches("()").to_owned()],
        split_library: split_header,
        is_in_library: |path, header| path.join("/").trim_end_matches(".h") == header.join("/"),
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        is_preamble: |node, _| node.kind() == "preproc_include",
        ..PassageRules::PLAIN
    },
    // `true` needs a header.
    mutation: MutationRules {
        true_literal: "1",
        false_literal: "0",
        runs,
        ..MutationRules::BRACES
    },
    remedies: RemedyRules {
        terminator: Some(";"),
        terminator_signs: &["';'"],
        unknown_name: Some(
            r"\W(\w+)\W undeclared|(?:type name|function|identifier|types for) \W(\w+)",
        ),
        imports: &[
            (
                "#include <stdio.h>",
                r"FILE|EOF|NULL|std(in|out|err)|\w*(printf|scanf)|f?(put|get)(s|c|char)",
            ),
            (
                "#include <stdlib.h>",
                r"size_t|EXIT_\w+|RAND_MAX|\w+alloc|free|exit|l?abs|ato[ilf]|s?rand|qsort",
            ),
            ("#include <string.h>", r"(str|mem)\w+"),
            ("#include <stdbool.h>", "bool|true|false"),
            ("#include <stdint.h>", r"u?int\d+_t|U?INT\d+_M(IN|AX)"),
            ("#include <limits.h>", "U?(INT|L?LONG|CHAR|SHRT)_M(IN|AX)"),
            ("#include <float.h>", r"(DBL|FLT)_\w+"),
            (
                "#include <math.h>",
                "M_PI|INFINITY|(sqrt|pow|fabs|floor|ceil|round|log|log10|exp|sin|cos|tan)f?",
            ),
            ("#include <ctype.h>", "is(alpha|alnum|digit|lower|upper|space|punct)|to(lower|upper)"),
            ("#include <assert.h>", "assert"),
        ],
        ..RemedyRules::PLAIN
    },
};

fn runs<'a>(node: Node, text: &'a str) -> Runs<'a> {
    match node.kind() {
        "function_definition" => match function_name(node) {
            Some(name) => Runs::WhenNamed(text_of(name, text)),
            None => Runs::WithItsSurroundings,
        },
        // A prototype names a function without calling it.
        "declaration" if descendants(node).any(|part| part.kind() == "function_declarator") => {
            Runs::Never
        }
        _ => Runs::WithItsSurroundings,
    }
}

fn function_name(definition: Node<'_>) -> Option<Node<'_>> {
    let declarator = definition.child_by_field_name("declarator")?;
    descendants(declarator).find(|node| node.kind() == "identifier")
}
