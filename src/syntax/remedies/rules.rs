//! What a language allows to be put right, and the supplying of an import.

use crate::syntax::tree::{children, line_of};
use regex::Regex;
use tree_sitter::Node;

pub struct RemedyRules {
    /// The mark, other than a bracket, that is easily left out.
    pub terminator: Option<&'static str>,
    /// What the compiler says of its absence, where the grammar may see nothing wrong.
    pub terminator_signs: &'static [&'static str],
    /// Matches a complaint about a name that is not known. A group holds the name.
    pub unknown_name: Option<&'static str>,
    /// A line that imports from the standard library, and a pattern for the names that it brings.
    pub imports: &'static [(&'static str, &'static str)],
    /// Whether an import must come after this top-level node.
    pub precedes_imports: fn(Node) -> bool,
    /// Texts in which the method of this name can be called with no object.
    pub detach: fn(root: Node, text: &str, name: &str) -> Vec<String>,
}

/// A file with something added.
#[derive(Debug, PartialEq)]
pub struct Supplied {
    pub text: String,
    /// The mark or the import.
    pub added: &'static str,
    pub line: u32,
}

impl RemedyRules {
    pub const PLAIN: Self = Self {
        terminator: None,
        terminator_signs: &[],
        unknown_name: None,
        imports: &[],
        precedes_imports: |_| false,
        detach: |_, _, _| Vec::new(),
    };

    pub(super) fn asks_for_terminator(&self, complaint: &str) -> bool {
        self.terminator_signs.iter().any(|sign| complaint.contains(sign))
    }

    /// The imports that could bring a name which the complaint says is unknown.
    pub fn imports_for(&self, complaint: &str) -> Vec<&'static str> {
        let found =
            self.unknown_name.and_then(|pattern| Regex::new(pattern).ok()?.captures(complaint));
        let Some(name) = found.and_then(|groups| groups.iter().skip(1).flatten().next()) else {
            return Vec::new();
        };
        let brings = |names: &str| {
            Regex::new(&format!("^(?:{names})$")).is_ok_and(|names| names.is_match(name.as_str()))
        };
        self.imports.iter().filter(|(_, names)| brings(names)).map(|(line, _)| *line).collect()
    }

    /// The import takes the place of an empty line if there is one, so that no line moves.
    pub fn with_import(&self, root: Node, text: &str, import: &'static str) -> Supplied {
        let first = children(root).into_iter().find(|node| !(self.precedes_imports)(*node));
        let (at, line) = first.map_or((0, 1), |node| (node.start_byte(), line_of(node)));
        let (before, after) = text.split_at_checked(at).unwrap_or(("", text));
        let kept = before.strip_suffix('\n').filter(|rest| rest.is_empty() || rest.ends_with('\n'));
        Supplied {
            text: format!("{}{import}\n{after}", kept.unwrap_or(before)),
            added: import,
            line: line.saturating_sub(kept.is_some().into()),
        }
    }
}
