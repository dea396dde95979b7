//! Small helpers for walking tree-sitter's trees.

use tree_sitter::Node;

/// The node and all below it, in the order of the text. No depth of nesting can overflow it.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    let mut finished = false;
    std::iter::from_fn(move || {
        if finished {
            return None;
        }
        let node = cursor.node();
        if !cursor.goto_first_child() {
            while !finished && !cursor.goto_next_sibling() {
                finished = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// Whether anything lies more than `levels` below the node.
pub fn is_deeper_than(root: Node, levels: usize) -> bool {
    let mut cursor = root.walk();
    let mut depth = 0;
    while depth <= levels {
        // What has too few nodes to reach so deep is not entered, so a small file costs nothing.
        if depth + cursor.node().descendant_count() > levels && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}

/// The named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor).filter(|child| !child.kind().ends_with("comment")).collect()
}

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub fn line_of(node: Node) -> u32 {
    u32::try_from(node.start_position().row + 1).unwrap_or(u32::MAX)
}
