//! Reachability, for everything that asks what some code can lead to.

use std::collections::{BTreeMap, BTreeSet};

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

/// Gives each node that the roots lead to its group: two share one if each leads to the other. An
/// edge therefore lies on a circle exactly if its two ends are in one group.
pub fn circles<N, I>(
    roots: impl IntoIterator<Item = N>,
    mut next: impl FnMut(N) -> I,
) -> BTreeMap<N, usize>
where
    N: Ord + Copy,
    I: Iterator<Item = N>,
{
    // The path-based method for strong components, with a stack in place of recursion.
    let mut groups = BTreeMap::new();
    // The nodes that have no group yet, the place of each among them, and where groups may start.
    let (mut open, mut places, mut starts) = (Vec::new(), BTreeMap::new(), Vec::new());
    let mut path: Vec<(usize, I)> = Vec::new();
    let mut roots = roots.into_iter();
    loop {
        let node = match path.last_mut() {
            Some((_, edges)) => edges.next(),
            None => roots.next(),
        };
        if let Some(node) = node {
            if let Some(&place) = places.get(&node) {
                while starts.pop_if(|start| *start > place).is_some() {}
            } else if !groups.contains_key(&node) {
                places.insert(node, open.len());
                starts.push(open.len());
                path.push((open.len(), next(node)));
                open.push(node);
            }
            continue;
        }
        let Some((place, _)) = path.pop() else { return groups };
        if starts.pop_if(|start| *start == place).is_some() {
            let group = groups.len();
            for member in open.drain(place..) {
                places.remove(&member);
                groups.insert(member, group);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() })]

        #[test]
        fn two_nodes_share_a_group_if_each_reaches_the_other(
            edges in prop::collection::vec((0..8, 0..8), 0..16),
        ) {
            let next = |node| edges.iter().filter(move |edge| edge.0 == node).map(|edge| edge.1);
            let groups = circles(0..8, next);
            let reaches = |from, to| reachable([from], |&node| next(node)).contains(&to);
            for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
                prop_assert_eq!(groups[&a] == groups[&b], reaches(a, b) && reaches(b, a));
            }
        }
    }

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
