//! Cuts a listing into comment blocks and definitions, in any language.

use std::ops::Range;
use tree_sitter::{Node, Tree};

/// How one language's files are laid out.
pub struct PassageRules {
    /// Kinds of node whose `body` holds definitions, as a class's does.
    pub containers: &'static [&'static str],
    /// Whether a node at the top level is a [`PassageKind::Preamble`], given the file's text.
    pub is_preamble: fn(Node, &str) -> bool,
    /// Whether a node at the top level serves as a comment, as a docstring does.
    pub is_documentation: fn(Node) -> bool,
    /// What a listing puts between the rows of a comment that it keeps on one line.
    pub row_break: Option<&'static str>,
}

impl PassageRules {
    pub const PLAIN: Self = Self {
        containers: &[],
        is_preamble: |_, _| false,
        is_documentation: |_| false,
        row_break: None,
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PassageKind {
    /// Comments with no blank line or code between them.
    Comment,
    /// An import, a package line or the like, which may stand above the opening comment.
    Preamble,
    /// A definition or statement at the top level, or a member of a class.
    Code,
}

pub struct Passage {
    pub kind: PassageKind,
    pub line: u32,
    pub text: String,
}

struct Span {
    kind: PassageKind,
    row: usize,
    bytes: Range<usize>,
}

/// In the order of their starts. A comment inside a definition is also a passage of its own.
pub fn from_tree(tree: &Tree, text: &str, rules: &PassageRules) -> Vec<Passage> {
    passages(parsed_spans(tree, text, rules), text, rules)
}

/// For a language with no grammar.
pub fn passages_by_line(text: &str) -> Vec<Passage> {
    passages(line_spans(text), text, &PassageRules::PLAIN)
}

fn passages(spans: Vec<Span>, text: &str, rules: &PassageRules) -> Vec<Passage> {
    let mut passages = Vec::new();
    for span in join_comments(spans, text) {
        let own = text.get(span.bytes).unwrap_or_default().trim_end();
        passages.push(Passage {
            kind: span.kind,
            line: u32::try_from(span.row + 1).unwrap_or(u32::MAX),
            text: match rules.row_break {
                Some(row_break) => own.replace(row_break, "\n"),
                None => own.to_owned(),
            },
        });
    }
    passages
}

fn parsed_spans(tree: &Tree, text: &str, rules: &PassageRules) -> Vec<Span> {
    let mut spans = Vec::new();
    // A stack, since a file may nest deeper than recursion could follow.
    let mut pending = vec![(tree.root_node(), false)];
    while let Some((node, outermost)) = pending.pop() {
        let mut add = |kind| {
            spans.push(Span { kind, row: node.start_position().row, bytes: node.byte_range() });
        };
        if node.kind().contains("comment") || (outermost && (rules.is_documentation)(node)) {
            add(PassageKind::Comment);
            continue;
        }
        let members = members_of(node, rules).filter(|_| outermost);
        if let Some(body) = members {
            let bytes = node.start_byte()..body.start_byte();
            spans.push(Span { kind: PassageKind::Code, row: node.start_position().row, bytes });
        } else if outermost {
            add(if (rules.is_preamble)(node, text) {
                PassageKind::Preamble
            } else {
                PassageKind::Code
            });
        }
        let holds_definitions = members.is_some() || node == tree.root_node();
        let parent = members.unwrap_or(node);
        let mut cursor = parent.walk();
        pending.extend(parent.named_children(&mut cursor).map(|child| (child, holds_definitions)));
    }
    spans.sort_by_key(|span| span.bytes.start);
    spans
}

fn members_of<'t>(node: Node<'t>, rules: &PassageRules) -> Option<Node<'t>> {
    if rules.containers.contains(&node.kind()) { node.child_by_field_name("body") } else { None }
}

/// For a language with no grammar: a line is a comment if it opens as comments commonly do.
fn line_spans(text: &str) -> Vec<Span> {
    let openers = ["//", "#", ";", "--", "%", "/*", "*", "(*", "{-"];
    let mut spans: Vec<Span> = Vec::new();
    let mut end = 0;
    for (row, line) in text.split_inclusive('\n').enumerate() {
        let bytes = end..end + line.len();
        end = bytes.end;
        let is_comment = openers.iter().any(|opener| line.trim_start().starts_with(opener));
        let continues = line.starts_with([' ', '\t', '}', ')']);
        match spans.last_mut() {
            _ if line.trim().is_empty() => {}
            Some(last) if last.kind == PassageKind::Code && continues => last.bytes.end = end,
            _ if is_comment => spans.push(Span { kind: PassageKind::Comment, row, bytes }),
            _ => spans.push(Span { kind: PassageKind::Code, row, bytes }),
        }
    }
    spans
}

fn join_comments(spans: Vec<Span>, text: &str) -> Vec<Span> {
    let touches = |above: &Span, below: &Span| {
        // Some grammars count a comment's line end as part of it.
        let own = text.get(above.bytes.clone()).unwrap_or_default().trim_end().len();
        let gap = text.get(above.bytes.start + own..below.bytes.start);
        gap.is_some_and(|gap| gap.trim().is_empty() && gap.matches('\n').count() <= 1)
    };
    let mut joined: Vec<Span> = Vec::new();
    let mut latest: Option<Span> = None;
    for span in spans {
        let continues = span.kind == PassageKind::Comment
            && latest
                .is_some_and(|above| above.kind == PassageKind::Comment && touches(&above, &span));
        latest = Some(Span { bytes: span.bytes.clone(), ..span });
        match joined.last_mut() {
            Some(block) if continues => block.bytes.end = span.bytes.end,
            _ => joined.push(span),
        }
    }
    joined
}
