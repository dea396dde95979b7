//! Puts one missing mark into a file that does not parse.

use super::brackets::{self, Balance, LayoutHints};
use super::rules::{RemedyRules, Supplied};
use crate::syntax::budget::ParseBudget;
use crate::syntax::tokens::tokens;
use crate::syntax::tree::{descendants, line_of};
use tree_sitter::{Node, Tree};

/// For each kind of hint. Each costs a parse of the file.
const MOST_PLACES: usize = 50;

/// The texts with one more mark that parse best, the likeliest first. `complaint` is the
/// compiler's, about `line`.
pub fn with_one_more_mark(
    text: &str,
    rules: &RemedyRules,
    (line, complaint): (u32, &str),
    parse: impl Fn(&str, &mut ParseBudget) -> Option<Tree>,
) -> Vec<Supplied> {
    let mut budget = ParseBudget::default();
    let Some(tree) = parse(text, &mut budget) else { return Vec::new() };
    let tokens = tokens(tree.root_node());
    let (mark, hints) = match (brackets::balance(&tokens), rules.terminator) {
        (Balance::Lacks(mark), _) => (mark, brackets::layout_hints(&tokens, mark)),
        // A stray `;` can silence other complaints, such as that of a missing `return`.
        (Balance::Even, Some(mark))
            if tree.root_node().has_error() || rules.asks_for_terminator(complaint) =>
        {
            (mark, LayoutHints::default())
        }
        _ => return Vec::new(),
    };
    let lines = [Some(line), hints.unclosed.map(|opener| line_of(tokens[opener]))];
    let on_lines =
        lines.into_iter().flatten().flat_map(|line| near_line(&tokens, line).take(MOST_PLACES));
    let places = hints.after.into_iter().take(MOST_PLACES).chain(on_lines);

    let mut tried = Vec::new();
    let mut copies = Vec::new();
    for place in places {
        if tried.contains(&place) {
            continue;
        }
        tried.push(place);
        let Some((before, after)) = text.split_at_checked(tokens[place].end_byte()) else {
            continue;
        };
        let copy = format!("{before}{mark}{after}");
        if let Some(tree) = parse(&copy, &mut budget) {
            let supplied = Supplied { text: copy, added: mark, line: line_of(tokens[place]) };
            copies.push((errors(&tree), supplied));
        }
    }
    // A grammar may stumble elsewhere over what the compiler takes, such as a macro.
    let fewest = copies.iter().map(|(errors, _)| *errors).min().unwrap_or_default();
    let is_better = fewest == 0 || fewest < errors(&tree);
    copies.retain(|(errors, _)| is_better && *errors == fewest);
    copies.into_iter().map(|(_, copy)| copy).collect()
}

/// The tokens of that line and of the one with code before it, from the last to the first.
/// A compiler often notices only at the next statement.
fn near_line(tokens: &[Node], line: u32) -> impl Iterator<Item = usize> {
    let end = tokens.partition_point(|token| line_of(*token) <= line);
    let earlier = tokens[..end].iter().rev().map(|token| line_of(*token)).find(|own| *own < line);
    let start = tokens.partition_point(|token| line_of(*token) < earlier.unwrap_or(line));
    (start..end).rev()
}

fn errors(tree: &Tree) -> usize {
    let root = tree.root_node();
    let shown = descendants(root).filter(|node| node.is_error() || node.is_missing()).count();
    shown.max(usize::from(root.has_error()))
}
