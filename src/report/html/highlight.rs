//! Source text to lines of HTML, coloured where its language has a grammar.

use crate::language::{BUILT_IN, language_for};
use crate::rubric::LanguageChoice;
use std::sync::OnceLock;
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

/// The captures that get a colour. Each is a class in `style.css`.
const KINDS: [&str; 7] = ["comment", "constant", "function", "keyword", "number", "string", "type"];

/// Deeply nested brackets take quadratic time to colour, so a larger file stays plain.
const MOST_BYTES: usize = 64_000;

/// One piece of HTML for each line, with every tag closed.
pub fn lines(language: &str, text: &str) -> Vec<String> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let coloured = configuration(language)
        .filter(|_| text.len() <= MOST_BYTES)
        .and_then(|grammar| coloured(grammar, text));
    let html = coloured.unwrap_or_else(|| escaped(text));
    html.split('\n').map(str::to_owned).collect()
}

/// Compiling a grammar's queries takes far longer than colouring a file, so it waits for a need.
fn configuration(language: &str) -> Option<&'static HighlightConfiguration> {
    static COMPILED: [OnceLock<Option<HighlightConfiguration>>; BUILT_IN.len()] =
        [const { OnceLock::new() }; BUILT_IN.len()];
    let (_, slot) = BUILT_IN.iter().zip(&COMPILED).find(|(name, _)| **name == language)?;
    let compile = || {
        let choice = LanguageChoice { name: language.to_owned(), ..LanguageChoice::default() };
        let grammar = language_for(&choice)?.grammar()?;
        let mut compiled =
            HighlightConfiguration::new(grammar.parser, language, grammar.highlights, "", "")
                .ok()?;
        compiled.configure(&KINDS);
        Some(compiled)
    };
    slot.get_or_init(compile).as_ref()
}

fn coloured(configuration: &HighlightConfiguration, text: &str) -> Option<String> {
    let mut highlighter = Highlighter::new();
    let events =
        highlighter.highlight(configuration, text.as_bytes(), None, None, |_| None).ok()?;
    let (mut html, mut open) = (String::new(), Vec::new());
    for event in events {
        match event.ok()? {
            HighlightEvent::HighlightStart(kind) => open.push(KINDS.get(kind.0)?),
            HighlightEvent::HighlightEnd => drop(open.pop()),
            HighlightEvent::Source { start, end } => {
                let piece = escaped(text.get(start..end)?);
                html += &match open.last() {
                    Some(kind) => {
                        let tag = format!("<span class=\"{kind}\">");
                        format!("{tag}{}</span>", piece.replace('\n', &format!("</span>\n{tag}")))
                    }
                    None => piece,
                };
            }
        }
    }
    Some(html)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
