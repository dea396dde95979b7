//! Source text to lines of HTML, coloured where its language has a grammar.

use crate::language::BUILT_IN;
use crate::syntax::{ParseBudget, Syntax, descendants, is_deeper_than};
use std::sync::{LazyLock, OnceLock};
use tree_sitter::Node;
use tree_sitter_highlight::{
    Highlight, HighlightConfiguration, HighlightEvent, Highlighter, HtmlRenderer,
};

/// The captures that get a colour. Each is a class in `style.css`.
const KINDS: [&str; 7] = ["comment", "constant", "function", "keyword", "number", "string", "type"];

/// A larger file stays plain.
const MOST_BYTES: usize = 64_000;
/// The highlighter parses with no limit, and takes time with the square of a tree's depth and of
/// the parts of an error. So much of a page is safe whatever it holds; the rest is looked at first.
const UNCHECKED_BYTES: usize = 6_000;
const DEEPEST_TREE: usize = 300;
const MOST_PARTS_OF_ERROR: usize = 1_000;
/// Each line opens every colour around it again, so a file that nests more stays plain too.
const DEEPEST: usize = 8;

/// What colouring one page's files has taken so far.
#[derive(Default)]
pub struct ColourBudget {
    unchecked_bytes: usize,
    parsing: ParseBudget,
}

impl ColourBudget {
    fn admits(&mut self, syntax: &Syntax, text: &str) -> bool {
        if self.unchecked_bytes + text.len() <= UNCHECKED_BYTES {
            self.unchecked_bytes += text.len();
            return true;
        }
        let Ok(tree) = syntax.parse_within(text, &mut self.parsing) else { return false };
        let root = tree.root_node();
        let is_long_error =
            |node: Node| node.is_error() && node.child_count() as usize > MOST_PARTS_OF_ERROR;
        !(is_deeper_than(root, DEEPEST_TREE)
            || root.has_error() && descendants(root).any(is_long_error))
    }
}

/// One piece of HTML for each line, with every tag closed.
pub fn lines(language: &str, text: &str, budget: &mut ColourBudget) -> Vec<String> {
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

fn colours(language: &str, text: &str, budget: &mut ColourBudget) -> Option<Vec<HighlightEvent>> {
    let syntax = BUILT_IN.iter().find(|spec| spec.name == language)?.syntax?;
    if text.len() > MOST_BYTES || !budget.admits(syntax, text) {
        return None;
    }
    let mut highlighter = Highlighter::new();
    let (mut events, mut depth) = (Vec::new(), 0_usize);
    for event in highlighter
        .highlight(configuration(language)?, text.as_bytes(), None, None, |_| None)
        .ok()?
    {
        let event = event.ok()?;
        match event {
            HighlightEvent::HighlightStart(_) if depth == DEEPEST => return None,
            HighlightEvent::HighlightStart(_) => depth += 1,
            HighlightEvent::HighlightEnd => depth = depth.saturating_sub(1),
            HighlightEvent::Source { .. } => {}
        }
        events.push(event);
    }
    Some(events)
}

/// Compiling a grammar's queries takes far longer than colouring a file, so it waits for a need.
fn configuration(language: &str) -> Option<&'static HighlightConfiguration> {
    static COMPILED: LazyLock<Vec<OnceLock<Option<HighlightConfiguration>>>> =
        LazyLock::new(|| BUILT_IN.iter().map(|_| OnceLock::new()).collect());
    let position = BUILT_IN.iter().position(|spec| spec.name == language)?;
    let syntax = BUILT_IN[position].syntax?;
    let compiled = COMPILED[position].get_or_init(|| {
        let mut compiled =
            HighlightConfiguration::new((syntax.grammar)(), language, syntax.highlights, "", "")
                .ok()?;
        compiled.configure(&KINDS);
        Some(compiled)
    });
    compiled.as_ref()
}
