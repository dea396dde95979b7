//! Gives a function another name throughout a file.

use crate::syntax::tokens::tokens;
use crate::syntax::tree::text_of;
use tree_sitter::Node;

const MEMBER_MARKS: [&str; 3] = [".", "::", "->"];

/// The first name of each pair becomes the second. A member, as in `Math.pow`, changes only if `is_own` holds of the word before it.
pub fn with_names_changed(
    root: Node,
    text: &str,
    changes: &[[&str; 2]],
    is_own: &dyn Fn(&str) -> bool,
) -> String {
    let tokens = tokens(root);
    let word = |index: Option<usize>| index.map_or("", |index| text_of(tokens[index], text));
    let mut copy = String::new();
    let mut copied = 0;
    for (index, token) in tokens.iter().enumerate() {
        let name = text_of(*token, text);
        let is_name = token.kind().ends_with("identifier") || token.kind() == "symbol";
        let Some([_, new]) = changes.iter().find(|[old, _]| is_name && *old == name) else {
            continue;
        };
        if !MEMBER_MARKS.contains(&word(index.checked_sub(1))) || is_own(word(index.checked_sub(2)))
        {
            copy += text.get(copied..token.start_byte()).unwrap_or_default();
            copy += new;
            copied = token.end_byte();
        }
    }
    copy + text.get(copied..).unwrap_or_default()
}
