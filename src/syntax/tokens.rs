//! A file's tokens, as far as a parser could tell them apart in code that may not parse.

use super::tree::descendants;
use tree_sitter::Node;

/// In the order of the text, with no comments and none that the parser made up.
pub fn tokens(root: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = Vec::new();
    let mut comment_end = 0;
    for node in descendants(root) {
        if node.kind().ends_with("comment") {
            comment_end = comment_end.max(node.end_byte());
        } else if node.child_count() == 0
            && node.start_byte() >= comment_end
            && !node.byte_range().is_empty()
        {
            tokens.push(node);
        }
    }
    tokens
}
