//! Source text to lines of HTML, coloured where its language has a grammar.

use crate::language::BUILT_IN;
use crate::syntax::{ParseBudget, descendants, is_deeper_than};
use std::sync::{LazyLock, OnceLock};
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator};
use tree_sitter_highlight::{Highlight, HighlightEvent, HtmlRenderer};

/// The captures that get a colour. Each is a class in `style.css`.
const KINDS: [&str; 7] = ["comment", "constant", "function", "keyword", "number", "string", "type"];

/// A larger file stays plain.
const MOST_BYTES: usize = 64_000;
/// A query takes time with the square of a tree's depth, and of the parts of an error.
const DEEPEST_TREE: usize = 300;
const MOST_PARTS_OF_ERROR: usize = 1_000;
/// Each line opens every colour around it again, so a file that nests more stays plain too.
const DEEPEST: usize = 8;

/// One piece of HTML for each line, with every tag closed.
pub fn lines(language: &str, text: &str, budget: &mut ParseBudget) -> Vec<String> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let plain = vec![HighlightEvent::Source { start: 0, end: text.len() }];
    let mut renderer = HtmlRenderer::new();
    let events = colours(language, text, budget).unwrap_or(plain).into_iter().map(Ok);
    // It fails only where an event is an error, and none of these is.
    let _ = renderer.render(events, text.as_bytes(), &write_class);
    // The renderer has no line for a last one that is empty.
    let mut lines: Vec<String> =
        renderer.lines().map(|line| line.trim_end_matches('\n').to_owned()).collect();
    lines.resize(text.split('\n').count(), String::new());
    lines
}

fn write_class(kind: Highlight, tag: &mut Vec<u8>) {
    tag.extend(format!("class=\"{}\"", KINDS.get(kind.0).unwrap_or(&"")).as_bytes());
}

/// tree-sitter's own highlighter is not used, since it would parse with no limit.
fn colours(language: &str, text: &str, budget: &mut ParseBudget) -> Option<Vec<HighlightEvent>> {
    if text.len() > MOST_BYTES {
        return None;
    }
    let position = BUILT_IN.iter().position(|spec| spec.name == language)?;
    let tree = BUILT_IN[position].syntax?.parse_within(text, budget).ok()?;
    let root = tree.root_node();
    let is_long_error =
        |node: Node| node.is_error() && node.child_count() as usize > MOST_PARTS_OF_ERROR;
    if is_deeper_than(root, DEEPEST_TREE)
        || (root.has_error() && descendants(root).any(is_long_error))
    {
        return None;
    }
    let mut events = EventList::default();
    for (node, kind) in captured(query(position)?, root, text) {
        let Some(kind) = kind else { continue };
        events.reach(node.start_byte());
        events.list.push(HighlightEvent::HighlightStart(Highlight(kind)));
        events.open_ends.push(node.end_byte());
        if events.open_ends.len() > DEEPEST {
            return None;
        }
    }
    events.reach(text.len());
    Some(events.list)
}

/// The nodes in the order of the text, each with its place in [`KINDS`] if it has one.
fn captured<'t>(query: &Query, root: Node<'t>, text: &str) -> Vec<(Node<'t>, Option<usize>)> {
    let kind_of =
        |name: &&str| KINDS.iter().position(|kind| name.split('.').any(|part| part == *kind));
    let kinds: Vec<_> = query.capture_names().iter().map(kind_of).collect();
    let mut nodes: Vec<(Node, _)> = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut captures = cursor.captures(query, root, text.as_bytes());
    while let Some((found, index)) = captures.next() {
        let capture = found.captures()[*index];
        // The last pattern for a node is the most particular.
        nodes.pop_if(|(last, _)| *last == capture.node);
        nodes.push((capture.node, kinds[capture.index as usize]));
    }
    nodes
}

#[derive(Default)]
struct EventList {
    list: Vec<HighlightEvent>,
    /// Where each colour that is open ends, the innermost last.
    open_ends: Vec<usize>,
    written: usize,
}

impl EventList {
    /// Adds the text up to a byte, and closes the colours that end on the way.
    fn reach(&mut self, byte: usize) {
        while let Some(end) = self.open_ends.pop_if(|end| *end <= byte) {
            self.write(end);
            self.list.push(HighlightEvent::HighlightEnd);
        }
        self.write(byte);
    }

    fn write(&mut self, end: usize) {
        if self.written < end {
            self.list.push(HighlightEvent::Source { start: self.written, end });
            self.written = end;
        }
    }
}

/// Compiling a grammar's query takes far longer than colouring a file, so it waits for a need.
fn query(position: usize) -> Option<&'static Query> {
    static COMPILED: LazyLock<Vec<OnceLock<Option<Query>>>> =
        LazyLock::new(|| BUILT_IN.iter().map(|_| OnceLock::new()).collect());
    let syntax = BUILT_IN[position].syntax?;
    COMPILED[position]
        .get_or_init(|| Query::new(&(syntax.grammar)(), syntax.highlights).ok())
        .as_ref()
}

#[cfg(test)]
mod tests {
    use super::*;
    use tree_sitter_highlight::{HighlightConfiguration, Highlighter};

    #[test]
    fn the_colours_are_those_of_tree_sitters_own_highlighter() {
        for spec in BUILT_IN {
            let syntax = spec.syntax.unwrap();
            let grammar = (syntax.grammar)();
            let mut theirs =
                HighlightConfiguration::new(grammar, "", syntax.highlights, "", "").unwrap();
            theirs.configure(&KINDS);
            let folder = format!("{}/src/language", env!("CARGO_MANIFEST_DIR"));
            let is_own = |entry: &walkdir::DirEntry| {
                entry.depth() != 1 || entry.file_name().to_string_lossy().starts_with(spec.name)
            };
            let files = walkdir::WalkDir::new(folder).into_iter().filter_entry(is_own).flatten();
            let texts: Vec<_> = files
                .filter(|file| file.path().extension().is_some_and(|own| own == spec.extensions[0]))
                .map(|file| std::fs::read_to_string(file.path()).unwrap())
                .collect();
            assert!(texts.len() > 4, "{spec:?}");
            for text in texts {
                let mut highlighter = Highlighter::new();
                let events = highlighter.highlight(&theirs, text.as_bytes(), None, None, |_| None);
                let mut renderer = HtmlRenderer::new();
                renderer.render(events.unwrap(), text.as_bytes(), &write_class).unwrap();
                let ours = lines(spec.name, &text, &mut ParseBudget::default());
                for (ours, theirs) in ours.iter().zip(renderer.lines()) {
                    assert_eq!(ours, theirs.trim_end_matches('\n'));
                }
            }
        }
    }
}
