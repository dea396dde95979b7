//! Reachability, for everything that asks what some code can lead to.

use std::collections::BTreeSet;

/// The roots and all that they lead to. `next` is asked once about each node, and no length of
/// chain can overflow the stack.
pub fn reachable<N, I>(
    roots: impl IntoIterator<Item = N>,
    mut next: impl FnMut(&N) -> I,
) -> BTreeSet<N>
where
    N: Ord,
    I: IntoIterator<Item = N>,
{
    let mut reached = BTreeSet::new();
    let mut waiting: Vec<N> = roots.into_iter().collect();
    while let Some(node) = waiting.pop() {
        if !reached.contains(&node) {
            waiting.extend(next(&node));
            reached.insert(node);
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_is_walked_once_and_what_is_apart_is_left() {
        let mut asked = 0;
        let reached = reachable([2], |node| {
            asked += 1;
            [(node + 2) % 8]
        });
        assert_eq!(Vec::from_iter(reached), [0, 2, 4, 6]);
        assert_eq!(asked, 4);
    }
}
