//! The small mistakes that can be made at one node of a syntax tree, from which `audit` makes
//! mutants. Literals and operators are alike everywhere; a language adds its own forms.

pub use super::infix_kinds::InfixKinds;
use super::member_slips::infix_member_slips;
use super::tree::{children, descendants, text_of};
use tree_sitter::Node;

/// How to mutate one language.
pub struct MutationRules {
    pub true_literal: &'static str,
    pub false_literal: &'static str,
    /// A function's body that returns this literal.
    pub body_returning: fn(&str) -> String,
    /// Other texts that might stand in place of a node that is no literal.
    pub slips: fn(&Mutator, Node) -> Vec<String>,
    /// Likewise, for code that scenarios run. Other cases get none, so that a rubric which passed
    /// `audit` without them still does.
    pub member_slips: fn(Node, &str) -> Vec<String>,
    /// Sets of names in a file that are easily mixed up, given its root and text.
    pub confusable_names: fn(Node, &str) -> Vec<Vec<String>>,
    /// When a node runs, given the file's text.
    pub runs: for<'a> fn(Node, &'a str) -> Runs<'a>,
    pub is_name_character: fn(char) -> bool,
}

/// When the code in a node runs. No mutant is made of code that no case can run.
pub enum Runs<'a> {
    /// Whenever the code around it does.
    WithItsSurroundings,
    /// Only when something uses this name. A program's entry goes by [`MAIN`].
    WhenNamed(&'a str),
    /// As with a comment, a prototype or the reference's own tests.
    Never,
}

pub const MAIN: &str = "main";

impl<'a> Runs<'a> {
    /// For a definition with a `name` field.
    pub fn by_name_of(definition: Node, text: &'a str) -> Self {
        match definition.child_by_field_name("name") {
            Some(name) => Self::WhenNamed(text_of(name, text)),
            None => Self::Never,
        }
    }
}

impl MutationRules {
    /// For the languages with braces and infix operators.
    pub const BRACES: Self = Self {
        true_literal: "true",
        false_literal: "false",
        body_returning: |literal| format!("{{ return {literal}; }}"),
        slips: |mutator, node| mutator.infix_slips(node, &InfixKinds::BRACES),
        member_slips: |node, text| infix_member_slips(node, text, &InfixKinds::BRACES),
        confusable_names: character_literals,
        runs: |_, _| Runs::WithItsSurroundings,
        is_name_character: |c| c.is_alphanumeric() || c == '_',
    };

    pub fn literal(&self, truth: bool) -> &'static str {
        if truth { self.true_literal } else { self.false_literal }
    }
}

/// What an operator or a well-known function might be mistaken for.
pub fn mistaken_for(own: &str) -> Vec<String> {
    let others: &[&str] = match own {
        "+" => &["-"],
        "-" | "*" => &["+"],
        "/" | "//" | "**" => &["*"],
        "%" => &["/"],
        "<" => &["<=", ">="],
        "<=" => &["<", ">"],
        ">" => &[">=", "<="],
        ">=" => &[">", "<"],
        "==" => &["!="],
        "!=" => &["=="],
        "&&" => &["||"],
        "||" => &["&&"],
        "and" => &["or"],
        "or" => &["and"],
        "+=" => &["-=", "="],
        "-=" | "*=" => &["+="],
        "/=" | "//=" => &["*="],
        "++" => &["--"],
        "--" => &["++"],
        ".." => &["..="],
        "..=" => &[".."],
        "min" => &["max"],
        "max" => &["min"],
        "any" => &["all"],
        "all" => &["any"],
        _ => &[],
    };
    others.iter().map(|other| (*other).to_owned()).collect()
}

/// Makes the mistakes for one file.
pub struct Mutator<'a> {
    rules: &'a MutationRules,
    pub text: &'a str,
    confusable: Vec<Vec<String>>,
}

impl<'a> Mutator<'a> {
    pub fn new(rules: &'a MutationRules, root: Node, text: &'a str) -> Self {
        Self { rules, text, confusable: (rules.confusable_names)(root, text) }
    }

    /// Other texts that might stand in the node's place.
    pub fn replacements(&self, node: Node) -> Vec<String> {
        let own = text_of(node, self.text);
        let mut found = self.other_literals(node, own);
        found.extend((self.rules.slips)(self, node));
        found.retain(|other| other != own);
        found
    }

    /// The literals for true and for false.
    pub fn truths(&self) -> Vec<String> {
        vec![self.rules.true_literal.to_owned(), self.rules.false_literal.to_owned()]
    }

    fn other_literals(&self, node: Node, own: &str) -> Vec<String> {
        let kind = node.kind();
        if matches!(kind, "true" | "false" | "boolean") {
            let is_false = own.contains(['f', 'F']);
            return vec![self.rules.literal(is_false).to_owned()];
        }
        let is_numeric = ["integer", "number", "float"].iter().any(|word| kind.contains(word));
        if is_numeric && !kind.ends_with("_type") {
            return nearby_numbers(own);
        }
        let mut others = Vec::new();
        for names in &self.confusable {
            if node.is_named()
                && let Some(position) = names.iter().position(|name| name == own)
            {
                others.push(names[(position + 1) % names.len()].clone());
            }
        }
        others
    }

    /// A wrong operator, a fixed condition, a lost negation or a lost statement.
    pub fn infix_slips(&self, node: Node, kinds: &InfixKinds) -> Vec<String> {
        let Some(parent) = node.parent() else { return Vec::new() };
        let own = text_of(node, self.text);
        let is_operator = !node.is_named() && kinds.operations.contains(&parent.kind());
        if is_operator || self.is_called_name(node) {
            return mistaken_for(own);
        }
        if kinds.conditionals.contains(&parent.kind())
            && parent.child_by_field_name("condition") == Some(node)
        {
            // Some grammars count the brackets as part of the condition.
            if own.starts_with('(') {
                return self.truths().iter().map(|truth| format!("({truth})")).collect();
            }
            return self.truths();
        }
        if kinds.negations.contains(&node.kind())
            && ["!", "not", "-"].iter().any(|sign| own.starts_with(sign))
            && let [operand] = children(node)[..]
        {
            // The space keeps `return-x` from becoming `returnx`.
            return vec![format!(" {}", text_of(operand, self.text))];
        }
        if is_effect_or_jump(node) { vec![kinds.empty_statement.to_owned()] } else { Vec::new() }
    }

    fn is_called_name(&self, node: Node) -> bool {
        node.child_count() == 0
            && node.kind().ends_with("identifier")
            && self.text[node.end_byte()..].starts_with('(')
    }
}

fn is_effect_or_jump(statement: Node) -> bool {
    const EFFECTS: [&str; 6] = ["call", "invocation", "assignment", "update", "break", "continue"];
    match statement.kind() {
        "break_statement" | "continue_statement" => true,
        "expression_statement" => match children(statement)[..] {
            [expression] => EFFECTS.iter().any(|word| expression.kind().contains(word)),
            _ => false,
        },
        _ => false,
    }
}

fn character_literals(root: Node, text: &str) -> Vec<Vec<String>> {
    let mut characters = Vec::new();
    for node in descendants(root) {
        if matches!(node.kind(), "character_literal" | "char_literal") {
            characters.push(text_of(node, text).to_owned());
        }
    }
    characters.sort();
    characters.dedup();
    vec![characters]
}

/// One more and, unless the number is 0, one less. A suffix such as `L` is kept.
fn nearby_numbers(own: &str) -> Vec<String> {
    let suffix =
        own.strip_prefix('-').unwrap_or(own).trim_start_matches(|c: char| c.is_ascii_digit());
    let Ok(number) = own[..own.len() - suffix.len()].parse::<i32>() else { return Vec::new() };
    // `0x1f` and `1_000` only begin like a plain number.
    if suffix.starts_with(['x', 'X', 'b', 'o', '_']) {
        return Vec::new();
    }
    let mut others = vec![format!("{}{suffix}", i64::from(number) + 1)];
    if number != 0 {
        others.push(format!("{}{suffix}", i64::from(number) - 1));
    }
    others
}
