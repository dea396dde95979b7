//! Finds the id that is one slip from another, without comparing each id with all the rest.

use std::collections::HashMap;

/// In characters. Nobody types a longer id.
const LONGEST_ID: usize = 256;

pub struct SlipIndex<'a> {
    ids: Vec<&'a str>,
    /// The first id that has each spelling. `None` stands for any one character.
    first_by_spelling: HashMap<Vec<Option<char>>, usize>,
}

impl<'a> SlipIndex<'a> {
    pub fn of(ids: Vec<&'a str>) -> Self {
        let mut first_by_spelling = HashMap::new();
        for (index, id) in ids.iter().enumerate() {
            let Some(id) = characters(id) else { continue };
            for spelling in blanked(&id).chain([id.clone()]) {
                first_by_spelling.entry(spelling).or_insert(index);
            }
        }
        Self { ids, first_by_spelling }
    }

    /// The first id that differs by at most one character changed, added, dropped or swapped.
    pub fn near(&self, id: &str) -> Option<&'a str> {
        let id = characters(id).filter(|_| !self.ids.is_empty())?;
        let added = (0..=id.len()).map(|at| [&id[..at], &[None], &id[at..]].concat());
        let dropped = (0..id.len()).map(|at| [&id[..at], &id[at + 1..]].concat());
        let swapped =
            (1..id.len()).map(|at| [&id[..at - 1], &[id[at], id[at - 1]], &id[at + 1..]].concat());
        let spellings = blanked(&id).chain(added).chain(dropped).chain(swapped).chain([id.clone()]);
        let first = spellings.filter_map(|spelling| self.first_by_spelling.get(&spelling)).min()?;
        Some(self.ids[*first])
    }
}

fn characters(id: &str) -> Option<Vec<Option<char>>> {
    Some(id.chars().map(Some).collect::<Vec<_>>()).filter(|id| id.len() <= LONGEST_ID)
}

fn blanked(id: &[Option<char>]) -> impl Iterator<Item = Vec<Option<char>>> {
    (0..id.len()).map(|at| [&id[..at], &[None], &id[at + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() })]

        #[test]
        fn it_finds_what_comparing_with_each_would(
            ids in prop::collection::vec("[abé]{0,4}", 0..6),
            id in "[abé]{0,4}",
        ) {
            let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
            let near = ids.iter().find(|other| strsim::damerau_levenshtein(other, &id) <= 1);
            prop_assert_eq!(SlipIndex::of(ids.clone()).near(&id), near.copied());
        }
    }
}
