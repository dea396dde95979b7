//! What the copy check makes of Racket's syntax, in which keywords and operators are only names.

use super::saved_file;
use crate::syntax::lexemes::{CopyRules, LexemeKind, NodeRole};
use crate::syntax::text_of;
use lazy_regex::regex_is_match;
use tree_sitter::Node;

pub const RULES: CopyRules = CopyRules {
    role,
    visible_text: saved_file::rough_code,
    needs_listing: saved_file::is_editor_format,
    ..CopyRules::PLAIN
};

fn role<'a>(node: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    match node.kind() {
        "extension" | "lang_name" => NodeRole::Ignored,
        "comment" | "block_comment" | "sexp_comment" => NodeRole::Comment,
        "[" | "{" => NodeRole::Synonym("("),
        "]" | "}" => NodeRole::Synonym(")"),
        "number" => NodeRole::Atom(LexemeKind::Number),
        "string" | "byte_string" | "here_string" | "regex" | "character" => {
            NodeRole::Atom(LexemeKind::Text)
        }
        "symbol" | "boolean" => word(text_of(node, text)),
        "list" => form(node, parent, text),
        _ => NodeRole::Plain,
    }
}

fn word(word: &str) -> NodeRole<'static> {
    NodeRole::Synonym(match word {
        "λ" => "lambda",
        "#t" | "#true" | "true" => "#t",
        "#f" | "#false" | "false" => "#f",
        "car" => "first",
        "cdr" => "rest",
        "null" => "empty",
        "null?" => "empty?",
        _ if is_of_the_language(word) => return NodeRole::Plain,
        _ => return NodeRole::Atom(LexemeKind::Name),
    })
}

/// The words that another language would have as keywords and operators.
fn is_of_the_language(word: &str) -> bool {
    regex_is_match!(
        r"(?x)^(?: define(?:-struct)? | struct | lambda | let\*? | letrec | local | begin | set!
            | cond | else | if | when | unless | case | match | and | or | not | for\*?(?:/[a-z]+)?
            | check-[a-z]+\?? | cons\?? | first | rest | empty\?? | [-+*/=] | [<>]=? )$",
        word
    )
}

fn form<'a>(list: Node, parent: Node, text: &'a str) -> NodeRole<'a> {
    let (head, subject) = (list.named_child(0), list.named_child(1));
    let words = |node: Option<Node>| node.map_or("", |node| text_of(node, text));
    let is_top = parent.kind() == "program";
    match words(head) {
        "require" | "provide" if is_top => NodeRole::Ignored,
        "when" if matches!(words(subject), "#f" | "#false" | "false") => NodeRole::NeverRuns,
        "#f" | "#false" | "false" if words(parent.named_child(0)) == "cond" => NodeRole::NeverRuns,
        "define" | "define/contract" if subject.is_some_and(|it| it.kind() == "list") => {
            NodeRole::Function
        }
        "define" if is_top && is_lambda(list.named_child(2), text) => NodeRole::Function,
        "define" => NodeRole::Write { name: words(subject), declares: true },
        // The other forms at the top level can go in almost any order too.
        _ if is_top => NodeRole::Class,
        _ => NodeRole::Plain,
    }
}

fn is_lambda(value: Option<Node>, text: &str) -> bool {
    let head = value.and_then(|value| value.named_child(0));
    head.is_some_and(|head| matches!(text_of(head, text), "lambda" | "λ"))
}
