//! The small mistakes that can be made at one node of a syntax tree.

use crate::syntax::{Dialect, children, descendants, text_of};
use tree_sitter::Node;

/// Operators and well-known functions, and what each might be mistaken for.
const SLIPS: [(&str, &[&str]); 37] = [
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["*"]),
    ("%", &["/"]),
    ("**", &["*"]),
    ("<", &["<=", ">="]),
    ("<=", &["<", ">"]),
    (">", &[">=", "<="]),
    (">=", &[">", "<"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("*=", &["+="]),
    ("/=", &["*="]),
    ("//=", &["*="]),
    ("++", &["--"]),
    ("--", &["++"]),
    ("..", &["..="]),
    ("..=", &[".."]),
    ("min", &["max"]),
    ("max", &["min"]),
    ("any", &["all"]),
    ("all", &["any"]),
    ("add1", &["sub1"]),
    ("sub1", &["add1"]),
    ("andmap", &["ormap"]),
    ("ormap", &["andmap"]),
    ("quotient", &["remainder"]),
    ("remainder", &["quotient"]),
    ("modulo", &["quotient"]),
];

const OPERATIONS: [&str; 8] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "compound_assignment_expr",
    "range_expression",
];

pub struct Mutator<'a> {
    dialect: Dialect,
    text: &'a str,
    /// Names that are easily mixed up: a file's characters, or the selectors of one structure.
    families: Vec<Vec<String>>,
}

impl<'a> Mutator<'a> {
    pub fn new(dialect: Dialect, root: Node, text: &'a str) -> Self {
        let is_character =
            |node: &Node| matches!(node.kind(), "character_literal" | "char_literal");
        let characters = descendants(root).filter(is_character);
        let mut characters: Vec<_> =
            characters.map(|node| text_of(node, text).to_owned()).collect();
        characters.sort();
        characters.dedup();
        let structures = children(root).into_iter().filter_map(|form| selectors(form, text));
        Self { dialect, text, families: structures.chain([characters]).collect() }
    }

    /// Other texts that might stand in the node's place.
    pub fn replacements(&self, node: Node) -> Vec<String> {
        let own = text_of(node, self.text);
        let mut found = self.literal(node, own);
        found.extend(match self.dialect {
            Dialect::Racket => self.racket(node, own),
            _ => self.infix(node, own),
        });
        found.retain(|other| other != own);
        found
    }

    fn literal(&self, node: Node, own: &str) -> Vec<String> {
        let kind = node.kind();
        if matches!(kind, "true" | "false" | "boolean") {
            return vec![boolean(self.dialect, own.to_lowercase().contains('f'))];
        }
        if ["integer", "number", "float"].iter().any(|word| kind.contains(word))
            && !kind.ends_with("_type")
        {
            return nearby_numbers(own);
        }
        let siblings = self.families.iter().filter(|_| node.is_named());
        let next = siblings.filter_map(|family| {
            family.get((family.iter().position(|name| name == own)? + 1) % family.len())
        });
        next.cloned().collect()
    }

    fn infix(&self, node: Node, own: &str) -> Vec<String> {
        let Some(parent) = node.parent() else { return Vec::new() };
        let is_field = |name| parent.child_by_field_name(name) == Some(node);
        let is_operator = !node.is_named()
            && (OPERATIONS.contains(&parent.kind()) || parent.kind() == "update_expression");
        if is_operator
            || (node.child_count() == 0
                && node.kind().ends_with("identifier")
                && self.is_called(node))
        {
            return slips(own);
        }
        if is_field("condition")
            && matches!(parent.kind(), "if_statement" | "elif_clause" | "if_expression")
        {
            let wrap = |truth| if own.starts_with('(') { format!("({truth})") } else { truth };
            return [true, false].map(|truth| wrap(boolean(self.dialect, truth))).to_vec();
        }
        let nothing = if self.dialect == Dialect::Python { "pass" } else { ";" };
        match (node.kind(), &children(node)[..]) {
            ("not_operator" | "unary_operator" | "unary_expression", [operand])
                if ["!", "not", "-"].iter().any(|sign| own.starts_with(sign)) =>
            {
                vec![format!(" {}", text_of(*operand, self.text))]
            }
            ("expression_statement", [effect]) if has_effect(*effect) => vec![nothing.to_owned()],
            ("break_statement" | "continue_statement", _) => vec![nothing.to_owned()],
            _ => Vec::new(),
        }
    }

    fn is_called(&self, name: Node) -> bool {
        self.text[name.end_byte()..].starts_with('(')
    }

    fn racket(&self, node: Node, own: &str) -> Vec<String> {
        let head = |form: Node| children(form).first().map(|head| text_of(*head, self.text));
        let Some(parent) = node.parent().filter(|_| node.is_named()) else { return Vec::new() };
        let position = children(parent).iter().position(|child| *child == node);
        let is_question = match position {
            Some(0) => parent.parent().and_then(head) == Some("cond") && own != "else",
            Some(1) => head(parent) == Some("if"),
            _ => false,
        };
        let mut found = match (position, &children(node)[..]) {
            (Some(0), []) if own == "=" => vec!["<".to_owned(), ">".to_owned()],
            (Some(0), []) if !matches!(head(parent), Some("any" | "all")) => slips(own),
            (_, [_, operand])
                if matches!(head(node), Some("not" | "reverse" | "abs" | "add1" | "sub1")) =>
            {
                vec![text_of(*operand, self.text).to_owned()]
            }
            _ => Vec::new(),
        };
        if is_question {
            found.extend([true, false].map(|truth| boolean(self.dialect, truth)));
        }
        found
    }
}

pub fn boolean(dialect: Dialect, truth: bool) -> String {
    match dialect {
        Dialect::C => u8::from(truth).to_string(),
        Dialect::Python => if truth { "True" } else { "False" }.to_owned(),
        Dialect::Racket => format!("#{truth}"),
        Dialect::Java | Dialect::Rust => truth.to_string(),
    }
}

fn slips(own: &str) -> Vec<String> {
    let others = SLIPS.iter().filter(|(right, _)| *right == own).flat_map(|(_, wrong)| *wrong);
    others.map(|other| (*other).to_owned()).collect()
}

fn has_effect(expression: Node) -> bool {
    ["call", "invocation", "assignment", "update", "break", "continue"]
        .iter()
        .any(|word| expression.kind().contains(word))
}

/// One more and, unless the number is 0, one less. A suffix such as `L` is kept.
fn nearby_numbers(own: &str) -> Vec<String> {
    let digits = own.strip_prefix('-').unwrap_or(own);
    let length = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
    let (whole, suffix) = own.split_at(own.len() - digits.len() + length);
    let is_decimal = !suffix.starts_with(['x', 'X', 'b', 'o', '_']);
    let Some(number) = whole.parse::<i32>().ok().filter(|_| is_decimal).map(i64::from) else {
        return Vec::new();
    };
    let others = [number + 1].into_iter().chain((number != 0).then_some(number - 1));
    others.map(|other| format!("{other}{suffix}")).collect()
}

fn selectors(form: Node, text: &str) -> Option<Vec<String>> {
    let [keyword, name, fields, ..] = children(form)[..] else { return None };
    let selector = |field| format!("{}-{}", text_of(name, text), text_of(field, text));
    matches!(text_of(keyword, text), "define-struct" | "struct")
        .then(|| children(fields).into_iter().map(selector).collect())
}
