//! Scores every pair of works, and keeps only the highest and the spread of the rest.

use super::index::RunIndex;
use super::works::DistinctWork;
use crate::error::Result;
use crate::parallel;
use std::cmp::Reverse;
use std::num::NonZeroUsize;

/// A score is a whole number of ten-thousandths. Only identical work has this one.
pub const FULL_SCORE: u16 = 10_000;
/// The rows are dealt into so many hands, whatever the number of threads.
const HANDS: usize = 32;

/// Two positions, the earlier first: of works in a [`Ranking`], and of submissions after that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScoredPair {
    pub score: u16,
    pub a: u32,
    pub b: u32,
}

impl ScoredPair {
    pub fn new(score: u16, one: usize, other: usize) -> Self {
        Self { score, a: one.min(other) as u32, b: one.max(other) as u32 }
    }

    /// The highest first, and no two alike.
    pub fn order(&self) -> (Reverse<u16>, u32, u32) {
        (Reverse(self.score), self.a, self.b)
    }

    pub fn ends(&self) -> [usize; 2] {
        [self.a as usize, self.b as usize]
    }
}

pub struct Ranking {
    /// In order.
    pub highest: Vec<ScoredPair>,
    /// For each work, its highest pair.
    pub closest: Vec<Option<ScoredPair>>,
    /// For each score, how many pairs have it, each counted by the say of its two works.
    pub counts: Vec<f64>,
    most_kept: usize,
    /// A lower score cannot be among the highest.
    least_kept: u16,
}

/// The first `rows` works are each compared with all later ones that share a language with it.
/// `says` has the say of each that has any in what is usual.
pub fn rank(
    works: &[DistinctWork],
    rows: usize,
    says: &[f64],
    index: &RunIndex,
    most_kept: usize,
    jobs: NonZeroUsize,
) -> Result<Ranking> {
    let scales = index.views.each_ref().map(|view| {
        let scale = |&total: &f64| if total > 0.0 { total.sqrt().recip() as f32 } else { 0.0 };
        view.totals.iter().map(scale).collect::<Vec<_>>()
    });
    let languages: Vec<_> = works.iter().map(|work| work.languages).collect();
    let hands: Vec<_> = (0..HANDS).collect();
    let parts = parallel::map(&hands, jobs, |shared: &mut [Vec<f32>; 2], &hand| {
        let mut part = Ranking::new(works.len(), most_kept);
        for a in (hand..rows).step_by(HANDS) {
            for (view, shared) in index.views.iter().zip(shared.iter_mut()) {
                view.weigh_shared(a, shared);
            }
            for b in (a + 1..works.len()).filter(|&b| languages[a] & languages[b] != 0) {
                let in_view = |view: usize| shared[view][b] * scales[view][a] * scales[view][b];
                let score = (in_view(0) + in_view(1)) / 2.0 * f32::from(FULL_SCORE);
                let score = (score as u16).min(FULL_SCORE - 1);
                part.counts[usize::from(score)] += says.get(b).map_or(0.0, |say| say * says[a]);
                part.add(ScoredPair::new(score, a, b));
            }
        }
        part.prune();
        Ok(part)
    })?;
    let mut whole = Ranking::new(works.len(), most_kept);
    for part in parts {
        whole.highest.extend(part.highest);
        part.closest.into_iter().flatten().for_each(|pair| whole.note_closest(pair));
        whole.counts.iter_mut().zip(part.counts).for_each(|(sum, count)| *sum += count);
    }
    whole.prune();
    whole.highest.sort_unstable_by_key(ScoredPair::order);
    Ok(whole)
}

impl Ranking {
    fn new(works: usize, most_kept: usize) -> Self {
        Self {
            highest: Vec::new(),
            closest: vec![None; works],
            counts: vec![0.0; usize::from(FULL_SCORE)],
            most_kept,
            least_kept: 0,
        }
    }

    fn add(&mut self, pair: ScoredPair) {
        self.note_closest(pair);
        if pair.score >= self.least_kept {
            self.highest.push(pair);
            if self.highest.len() / 2 > self.most_kept {
                self.prune();
            }
        }
    }

    fn note_closest(&mut self, pair: ScoredPair) {
        for work in pair.ends() {
            if self.closest[work].is_none_or(|known| pair.order() < known.order()) {
                self.closest[work] = Some(pair);
            }
        }
    }

    fn prune(&mut self) {
        if self.highest.len() > self.most_kept {
            let (_, first_out, _) =
                self.highest.select_nth_unstable_by_key(self.most_kept, ScoredPair::order);
            self.least_kept = first_out.score;
            self.highest.truncate(self.most_kept);
        }
    }
}

/// Rounded down, so that only identical work shows as 1.00.
pub fn shown_score(score: u16) -> String {
    format!("{}.{:02}", score / FULL_SCORE, score % FULL_SCORE / 100)
}
