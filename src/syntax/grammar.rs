//! All that shared code knows of one language's syntax.

use super::budget::{BYTES_PER_STEP, DEEPEST, ParseBudget, ParseLimit};
use super::facts::Facts;
use super::mutation::MutationRules;
use super::names::NameRules;
use super::passages::{self, Passage, PassageRules};
use super::reader::{self, ReadNode};
use super::tree::is_deeper_than;
use std::cell::Cell;
use std::ops::ControlFlow;
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// How often tree-sitter reports its progress.
const STEPS_PER_REPORT: usize = 100;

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
    /// For a file that is read alone. `None` if it is past a limit.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        self.parse_within(text, &mut ParseBudget::default()).ok()
    }

    /// Every tree comes from here. Code that does not compile still gives one, with error nodes.
    pub fn parse_within(&self, text: &str, budget: &mut ParseBudget) -> Result<Tree, ParseLimit> {
        let mut parser = Parser::new();
        // The registry's test shows that each grammar suits this tree-sitter.
        let _ = parser.set_language(&(self.grammar)());
        let (allowed, steps) = (budget.allowance(text), Cell::new(0));
        // A lexer may go over the same text again and again, so it is fed in counted pieces.
        let mut feed = |start: usize, _| {
            steps.set(steps.get() + 1);
            let rest = text.as_bytes().get(start..).filter(|_| steps.get() <= allowed);
            let length = text.ceil_char_boundary(start + BYTES_PER_STEP).saturating_sub(start);
            rest.map_or(&[][..], |rest| &rest[..length])
        };
        let mut report = |_: &ParseState| {
            steps.set(steps.get() + STEPS_PER_REPORT);
            if steps.get() > allowed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let tree = parser.parse_with_options(&mut feed, None, Some(options));
        budget.spend(steps.get());
        match tree.filter(|_| steps.get() <= allowed) {
            Some(tree) if is_deeper_than(tree.root_node(), DEEPEST) => Err(ParseLimit::Depth),
            Some(tree) => Ok(tree),
            None => Err(ParseLimit::Steps),
        }
    }

    pub fn facts(&self, text: &str, budget: &mut ParseBudget) -> Result<Facts, ParseLimit> {
        self.facts_of(&self.parse_within(text, budget)?, text, budget)
    }

    pub fn facts_of(
        &self,
        tree: &Tree,
        text: &str,
        budget: &mut ParseBudget,
    ) -> Result<Facts, ParseLimit> {
        reader::read_facts(tree, text, self.read_node, budget)
    }

    pub fn split_passages(&self, text: &str, budget: &mut ParseBudget) -> Vec<Passage> {
        match self.parse_within(text, budget) {
            Ok(tree) => passages::from_tree(&tree, text, &self.passages),
            Err(_) => passages::passages_by_line(text),
        }
    }
}
