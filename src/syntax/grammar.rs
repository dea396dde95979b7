//! All that shared code knows of one language's syntax.

use super::budget::{ParseBudget, ParseLimit};
use super::facts::Facts;
use super::landmarks::{self, FlowRules, Landmark};
use super::lexemes::CopyRules;
use super::mutation::MutationRules;
use super::names::NameRules;
use super::parsing;
use super::passages::{self, Passage, PassageRules};
use super::phrases::Phrases;
use super::reader::{self, ReadNode};
use super::remedies::RemedyRules;
use tree_sitter::Tree;

pub struct Syntax {
    pub grammar: fn() -> tree_sitter::Language,
    /// The grammar's query for colouring.
    pub highlights: &'static str,
    pub read_node: ReadNode,
    pub copying: CopyRules,
    pub flow: FlowRules,
    pub names: NameRules,
    pub passages: PassageRules,
    pub mutation: MutationRules,
    pub remedies: RemedyRules,
}

impl Syntax {
    /// For a file that is read alone. `None` if it is past a limit.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        self.parse_within(text, &mut ParseBudget::default()).ok()
    }

    /// Every tree comes from here. Code that does not compile still gives one, with error nodes.
    pub fn parse_within(&self, text: &str, budget: &mut ParseBudget) -> Result<Tree, ParseLimit> {
        parsing::parse(&(self.grammar)(), text, budget)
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

    /// `None` if the file is past a limit.
    pub fn landmarks(&self, text: &str) -> Option<Vec<Landmark>> {
        Some(landmarks::find(&self.parse(text)?, text, &self.flow))
    }

    /// Empty if the text is past a limit.
    pub fn phrases<'a>(&self, text: &'a str) -> Phrases<'a> {
        self.parse(text).map(|tree| Phrases::read(tree.root_node(), text)).unwrap_or_default()
    }

    pub fn split_passages(&self, text: &str, budget: &mut ParseBudget) -> Vec<Passage> {
        match self.parse_within(text, budget) {
            Ok(tree) => passages::from_tree(&tree, text, &self.passages),
            Err(_) => passages::passages_by_line(text),
        }
    }
}
