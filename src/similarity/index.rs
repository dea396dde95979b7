//! Which works have each run of lexemes, and how much it says to share it. A run weighs
//! `ln((N + 1) / d)`, where `d` of the `N` works in its language have it.

use super::code::LexemeView;
use super::given::GivenCode;
use super::grams::{grams, hash_of};
use super::works::DistinctWork;
use rustc_hash::{FxHashMap, FxHashSet};

/// The lengths of the runs in each view.
const RUNS: [(LexemeView, [usize; 3]); 2] =
    [(LexemeView::Shape, [4, 8, 16]), (LexemeView::Spelling, [1, 2, 4])];
/// The runs by which a class is judged uniform.
const UNIFORMITY_RUN: (LexemeView, usize) = (LexemeView::Shape, 8);
/// An entry is a run's hash, with a work's position in place of these low bits.
const WORK_BITS: u32 = 24;

pub struct RunIndex {
    pub views: [ViewIndex; 2],
    /// The share of the submissions' runs that more than half of them have.
    pub uniformity: f64,
}

pub struct ViewIndex {
    /// Runs that the very same works have are one entry, with their weights added.
    sharings: Vec<RunSharing>,
    by_holders: FxHashMap<u64, u32>,
    /// For each work, the entries that it is in.
    held: Vec<Vec<u32>>,
    /// For each work, the weight of all its runs.
    pub totals: Vec<f64>,
}

struct RunSharing {
    weight: f32,
    /// In order.
    holders: Box<[u32]>,
}

impl RunIndex {
    /// The first `judging` works are those that say what is usual. A run that is common among them
    /// stays so, whatever an archive holds.
    pub fn build(
        works: &[DistinctWork],
        judging: usize,
        languages: usize,
        given: &GivenCode,
    ) -> Self {
        let mut uniformity = RunCounts::default();
        let views = RUNS.map(|(view, lengths)| {
            let mut index = ViewIndex::new(works.len());
            for length in lengths {
                let given = given.grams(view, length);
                for language in 0..languages {
                    let entries = entries(works, language, (view, length), &given);
                    let counts = add_runs(&mut index, &entries, works, judging, language);
                    if (view, length) == UNIFORMITY_RUN {
                        uniformity.common += counts.common;
                        uniformity.all += counts.all;
                    }
                }
            }
            index
        });
        Self { views, uniformity: uniformity.common as f64 / uniformity.all.max(1) as f64 }
    }
}

/// Each run counts once for every judging submission that has it.
#[derive(Default)]
struct RunCounts {
    /// Those that more than half of them have.
    common: usize,
    all: usize,
}

fn add_runs(
    index: &mut ViewIndex,
    entries: &[u64],
    works: &[DistinctWork],
    judging: usize,
    language: usize,
) -> RunCounts {
    let is_in_language = |work: &&DistinctWork| work.languages >> (language % 64) & 1 == 1;
    let (all_votes, _) = tally(works.iter().filter(is_in_language));
    let (votes, submissions) = tally(works[..judging].iter().filter(is_in_language));
    let tally_at = |positions: &[u32]| tally(positions.iter().map(|&it| &works[it as usize]));
    let mut counts = RunCounts::default();
    for_each_run(entries, |holders| {
        let (judges, others) =
            holders.split_at(holders.partition_point(|&it| (it as usize) < judging));
        let ((held, count), (archived, _)) = (tally_at(judges), tally_at(others));
        index.add(holders, rarity(held, votes).min(rarity(held + archived, all_votes)));
        counts.all += count;
        counts.common += if count * 2 > submissions { count } else { 0 };
    });
    counts
}

/// Their votes, and how many submissions they stand for.
fn tally<'a>(works: impl Iterator<Item = &'a DistinctWork>) -> (f64, usize) {
    works.fold((0.0, 0), |(votes, count), work| (votes + work.vote, count + work.members.len()))
}

fn rarity(held: f64, votes: f64) -> f64 {
    ((votes.max(1.0) + 1.0) / held.max(1.0)).ln()
}

/// Sorted, so that those of one run stand together.
fn entries(
    works: &[DistinctWork],
    language: usize,
    (view, length): (LexemeView, usize),
    given: &FxHashSet<u64>,
) -> Vec<u64> {
    let mut entries = Vec::new();
    for (position, work) in works.iter().enumerate() {
        for unit in work.profile.units.iter().filter(|unit| unit.language == language) {
            let own = grams(unit.view(view), length).filter(|gram| !given.contains(gram));
            entries.extend(own.map(|gram| gram << WORK_BITS | position as u64));
        }
    }
    entries.sort_unstable();
    entries.dedup();
    entries
}

fn for_each_run(entries: &[u64], mut take: impl FnMut(&[u32])) {
    let mut holders = Vec::new();
    for run in entries.chunk_by(|a, b| a >> WORK_BITS == b >> WORK_BITS) {
        holders.clear();
        holders.extend(run.iter().map(|entry| (entry % (1 << WORK_BITS)) as u32));
        take(&holders);
    }
}

impl ViewIndex {
    fn new(works: usize) -> Self {
        Self {
            sharings: Vec::new(),
            by_holders: FxHashMap::default(),
            held: vec![Vec::new(); works],
            totals: vec![0.0; works],
        }
    }

    fn add(&mut self, holders: &[u32], weight: f64) {
        for &work in holders {
            self.totals[work as usize] += weight;
        }
        let [earlier @ .., _] = holders else { return };
        if earlier.is_empty() {
            return;
        }
        let next = self.sharings.len() as u32;
        let position = *self.by_holders.entry(hash_of(holders)).or_insert(next);
        if position == next {
            self.sharings.push(RunSharing { weight: 0.0, holders: holders.into() });
            for &work in earlier {
                self.held[work as usize].push(position);
            }
        }
        self.sharings[position as usize].weight += weight as f32;
    }

    /// Sets `shared`, for each later work, to the weight of the runs that it has with this one.
    pub fn weigh_shared(&self, work: usize, shared: &mut Vec<f32>) {
        shared.clear();
        shared.resize(self.totals.len(), 0.0);
        for &position in &self.held[work] {
            let RunSharing { weight, holders } = &self.sharings[position as usize];
            for &other in &holders[holders.partition_point(|&other| other as usize <= work)..] {
                shared[other as usize] += weight;
            }
        }
    }
}
