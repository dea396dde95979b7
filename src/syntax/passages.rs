//! Cuts a listing into comment blocks and definitions, in any language.

use super::tree::descendants;
use std::ops::Range;
use tree_sitter::{Node, Tree};

/// Of a text that has no tree.
const MOST_LINES: usize = 100_000;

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

/// For a language with no grammar, and a file that is past the limits on parsing.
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

impl Span {
    fn of(node: Node, kind: PassageKind) -> Self {
        Self { kind, row: node.start_position().row, bytes: node.byte_range() }
    }
}

fn parsed_spans(tree: &Tree, text: &str, rules: &PassageRules) -> Vec<Span> {
    let mut spans = Vec::new();
    // A stack, since a file may nest deeper than recursion could follow.
    let mut holders = vec![tree.root_node()];
    while let Some(holder) = holders.pop() {
        for node in holder.named_children(&mut holder.walk()) {
            if is_comment(node) || (rules.is_documentation)(node) {
                spans.push(Span::of(node, PassageKind::Comment));
            } else if let Some(body) = members_of(node, rules) {
                // Its header is a passage, and so is each of its members.
                let bytes = node.start_byte()..body.start_byte();
                spans.push(Span { bytes, ..Span::of(node, PassageKind::Code) });
                holders.push(body);
            } else {
                let kind = if (rules.is_preamble)(node, text) {
                    PassageKind::Preamble
                } else {
                    PassageKind::Code
                };
                spans.push(Span::of(node, kind));
                add_inner_comments(node, &mut spans);
            }
        }
    }
    spans.sort_by_key(|span| span.bytes.start);
    spans
}

fn add_inner_comments(definition: Node, spans: &mut Vec<Span>) {
    // Some grammars give a comment parts that are comments too.
    let mut covered_to = 0;
    for node in descendants(definition) {
        if node.is_named() && is_comment(node) && node.start_byte() >= covered_to {
            spans.push(Span::of(node, PassageKind::Comment));
            covered_to = node.end_byte();
        }
    }
}

fn is_comment(node: Node) -> bool {
    node.kind().contains("comment")
}

fn members_of<'t>(node: Node<'t>, rules: &PassageRules) -> Option<Node<'t>> {
    if rules.containers.contains(&node.kind()) { node.child_by_field_name("body") } else { None }
}

/// For a language with no grammar: a line is a comment if it opens as comments commonly do.
fn line_spans(text: &str) -> Vec<Span> {
    let openers = ["//", "#", ";", "--", "%", "/*", "*", "(*", "{-"];
    let mut spans: Vec<Span> = Vec::new();
    let mut end = 0;
    for (row, line) in text.split_inclusive('\n').take(MOST_LINES).enumerate() {
        let bytes = end..end + line.len();
        end = bytes.end;
        let is_comment = openers.iter().any(|opener| line.trim_start().starts_with(opener));
        let continues = line.starts_with([' ', '\t', '}', ')']);
        if line.trim().is_empty() {
            continue;
        }
        match spans.last_mut() {
            Some(last) if last.kind == PassageKind::Code && continues => last.bytes.end = end,
            _ if is_comment => spans.push(Span { kind: PassageKind::Comment, row, bytes }),
            _ => spans.push(Span { kind: PassageKind::Code, row, bytes }),
        }
    }
    spans
}

/// Makes one block of comments that follow each other with no blank line.
fn join_comments(spans: Vec<Span>, text: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(block) if continues_comment(block, &span, text) => {
                block.bytes.end = span.bytes.end
            }
            _ => joined.push(span),
        }
    }
    joined
}

fn continues_comment(above: &Span, below: &Span, text: &str) -> bool {
    if above.kind != PassageKind::Comment || below.kind != PassageKind::Comment {
        return false;
    }
    // Some grammars count a comment's line end as part of it.
    let length = text.get(above.bytes.clone()).unwrap_or_default().trim_end().len();
    let gap = text.get(above.bytes.start + length..below.bytes.start);
    gap.is_some_and(|gap| gap.trim().is_empty() && gap.matches('\n').count() <= 1)
}
