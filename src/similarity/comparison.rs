//! From the submissions' profiles to their pairs and clusters.

use super::given::GivenCode;
use super::index::RunIndex;
use super::profile::CodeProfile;
use super::ranking::{self, FULL_SCORE, Ranking, ScoredPair};
use super::spread::{LEAST_WORKS, ScoreSpread};
use super::works::{self, DistinctWork};
use crate::error::Result;
use std::num::NonZeroUsize;

/// Without `--all-pairs`.
pub const MOST_LISTED: usize = 10_000;
/// A class is uniform when this share of its code is common to most of it.
const UNIFORM_SHARE: f64 = 0.7;

pub struct ComparisonSettings {
    /// How many submissions are the class's. They come first, and the archive's follow.
    pub class_size: usize,
    pub languages: usize,
    pub all_pairs: bool,
    pub jobs: NonZeroUsize,
}

/// Every position that it takes or gives is a submission's.
pub struct ClassComparison {
    pub spread: ScoreSpread,
    /// The share of the code that most submissions have.
    pub uniformity: f64,
    pub class_size: usize,
    all_pairs: bool,
    works: Vec<DistinctWork>,
    /// `None` for a submission with nothing of its own.
    work_of: Vec<Option<usize>>,
    ranking: Ranking,
}

impl ClassComparison {
    pub fn new(
        profiles: Vec<CodeProfile>,
        given: &GivenCode,
        settings: &ComparisonSettings,
    ) -> Result<Self> {
        let &ComparisonSettings { class_size, languages, all_pairs, jobs } = settings;
        let mut work_of = vec![None; profiles.len()];
        let mut works = works::join_identical(profiles);
        let rows = works.partition_point(|work| work.members[0] < class_size);
        let judging = if rows < LEAST_WORKS { works.len() } else { rows };
        let index = RunIndex::build(&works, judging, languages, given);
        for (position, work) in works.iter_mut().enumerate() {
            work.members.iter().for_each(|&member| work_of[member] = Some(position));
            // Only the index is needed from here on.
            work.profile = CodeProfile::default();
        }
        let most_kept = if all_pairs { usize::MAX } else { MOST_LISTED };
        // A ring of copies must not pass for what is usual, unless it is most of the class.
        let say =
            |work: &DistinctWork| if index.uniformity < UNIFORM_SHARE { work.vote } else { 1.0 };
        let says: Vec<_> = works[..judging].iter().map(say).collect();
        let ranking = ranking::rank(&works, rows, &says, &index, most_kept, jobs)?;
        let spread = ScoreSpread::of(&ranking.counts, works.len());
        let uniformity = index.uniformity;
        Ok(Self { spread, uniformity, class_size, all_pairs, works, work_of, ranking })
    }

    fn work(&self, submission: usize) -> Option<&DistinctWork> {
        self.work_of[submission].map(|work| &self.works[work])
    }

    /// Its own lexemes.
    pub fn size(&self, submission: usize) -> usize {
        self.work(submission).map_or(0, |work| work.size)
    }

    pub fn is_short(&self, submission: usize) -> bool {
        self.work(submission).is_some_and(DistinctWork::is_short)
    }

    pub fn is_too_short(&self, pair: &ScoredPair) -> bool {
        pair.ends().into_iter().any(|end| self.is_short(end))
    }

    pub fn stands_out(&self, pair: &ScoredPair) -> bool {
        pair.score >= self.spread.bar && !self.is_too_short(pair)
    }

    /// How many had any code of their own, the archive's included.
    pub fn compared(&self) -> usize {
        self.work_of.iter().flatten().count()
    }

    pub fn is_too_small(&self) -> bool {
        self.works.len() < LEAST_WORKS
    }

    pub fn is_uniform(&self) -> bool {
        self.compared() >= LEAST_WORKS && self.uniformity >= UNIFORM_SHARE
    }

    /// Its highest score with any other.
    pub fn closest_score(&self, submission: usize) -> Option<u16> {
        let work = self.work_of[submission]?;
        if self.works[work].members.len() > 1 {
            return Some(FULL_SCORE);
        }
        self.ranking.closest[work].map(|pair| pair.score)
    }

    /// The highest first. Without `--all-pairs`, no more than [`MOST_LISTED`] and none that scores 0.
    pub fn listed_pairs(&self) -> Vec<ScoredPair> {
        let identical = (0..self.works.len()).map(|work| ScoredPair::new(FULL_SCORE, work, work));
        let of_works = identical.chain(self.ranking.highest.iter().copied());
        let of_works = of_works.filter(|pair| self.all_pairs || pair.score > 0);
        let all = of_works.flat_map(|pair| {
            let [one, other] = pair.ends().map(|work| &self.works[work].members);
            let in_pair = one.iter().enumerate().flat_map(move |(position, &a)| {
                let others = if pair.a == pair.b { &other[position + 1..] } else { other };
                others.iter().map(move |&b| ScoredPair::new(pair.score, a, b))
            });
            in_pair.filter(|pair| (pair.a as usize) < self.class_size)
        });
        let mut pairs: Vec<_> =
            all.take(if self.all_pairs { usize::MAX } else { MOST_LISTED }).collect();
        pairs.sort_unstable_by_key(ScoredPair::order);
        pairs
    }

    /// The highest pairs and each submission's closest, in order. Of identical submissions, the
    /// first is paired with each of the rest, and stands for them in other pairs. `student` is first
    /// of theirs.
    pub fn leading_pairs(&self, student: Option<usize>) -> Vec<ScoredPair> {
        let first = |work: &DistinctWork| {
            student.filter(|it| work.members.binary_search(it).is_ok()).unwrap_or(work.members[0])
        };
        let mut pairs = Vec::new();
        for work in self.works.iter().filter(|work| work.members[0] < self.class_size) {
            let others = work.members.iter().filter(|&&other| other != first(work));
            pairs.extend(others.map(|&other| ScoredPair::new(FULL_SCORE, first(work), other)));
        }
        let highest = self.ranking.highest.iter().take(MOST_LISTED);
        for pair in highest.chain(self.ranking.closest.iter().flatten()).filter(|it| it.score > 0) {
            let [a, b] = pair.ends().map(|work| first(&self.works[work]));
            pairs.push(ScoredPair::new(pair.score, a, b));
        }
        pairs.sort_unstable_by_key(ScoredPair::order);
        pairs.dedup();
        pairs
    }
}
