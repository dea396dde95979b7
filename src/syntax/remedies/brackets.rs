//! Which bracket a file lacks, and where its layout says that the bracket belongs.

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

struct OpenBracket {
    closer: &'static str,
    /// What it holds is indented further than this.
    margin: usize,
}

/// The tokens after which a bracket that `closer` would close seems to be over: the next line
/// goes back to its margin, another kind of bracket closes, or the file ends.
pub fn ends_by_layout(tokens: &[Node], closer: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut open: Vec<OpenBracket> = Vec::new();
    let mut indent = 0;
    for (index, token) in tokens.iter().enumerate() {
        let column = token.start_position().column;
        let opens_line = index
            .checked_sub(1)
            .is_none_or(|earlier| tokens[earlier].end_position().row < token.start_position().row);
        if opens_line {
            indent = column;
        }
        let closes = PAIRS.iter().any(|(_, own)| *own == token.kind());
        if let Some(last) = open.last().filter(|last| last.closer == closer) {
            // A closing bracket may stand at the margin itself.
            let is_outside = opens_line && column + usize::from(closes) <= last.margin;
            if is_outside || (closes && token.kind() != closer) {
                ends.push(index - 1);
            }
        }
        if closes {
            open.pop();
        } else if let Some((opener, closer)) = PAIRS.iter().find(|(own, _)| *own == token.kind()) {
            // A block hangs from the start of its line, and a list from its own bracket.
            open.push(OpenBracket { closer, margin: if *opener == "{" { indent } else { column } });
        }
    }
    if !open.is_empty() {
        ends.push(tokens.len() - 1);
    }
    ends
}
