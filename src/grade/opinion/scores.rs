//! The score that goes with each choice of what to forgive.

use super::copies::GradedCopy;
use super::forgiving;
use crate::grade::problem::GradedProblem;
use crate::points::Points;
use crate::results::FlagKind;
use crate::rubric::{Settlement, Settlements};
use std::collections::BTreeMap;

pub struct Opinions<'a> {
    pub original: &'a GradedProblem<'a>,
    pub copies: &'a [GradedCopy<'a>],
    /// The kinds that were raised, and that the rubric forgives at a cost.
    pub priced: Vec<FlagKind>,
    pub settle: &'a Settlements,
}

/// A score, and the priced kinds that were forgiven to reach it.
pub struct BestScore {
    pub points: Option<Points>,
    pub forgiven: Vec<FlagKind>,
}

impl Opinions<'_> {
    /// With `free` forgiven at no cost. A priced kind is forgiven only where that gains more than
    /// it costs, so the score is never below the automatic one.
    pub fn best(&self, free: &[FlagKind]) -> BestScore {
        let mut best = BestScore { points: self.original.result.automatic, forgiven: Vec::new() };
        for choice in 0..1_usize << self.priced.len() {
            let chosen = self.priced.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            let forgiven: Vec<FlagKind> = chosen.map(|(_, kind)| *kind).collect();
            let points =
                self.score(&[free, &forgiven].concat()).map(|all| all - self.cost(&forgiven));
            if best.points.is_some() && points > best.points {
                best = BestScore { points, forgiven };
            }
        }
        best
    }

    /// How many of the copies have only mends of these kinds behind them.
    pub fn copies_reached(&self, kinds: &[FlagKind]) -> usize {
        self.copies.iter().take_while(|copy| kinds.contains(&copy.mended.kind)).count()
    }

    fn score(&self, kinds: &[FlagKind]) -> Option<Points> {
        forgiving::score(self.version(kinds), kinds)
    }

    /// The code that is marked where these kinds are forgiven.
    pub fn version(&self, kinds: &[FlagKind]) -> &GradedProblem<'_> {
        let last_copy = self.copies[..self.copies_reached(kinds)].last();
        last_copy.map_or(self.original, |copy| &copy.graded)
    }

    /// A key of `settle` is charged once, however many kinds it answers.
    fn cost(&self, kinds: &[FlagKind]) -> Points {
        let mut costs = BTreeMap::new();
        for &kind in kinds {
            if let Some(Settlement::Forgive { cost }) = self.settle.of(kind) {
                costs.insert(self.settle.key_for(kind), cost);
            }
        }
        costs.into_values().sum()
    }
}
