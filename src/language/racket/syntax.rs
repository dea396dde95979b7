//! Racket's grammar, and what the rules and the marker's excerpts need to know of it.

use super::{copying, facts, mutation};
use crate::syntax::remedies::RemedyRules;
use crate::syntax::{FlowRules, LandmarkKind, NameRules, PassageRules, Syntax, text_of};
use tree_sitter::Node;

pub static SYNTAX: Syntax = Syntax {
    grammar: || tree_sitter_racket::LANGUAGE.into(),
    highlights: tree_sitter_racket::HIGHLIGHTS_QUERY,
    read_node: facts::read,
    copying: copying::RULES,
    flow: FlowRules {
        landmark,
        console_words: &["display", "displayln", "printf", "write", "read", "read-line"],
        calls_once: &["apply", "compose", "hash-ref", "hash-ref!", "call/cc"],
    },
    names: NameRules {
        files_share_names: true,
        // `call/cc` and `list->string` are single names.
        split_function: |name| vec![name.to_owned()],
        split_library: split_collection,
        ..NameRules::PLAIN
    },
    passages: PassageRules {
        is_preamble,
        // A listing keeps each of DrRacket's comment boxes on one line.
        row_break: Some(" ¶ "),
        ..PassageRules::PLAIN
    },
    mutation: mutation::RULES,
    remedies: RemedyRules::PLAIN,
};

fn split_collection(name: &str) -> Vec<String> {
    name.split('/').filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

fn is_preamble(node: Node, text: &str) -> bool {
    let source = text_of(node, text);
    let is_language_line = text.starts_with("#lang") && node.start_position().row == 0;
    is_language_line
        || node.kind() == "extension"
        || source.starts_with("(require")
        || source.starts_with("(provide")
}

fn landmark(node: Node, text: &str) -> Option<LandmarkKind> {
    if node.kind() != "list" {
        return None;
    }
    match text_of(node.named_child(0)?, text) {
        "+" | "-" | "*" | "/" | "quotient" | "remainder" | "modulo" | "expt" => {
            Some(LandmarkKind::Arithmetic)
        }
        "vector-ref" | "list-ref" | "hash-ref" => Some(LandmarkKind::Lookup),
        "cond" => Some(LandmarkKind::Choice { leading: 1 }),
        "if" | "case" | "match" => Some(LandmarkKind::Choice { leading: 2 }),
        "lambda" | "λ" | "thunk" | "delay" | "lazy" | "stream" | "stream*" | "stream-cons" => {
            Some(LandmarkKind::Deferred)
        }
        _ => None,
    }
}
