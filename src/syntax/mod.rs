//! Syntax trees, and what they say: who defines, uses, imports and loops over what.

mod c;
mod facts;
mod java;
mod program;
mod python;
mod racket;
mod rust;

pub use facts::{Facts, Import, Kind, Scope, Use};
pub use program::{Meaning, Program, ScopeId};

use tree_sitter::{Node, Parser, Tree};

/// A language whose trees can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    C,
    Java,
    Python,
    Racket,
    Rust,
}

impl Dialect {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "c" => Self::C,
            "java" => Self::Java,
            "python" => Self::Python,
            "racket" => Self::Racket,
            "rust" => Self::Rust,
            _ => return None,
        })
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Racket => tree_sitter_racket::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
        }
    }

    /// Code that does not compile still gives a tree, with error nodes in it.
    pub fn parse(self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).ok()?;
        parser.parse(text, None)
    }

    pub fn facts(self, text: &str) -> Facts {
        let read = match self {
            Self::C => c::read,
            Self::Java => java::read,
            Self::Python => python::read,
            Self::Racket => racket::read,
            Self::Rust => rust::read,
        };
        Facts::gather(self.parse(text).as_ref(), text, read)
    }
}

/// The node and all below it, in the order of the text. No depth of nesting can overflow it.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    let mut finished = false;
    std::iter::from_fn(move || {
        if finished {
            return None;
        }
        let node = cursor.node();
        if !cursor.goto_first_child() {
            while !finished && !cursor.goto_next_sibling() {
                finished = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// The named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor).filter(|child| !child.kind().ends_with("comment")).collect()
}

/// The name by which other files know this one: `util` for `util (1).py` and `util-2.py.txt`.
pub fn module_name(path: &str) -> &str {
    crate::file_name::FileName::new(path).module()
}

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub fn line_of(node: Node) -> u32 {
    u32::try_from(node.start_position().row + 1).unwrap_or(u32::MAX)
}
