//! Joins the pairs that stand out into clusters, and chooses the pairs whose evidence is shown.

use super::comparison::ClassComparison;
use super::ranking::ScoredPair;
use std::collections::{BTreeMap, HashSet};

pub const MOST_SHOWN: usize = 100;
/// Where fewer stand out, the next closest show what an ordinary pair looks like.
const LEAST_SHOWN: usize = 3;

/// Submissions that are linked, directly or through others, by pairs that stand out.
pub struct CopyCluster {
    /// In order.
    pub members: Vec<usize>,
    /// The fewest and highest pairs that link them all, the highest first.
    pub links: Vec<ScoredPair>,
}

/// The highest first. `leading` is in order.
pub fn find(comparison: &ClassComparison, leading: &[ScoredPair]) -> Vec<CopyCluster> {
    let mut clusters: Vec<CopyCluster> = Vec::new();
    let mut cluster_of = BTreeMap::new();
    for pair in leading.iter().filter(|pair| comparison.stands_out(pair)) {
        let mut ends = pair.ends().map(|end| {
            *cluster_of.entry(end).or_insert_with(|| {
                clusters.push(CopyCluster { members: vec![end], links: Vec::new() });
                clusters.len() - 1
            })
        });
        ends.sort_by_key(|&cluster| clusters[cluster].members.len());
        if let Ok([smaller, larger]) = clusters.get_disjoint_mut(ends) {
            cluster_of.extend(smaller.members.iter().map(|&member| (member, ends[1])));
            larger.members.append(&mut smaller.members);
            larger.links.append(&mut smaller.links);
            larger.links.push(*pair);
        }
    }
    clusters.retain(|cluster| !cluster.links.is_empty());
    for cluster in &mut clusters {
        cluster.members.sort_unstable();
        cluster.links.sort_unstable_by_key(ScoredPair::order);
    }
    clusters.sort_by_key(|cluster| cluster.links[0].order());
    clusters
}

/// Each cluster's first link, then each one's second, and so on, so that a large cluster cannot
/// crowd out the others. With `student`, only the pairs that they are in.
pub fn pairs_to_show(
    comparison: &ClassComparison,
    leading: &[ScoredPair],
    clusters: &[CopyCluster],
    student: Option<usize>,
) -> Vec<ScoredPair> {
    let mut links: Vec<_> = clusters.iter().flat_map(|it| it.links.iter().enumerate()).collect();
    links.sort_by_key(|(turn, _)| *turn);
    let standing = leading.iter().filter(|pair| comparison.stands_out(pair));
    let mut seen = HashSet::new();
    let mut is_wanted = |pair: &&ScoredPair| {
        student.is_none_or(|student| pair.ends().contains(&student)) && seen.insert(pair.ends())
    };
    let in_turn = links.into_iter().map(|(_, pair)| pair).chain(standing);
    let mut shown: Vec<_> = in_turn.filter(&mut is_wanted).take(MOST_SHOWN).copied().collect();
    shown.sort_unstable_by_key(ScoredPair::order);

    let mut others: Vec<_> = leading.iter().filter(|pair| !comparison.stands_out(pair)).collect();
    others.sort_by_key(|pair| comparison.is_too_short(pair));
    // A page about one student should not bring in others for no reason.
    let least = if student.is_some() { 1 } else { LEAST_SHOWN };
    let missing = least.saturating_sub(shown.len());
    shown.extend(others.into_iter().filter(is_wanted).take(missing));
    shown
}
