//! The mistakes that `audit` makes in Racket, whose tree has only lists.

use crate::syntax::mutation::{MutationRules, Mutator, Runs, mistaken_for};
use crate::syntax::{children, descendants, text_of};
use tree_sitter::Node;

pub const RULES: MutationRules = MutationRules {
    true_literal: "#true",
    false_literal: "#false",
    body_returning: str::to_owned,
    slips,
    member_slips: without_effect,
    confusable_names: selectors,
    runs,
    is_name_character: |c| !c.is_whitespace() && !"()[]{}'`,\";".contains(c),
};

fn slips(mutator: &Mutator, node: Node) -> Vec<String> {
    let text = mutator.text;
    let Some(parent) = node.parent() else { return Vec::new() };
    let Some(position) = children(parent).iter().position(|child| *child == node) else {
        return Vec::new();
    };
    let mut found = match children(node)[..] {
        [] if position == 0 => other_operators(text_of(node, text)),
        [_, operand] if matches!(head(node, text), "not" | "reverse" | "abs" | "add1" | "sub1") => {
            vec![text_of(operand, text).to_owned()]
        }
        _ => Vec::new(),
    };
    let is_in_cond = parent.parent().is_some_and(|form| head(form, text) == "cond");
    let is_question = match position {
        0 => is_in_cond && text_of(node, text) != "else",
        1 => head(parent, text) == "if",
        _ => false,
    };
    if is_question {
        found.extend(mutator.truths());
    }
    found
}

/// A call such as `set!` or `push!`, which is there for what it changes, is dropped.
fn without_effect(node: Node, text: &str) -> Vec<String> {
    let is_header = |form: Node| head(form, text) == "define" && form.named_child(1) == Some(node);
    let is_effect = head(node, text).ends_with('!') && !node.parent().is_some_and(is_header);
    Vec::from_iter(is_effect.then(|| "(void)".to_owned()))
}

fn head<'a>(form: Node, text: &'a str) -> &'a str {
    children(form).first().map_or("", |head| text_of(*head, text))
}

fn other_operators(own: &str) -> Vec<String> {
    let others: &[&str] = match own {
        "=" => &["<", ">"],
        "add1" => &["sub1"],
        "sub1" => &["add1"],
        "andmap" => &["ormap"],
        "ormap" => &["andmap"],
        "quotient" => &["remainder"],
        "remainder" | "modulo" => &["quotient"],
        // Here these are the student's own names.
        "any" | "all" => &[],
        _ => return mistaken_for(own),
    };
    others.iter().map(|other| (*other).to_owned()).collect()
}

/// For each structure, its selectors: `node-left` is easily written for `node-right`.
fn selectors(root: Node, text: &str) -> Vec<Vec<String>> {
    let mut structures = Vec::new();
    for form in children(root) {
        if let [_, name, fields, ..] = children(form)[..]
            && matches!(head(form, text), "define-struct" | "struct")
        {
            let selector = |field| format!("{}-{}", text_of(name, text), text_of(field, text));
            structures.push(children(fields).into_iter().map(selector).collect());
        }
    }
    structures
}

/// Any other form at the top level is a test or a trial, which no case runs.
fn runs<'a>(form: Node, text: &'a str) -> Runs<'a> {
    if let [_, header, ..] = children(form)[..]
        && matches!(head(form, text), "define" | "define/contract")
        && let Some(name) = descendants(header).find(|node| node.kind() == "symbol")
    {
        Runs::WhenNamed(text_of(name, text))
    } else {
        Runs::Never
    }
}
