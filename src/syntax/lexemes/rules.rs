//! What a language tells the copy check of its syntax, and the answers that most grammars share.

use super::file::LexemeKind;
use crate::syntax::tree::{children, text_of};
use lazy_regex::regex_captures;
use tree_sitter::Node;

/// A condition any longer is not looked at.
const LONGEST_CONSTANT: usize = 24;

/// A language starts from [`CopyRules::PLAIN`] and states where it differs.
pub struct CopyRules {
    /// Given a node, its parent and the file's text. Most nodes are left to [`NodeRole::usual`].
    pub role: for<'a> fn(Node, Node, &'a str) -> NodeRole<'a>,
    /// What an editor shows of a saved text, as far as that can be told with no tool.
    pub visible_text: fn(&str) -> String,
    /// Whether only the toolchain's listing shows a saved text properly.
    pub needs_listing: fn(&str) -> bool,
    /// Of its library, those that only make or measure a value.
    pub harmless_names: &'static [&'static str],
}

impl CopyRules {
    pub const PLAIN: Self = Self {
        role: |node, parent, text| NodeRole::usual(node, parent, text),
        visible_text: str::to_owned,
        needs_listing: |_| false,
        harmless_names: &[],
    };
}

pub enum NodeRole<'a> {
    /// A leaf is a keyword, an operator or a bracket. Any other node is read through.
    Plain,
    /// Left out, with all that it holds.
    Ignored,
    Comment,
    /// One lexeme, whatever it holds.
    Atom(LexemeKind),
    /// Another way to write this keyword or bracket.
    Synonym(&'static str),
    /// Code that the grammar leaves as text, as it does a macro's body.
    Unsplit,
    Function,
    Class,
    /// It does nothing but give a value to the variable of this name.
    Write {
        name: &'a str,
        declares: bool,
    },
    NeverRuns,
}

impl<'a> NodeRole<'a> {
    /// By the names that the grammars with statements and infix operators have in common.
    pub fn usual(node: Node, parent: Node, text: &'a str) -> Self {
        match node.kind() {
            "{" | "}" | ";" | "," | "\n" => Self::Ignored,
            "(" | ")" if parent.kind() == "parenthesized_expression" => Self::Ignored,
            _ if !node.is_named() => Self::Plain,
            "expression_statement" => Self::assignment(node, text),
            "integer" | "float" => Self::Atom(LexemeKind::Number),
            "string_content" => Self::Atom(LexemeKind::Text),
            "if_statement" | "if_expression" | "while_statement" | "while_expression"
                if has_false_condition(node, text)
                    && node.child_by_field_name("alternative").is_none() =>
            {
                Self::NeverRuns
            }
            "block" | "compound_statement"
                if parent.child_by_field_name("consequence") == Some(node)
                    && has_false_condition(parent, text) =>
            {
                Self::NeverRuns
            }
            kind if kind.ends_with("comment") => Self::Comment,
            kind if kind.ends_with("identifier") && node.child_count() == 0 => {
                Self::Atom(LexemeKind::Name)
            }
            kind => match kind.strip_suffix("_literal").and_then(|it| it.rsplit('_').next()) {
                Some("string" | "char" | "character") => Self::Atom(LexemeKind::Text),
                Some("integer" | "number" | "float" | "point") => Self::Atom(LexemeKind::Number),
                _ => Self::Plain,
            },
        }
    }

    /// [`Self::Plain`] unless `target` is a bare name.
    pub fn write_to(target: Option<Node>, declares: bool, text: &'a str) -> Self {
        match target.filter(|name| name.kind().ends_with("identifier") && name.child_count() == 0) {
            Some(name) => Self::Write { name: text_of(name, text), declares },
            None => Self::Plain,
        }
    }

    /// For a declaration with `declarator` fields. With several, each is a write of its own.
    pub fn sole_declarator(declaration: Node) -> Option<Node> {
        let mut cursor = declaration.walk();
        let mut declarators = declaration.children_by_field_name("declarator", &mut cursor);
        declarators.next().filter(|_| declarators.next().is_none())
    }

    fn assignment(statement: Node, text: &'a str) -> Self {
        let Some(inner) = statement.named_child(0) else { return Self::Plain };
        let target = match inner.kind() {
            "update_expression" => children(inner).first().copied(),
            kind if kind.contains("assignment") => inner.child_by_field_name("left"),
            _ => None,
        };
        // Only a language with no declarations has this kind.
        Self::write_to(target, inner.kind() == "assignment", text)
    }
}

/// Whether it has a condition such as `false` or `1 > 2`.
fn has_false_condition(node: Node, text: &str) -> bool {
    let Some(condition) = node.child_by_field_name("condition") else { return false };
    let condition = text_of(condition, text);
    if condition.len() > LONGEST_CONSTANT {
        return false;
    }
    let condition = condition.trim_matches(|c: char| c.is_whitespace() || "()".contains(c));
    let Some((_, left, sign, right)) =
        regex_captures!(r"^([0-9]{1,9})\s*([<>=!]=?)\s*([0-9]{1,9})$", condition)
    else {
        return condition.eq_ignore_ascii_case("false") || condition == "0";
    };
    let order = left.parse::<u32>().ok().cmp(&right.parse().ok());
    match sign {
        "<" => order.is_ge(),
        "<=" => order.is_gt(),
        ">" => order.is_le(),
        ">=" => order.is_lt(),
        "==" => order.is_ne(),
        _ => order.is_eq(),
    }
}
