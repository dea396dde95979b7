//! Which bracket a file lacks, and where its layout says that the bracket belongs.

use std::collections::BTreeMap;
use tree_sitter::Node;

const PAIRS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

pub enum Balance {
    Even,
    Lacks(&'static str),
    /// More than one bracket is missing.
    Beyond,
}

pub fn balance(tokens: &[Node]) -> Balance {
    let count = |mark: &str| tokens.iter().filter(|token| token.kind() == mark).count();
    let mut lacking = Vec::new();
    for (opener, closer) in PAIRS {
        let (opened, closed) = (count(opener), count(closer));
        let mark = if opened > closed { closer } else { opener };
        lacking.extend(std::iter::repeat_n(mark, opened.abs_diff(closed).min(2)));
    }
    match lacking[..] {
        [] => Balance::Even,
        [mark] => Balance::Lacks(mark),
        _ => Balance::Beyond,
    }
}

/// Where the layout says that a missing bracket belongs.
#[derive(Default)]
pub struct LayoutHints {
    /// It may follow one of these tokens.
    pub after: Vec<usize>,
    /// The first bracket that is never closed, or is closed by another kind.
    pub unclosed: Option<usize>,
}

struct OpenBracket {
    token: usize,
    closer: &'static str,
    /// What it holds is indented further than this.
    margin: usize,
}

pub fn layout_hints(tokens: &[Node], missing: &str) -> LayoutHints {
    let mut hints = LayoutHints::default();
    let mut open: Vec<OpenBracket> = Vec::new();
    let mut indent = 0;
    // The last token of the latest line at each indent.
    let mut line_ends = BTreeMap::new();
    for (index, token) in tokens.iter().enumerate() {
        let column = token.start_position().column;
        let opens_line = index
            .checked_sub(1)
            .is_none_or(|earlier| tokens[earlier].end_position().row < token.start_position().row);
        if opens_line {
            indent = column;
        }
        let pair = PAIRS.iter().find(|(opener, closer)| [*opener, *closer].contains(&token.kind()));
        let closed = pair.filter(|(_, closer)| *closer == token.kind());
        if let Some(last) = open.last().filter(|last| last.closer == missing) {
            // A closing bracket may stand at the margin itself.
            let is_outside = opens_line && column + usize::from(closed.is_some()) <= last.margin;
            let is_mismatched = closed.is_some() && token.kind() != missing;
            if is_outside || is_mismatched {
                hints.after.push(index - 1);
            }
            hints.unclosed = hints.unclosed.or(is_mismatched.then_some(last.token));
        }
        match pair {
            Some((opener, _)) if closed.is_some() => {
                let is_early = open.pop().is_none_or(|last| column > last.margin);
                if *opener == missing && opens_line && is_early {
                    hints.after.extend(line_ends.get(&column));
                }
            }
            Some((opener, closer)) => {
                // A block hangs from the start of its line, and a list from its own bracket.
                let margin = if *opener == "{" { indent } else { column };
                open.push(OpenBracket { token: index, closer, margin });
            }
            None => {}
        }
        line_ends.insert(indent, index);
    }
    if let Some(last) = open.last() {
        hints.after.push(tokens.len() - 1);
        hints.unclosed = hints.unclosed.or(Some(last.token));
    }
    hints
}
