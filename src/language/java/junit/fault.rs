//! Where in a file of tests one of the compiler's errors lies.

use super::declarations::{annotations_of, has_tests, is_class, name_of};
use crate::language::java::compiler::JavacError;
use lazy_regex::regex_is_match;
use tree_sitter::Node;

/// One error, with the nodes that hold it.
pub struct ErrorSite<'a> {
    pub error: &'a JavacError,
    /// From the outermost.
    pub classes: Vec<Node<'a>>,
    /// From the member of the last of those, inwards.
    pub path: Vec<Node<'a>>,
}

impl<'a> ErrorSite<'a> {
    pub fn at(root: Node<'a>, byte: usize, error: &'a JavacError) -> Self {
        let mut fault = Self { error, classes: Vec::new(), path: Vec::new() };
        let innermost = root.descendant_for_byte_range(byte, byte + 1).unwrap_or(root);
        let mut next = root.child_with_descendant(innermost);
        while let Some(node) = next {
            let is_frame =
                node.kind().ends_with("_body") || node.kind() == "enum_body_declarations";
            if fault.path.is_empty() && is_class(node) {
                fault.classes.push(node);
            } else if !(fault.path.is_empty() && is_frame) {
                fault.path.push(node);
            }
            next = Some(node)
                .filter(|it| *it != innermost)
                .and_then(|it| it.child_with_descendant(innermost));
        }
        fault
    }

    pub fn is_in(&self, kind: &str) -> bool {
        self.find(|own| own == kind).is_some()
    }

    pub fn find(&self, fits: impl Fn(&str) -> bool) -> Option<Node<'a>> {
        self.path.iter().copied().find(|node| fits(node.kind()))
    }

    /// javac's words, without where in the tests it looked. `scope` is the code that is set aside.
    pub fn complaint(&self, scope: Node, text: &str) -> String {
        let name = name_of(scope, text);
        if self.error.message.contains("does not override or implement") && !name.is_empty() {
            return format!("cannot find symbol\nsymbol: method {name}");
        }
        let is_own_place = |detail: &&str| {
            let (detail, last) = (detail.trim_start(), detail.rsplit([' ', '.']).next());
            let is_own_class = self.classes.iter().any(|it| Some(name_of(*it, text)) == last);
            detail.starts_with("location: package")
                || (detail.starts_with("location: class") && is_own_class)
        };
        let details = self.error.message.lines().filter(|detail| !is_own_place(detail));
        details.collect::<Vec<_>>().join("\n")
    }

    /// The body of the lambda that makes one test of a factory.
    pub fn dynamic_test(&self, text: &str) -> Option<Node<'a>> {
        let is_test = |four: &&[Node]| {
            name_of(four[0], text) == "dynamicTest"
                && four[2].child_by_field_name("body") == Some(four[3])
        };
        Some(self.path.windows(4).find(is_test)?[3])
    }

    /// The plain statement of a `body` that it is in, if that runs before or after each test.
    pub fn statement_of_set_up(&self, body: Node, text: &str) -> Option<Node<'a>> {
        let member = *self.path.first()?;
        let is_set_up = if member.kind() == "method_declaration" {
            matches!(name_of(member, text), "setUp" | "tearDown")
                || annotations_of(member, text).any(|it| regex_is_match!("^(Before|After)", it))
        } else {
            has_tests(*self.classes.last()?, text)
        };
        let statement = *self.path.iter().skip_while(|node| **node != body).nth(1)?;
        let is_plain = matches!(statement.kind(), "expression_statement" | "if_statement")
            && statement.child_by_field_name("alternative").is_none();
        (is_set_up && is_plain).then_some(statement)
    }
}
