//! Adds up the points of groups as exact fractions, so that three thirds make a whole.

use crate::points::Points;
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
    let mut earned = match exact_sum(shares) {
        Some(sum) => sum.round().to_integer() as i64,
        // Dozens of groups with coprime sizes have no common denominator in 128 bits.
        None => approximate_sum(shares).round() as i64,
    };
    // 9,999 of 10,000 cases would round up to full marks.
    if !shares.iter().all(|share| share.is_whole()) {
        let full: Points = shares.iter().map(|share| share.points).sum();
        earned = earned.min(full.hundredths() - 1);
    }
    Points::from_hundredths((earned - deducted.hundredths()).max(0))
}

fn exact_sum(shares: &[Share]) -> Option<Ratio<i128>> {
    let mut sum = Ratio::default();
    for share in shares {
        sum = sum.checked_add(&share.hundredths())?;
    }
    Some(sum)
}

fn approximate_sum(shares: &[Share]) -> f64 {
    let mut sum = 0.0;
    for share in shares {
        let part = share.hundredths();
        sum += *part.numer() as f64 / *part.denom() as f64;
    }
    sum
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
