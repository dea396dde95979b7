//! All that shared code knows of one language's syntax.

use super::facts::Facts;
use super::mutation::MutationRules;
use super::names::NameRules;
use super::passages::{self, Passage, PassageRules};
use super::reader::{self, ReadNode};
use tree_sitter::{Parser, Tree};

pub struct Syntax {
    pub grammar: fn() -> tree_sitter::Language,
    /// The grammar's query for colouring.
    pub highlights: &'static str,
    pub read_node: ReadNode,
    pub names: NameRules,
    pub passages: PassageRules,
    pub mutation: MutationRules,
}

impl Syntax {
    /// Code that does not compile still gives a tree, with error nodes in it.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).ok()?;
        parser.parse(text, None)
    }

    pub fn facts(&self, text: &str) -> Facts {
        reader::read_facts(self.parse(text).as_ref(), text, self.read_node)
    }

    pub fn split_passages(&self, text: &str) -> Vec<Passage> {
        match self.parse(text) {
            Some(tree) => passages::from_tree(&tree, text, &self.passages),
            None => passages::passages_by_line(text),
        }
    }
}
