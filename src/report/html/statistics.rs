//! The figures at the top of the class page: the median, the histogram and the pass rates.

use crate::points::Points;
use crate::report::summary::mean;
use crate::results::{GroupResult, ProblemResult, SubmissionResult};
use serde::Serialize;

const BANDS: i64 = 10;

#[derive(Serialize)]
pub struct ScoreBand {
    from: Points,
    /// `None` for the band of full marks.
    below: Option<Points>,
    count: usize,
}

/// How the class did on one group.
#[derive(Serialize)]
pub struct PassRate<'a> {
    problem: &'a str,
    group: &'a str,
    hidden: bool,
    passed_all: usize,
    students: usize,
    /// `None` for a group that is worth nothing.
    points_percent: Option<i64>,
}

pub fn median(sorted: &[Points]) -> Option<Points> {
    if sorted.is_empty() {
        return None;
    }
    // One score when the count is odd, and two when it is even.
    mean(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2])
}

/// Tenths of the total, and one more band for full marks.
pub fn bands(scores: &[Points], max: Points) -> Vec<ScoreBand> {
    let mut bands = Vec::new();
    for tenths in 0..BANDS {
        let from = Points::from_hundredths(max.hundredths() * tenths / BANDS);
        let below = Points::from_hundredths(max.hundredths() * (tenths + 1) / BANDS);
        let count = scores.iter().filter(|score| (from..below).contains(score)).count();
        bands.push(ScoreBand { from, below: Some(below), count });
    }
    let count = scores.iter().filter(|score| **score >= max).count();
    bands.push(ScoreBand { from: max, below: None, count });
    bands
}

pub fn pass_rates<'a>(
    all: &'a [SubmissionResult],
    problems: &[ProblemResult],
) -> Vec<PassRate<'a>> {
    let mut rates = Vec::new();
    for problem in problems {
        let attempts = all.iter().flat_map(|result| &result.problems);
        let attempts: Vec<_> = attempts.filter(|attempt| attempt.id == problem.id).collect();
        // Missing work has the problem but none of its groups.
        let Some(fullest) = attempts.iter().max_by_key(|attempt| attempt.groups.len()) else {
            continue;
        };
        for group in &fullest.groups {
            rates.push(pass_rate(fullest, group, &attempts));
        }
    }
    rates
}

fn pass_rate<'a>(
    problem: &'a ProblemResult,
    group: &'a GroupResult,
    attempts: &[&ProblemResult],
) -> PassRate<'a> {
    let (mut students, mut passed_all) = (0, 0);
    let (mut worth, mut earned) = (0, 0);
    for tried in attempts.iter().flat_map(|attempt| &attempt.groups) {
        let Some(score) = tried.score.filter(|_| tried.id == group.id) else { continue };
        students += 1;
        // A group that `needs` another can pass every case and earn nothing.
        if tried.cases > 0 && tried.passed == tried.cases && score == tried.max {
            passed_all += 1;
        }
        worth += tried.max.hundredths();
        earned += score.hundredths();
    }
    PassRate {
        problem: &problem.title,
        group: &group.title,
        hidden: group.hidden,
        passed_all,
        students,
        points_percent: (100 * earned).checked_div(worth),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(hundredths: &[i64]) -> Vec<Points> {
        hundredths.iter().copied().map(Points::from_hundredths).collect()
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        let median = |scores: &[i64]| median(&points(scores)).map(Points::hundredths);
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[100, 200, 2000]), Some(200));
        assert_eq!(median(&[0, 100, 200, 2000]), Some(150));
    }

    #[test]
    fn each_score_is_in_one_band_and_full_marks_stand_apart() {
        let bands = bands(&points(&[0, 199, 200, 1999, 2000]), Points::from_hundredths(2000));
        let counts: Vec<usize> = bands.iter().map(|band| band.count).collect();
        assert_eq!(counts, [2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
    }
}
