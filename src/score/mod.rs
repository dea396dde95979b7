//! Verdicts and manual marks in, points out. Nothing here does I/O.

use crate::points::Points;
use crate::results::{ProblemResult, Ruling, Status, SubmissionResult};
use num_rational::Ratio;
use num_traits::CheckedAdd;

/// A group's points, and the share of them that was earned.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub points: Points,
    pub earned: usize,
    pub out_of: usize,
}

impl Share {
    fn hundredths(self) -> Ratio<i128> {
        let earned = i128::from(self.points.hundredths()) * self.earned as i128;
        Ratio::new(earned, self.out_of.max(1) as i128)
    }

    fn is_whole(self) -> bool {
        self.points == Points::ZERO || (self.earned == self.out_of && self.earned > 0)
    }
}

/// Adds shares exactly and rounds once. Whatever lost anything never shows as full, or below zero.
pub fn points(shares: &[Share], deducted: Points) -> Points {
    let exact = shares.iter().map(|share| share.hundredths());
    let rounded = match exact.clone().try_fold(Ratio::default(), |sum, part| sum.checked_add(&part))
    {
        Some(sum) => sum.round().to_integer() as i64,
        // Dozens of groups with coprime sizes have no common denominator in 128 bits.
        None => exact.map(|part| *part.numer() as f64 / *part.denom() as f64).sum::<f64>().round()
            as i64,
    };
    let full: Points = shares.iter().map(|share| share.points).sum();
    let ceiling = full.hundredths() - i64::from(!shares.iter().all(|share| share.is_whole()));
    Points::from_hundredths((rounded.min(ceiling) - deducted.hundredths()).max(0))
}

/// Derives every final score, `pending` and the status from automatic scores, flags and rulings.
pub fn settle(result: &mut SubmissionResult) {
    for problem in &mut result.problems {
        let ruled = problem.ruling.as_ref().and_then(|ruling| ruling.points);
        problem.score = ruled.or(problem.automatic);
    }
    let scored = || result.problems.iter().filter(|problem| problem.score.is_some());
    let earned: Points = scored().filter_map(|problem| problem.score).sum();
    let penalty = result.late.as_ref().map_or(Points::ZERO, |late| late.penalty);
    result.score = scored().next().map(|_| (earned - penalty).max(Points::ZERO));
    result.pending = result.max - scored().map(determined).sum();

    let open = result.problems.iter().any(needs_a_person)
        || (!result.flags.is_empty() && !stands(&result.ruling));
    let marked_by_hand = result.score.is_some();
    result.status = match result.status {
        Status::Error if open => Status::Error,
        Status::Missing if !marked_by_hand => Status::Missing,
        _ if open => Status::Review,
        _ => Status::Graded,
    };
}

/// Whether a problem has no mark yet, an unanswered flag, or a ruling on other files.
pub fn needs_a_person(problem: &ProblemResult) -> bool {
    let doubted = !problem.flags.is_empty() || problem.ruling.is_some();
    problem.score.is_none() || (doubted && !stands(&problem.ruling))
}

/// Whether every automatic point that could be tested was earned.
pub fn lost_nothing(result: &SubmissionResult) -> bool {
    let is_full = |problem: &ProblemResult| problem.automatic == Some(determined(problem));
    result.problems.iter().all(|problem| problem.manual.is_some() || is_full(problem))
}

fn stands(ruling: &Option<Ruling>) -> bool {
    ruling.as_ref().is_some_and(|ruling| !ruling.stale)
}

fn determined(problem: &ProblemResult) -> Points {
    problem.max - problem.untested
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn share(hundredths: i64, earned: usize, out_of: usize) -> Share {
        Share { points: Points::from_hundredths(hundredths), earned, out_of }
    }

    fn shares() -> impl Strategy<Value = Vec<Share>> {
        let one = (1..2000i64, 1..5000usize)
            .prop_flat_map(|(points, of)| (0..=of).prop_map(move |n| share(points, n, of)));
        prop::collection::vec(one, 1..40)
    }

    #[test]
    fn five_points_over_any_number_of_passing_cases_is_five() {
        for cases in [3, 7, 49] {
            assert_eq!(points(&[share(500, cases, cases)], Points::ZERO).to_string(), "5");
        }
    }

    #[test]
    fn rounds_once_and_not_per_group() {
        let thirds = [share(100, 1, 3); 3];
        assert_eq!(points(&thirds, Points::ZERO).to_string(), "1");
    }

    #[test]
    fn one_failure_in_thousands_is_not_full_marks() {
        assert_eq!(points(&[share(100, 9999, 10000)], Points::ZERO).to_string(), "0.99");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn stays_in_bounds_and_is_full_only_without_loss(shares in shares(), off in 0..500i64) {
            let full: Points = shares.iter().map(|share| share.points).sum();
            let score = points(&shares, Points::from_hundredths(off));
            prop_assert!(Points::ZERO <= score && score <= full);
            prop_assert_eq!(score == full, off == 0 && shares.iter().all(|s| s.earned == s.out_of));
        }

        #[test]
        fn passing_one_more_case_never_lowers_a_score(mut shares in shares()) {
            let before = points(&shares, Points::ZERO);
            shares[0].earned = (shares[0].earned + 1).min(shares[0].out_of);
            prop_assert!(points(&shares, Points::ZERO) >= before);
        }
    }
}
