//! Cuts a listing into comment blocks and definitions, in any language.

use crate::language::Language;
use std::ops::Range;
use tree_sitter::{Node, Parser};

/// A listing keeps each of DrRacket's comment boxes on one line, with this between its rows.
const BOX_ROW_BREAK: &str = " ¶ ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Comments with no blank line or code between them.
    Comment,
    /// An import, a package line or the like, which may stand above the opening comment.
    Preamble,
    /// A definition or statement at the top level, or a member of a class.
    Code,
}

pub struct Passage {
    pub kind: Kind,
    pub line: u32,
    pub text: String,
}

struct Span {
    kind: Kind,
    row: usize,
    bytes: Range<usize>,
}

/// In the order of their starts. A comment inside a definition is also a passage of its own.
pub fn split(language: &dyn Language, text: &str) -> Vec<Passage> {
    let spans = parsed_spans(language, text).unwrap_or_else(|| line_spans(text));
    let passage = |span: Span| Passage {
        kind: span.kind,
        line: u32::try_from(span.row + 1).unwrap_or(u32::MAX),
        text: text.get(span.bytes).unwrap_or_default().trim_end().replace(BOX_ROW_BREAK, "\n"),
    };
    join_comments(spans, text).into_iter().map(passage).collect()
}

fn parsed_spans(language: &dyn Language, text: &str) -> Option<Vec<Span>> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()?.parser).ok()?;
    let tree = parser.parse(text, None)?;
    let mut spans = Vec::new();
    // A stack, since a file may nest deeper than recursion could follow.
    let mut pending = vec![(tree.root_node(), false)];
    while let Some((node, outermost)) = pending.pop() {
        let mut add = |kind| {
            spans.push(Span { kind, row: node.start_position().row, bytes: node.byte_range() });
        };
        if node.kind().contains("comment") || (outermost && is_docstring(node)) {
            add(Kind::Comment);
            continue;
        }
        let members = members_of(node).filter(|_| outermost);
        if let Some(body) = members {
            let bytes = node.start_byte()..body.start_byte();
            spans.push(Span { kind: Kind::Code, row: node.start_position().row, bytes });
        } else if outermost {
            add(if is_preamble(node, text) { Kind::Preamble } else { Kind::Code });
        }
        let holds_definitions = members.is_some() || node == tree.root_node();
        let parent = members.unwrap_or(node);
        let mut cursor = parent.walk();
        pending.extend(parent.named_children(&mut cursor).map(|child| (child, holds_definitions)));
    }
    spans.sort_by_key(|span| span.bytes.start);
    Some(spans)
}

fn members_of(node: Node<'_>) -> Option<Node<'_>> {
    let holders = ["class_declaration", "class_definition", "impl_item", "mod_item"];
    node.child_by_field_name("body").filter(|_| holders.contains(&node.kind()))
}

fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node.named_child(0).is_some_and(|child| child.kind() == "string")
}

fn is_preamble(node: Node, text: &str) -> bool {
    let kinds = ["import", "package", "include", "use_declaration", "extension", "attribute"];
    let source = text.get(node.byte_range()).unwrap_or_default();
    kinds.iter().any(|kind| node.kind().contains(kind))
        || (text.starts_with("#lang") && node.start_position().row == 0)
        || ["(require", "(provide"].iter().any(|head| source.starts_with(head))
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
            Some(last) if last.kind == Kind::Code && continues => last.bytes.end = end,
            _ if is_comment => spans.push(Span { kind: Kind::Comment, row, bytes }),
            _ => spans.push(Span { kind: Kind::Code, row, bytes }),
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
        let continues = span.kind == Kind::Comment
            && latest.is_some_and(|above| above.kind == Kind::Comment && touches(&above, &span));
        latest = Some(Span { bytes: span.bytes.clone(), ..span });
        match joined.last_mut() {
            Some(block) if continues => block.bytes.end = span.bytes.end,
            _ => joined.push(span),
        }
    }
    joined
}
