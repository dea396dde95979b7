//! What is usual in this class, and so from which score a pair stands out.

use super::ranking::FULL_SCORE;

/// Fewer different works say nothing of what is usual.
pub const LEAST_WORKS: usize = 5;
/// For so small a class.
const FIXED_BAR: u16 = FULL_SCORE / 2;

pub struct ScoreSpread {
    /// Of the pairs of different works.
    pub median: Option<u16>,
    /// Only one pair in a hundred is above it.
    pub top_hundredth: Option<u16>,
    /// A pair with this score or more stands out.
    pub bar: u16,
}

impl ScoreSpread {
    /// `counts` has the number of pairs with each score.
    pub fn of(counts: &[f64], works: usize) -> Self {
        let (median, top_hundredth) = (quantile(counts, 0.5), quantile(counts, 0.99));
        let bar = median.filter(|_| works >= LEAST_WORKS).map_or(FIXED_BAR, |it| bar(counts, it));
        Self { median, top_hundredth, bar }
    }
}

/// The median and the median distance from it are not moved by the copies themselves. The more
/// pairs there are, the further one gets by chance.
fn bar(counts: &[f64], median: u16) -> u16 {
    let mut distances = vec![0.0; counts.len()];
    for (score, count) in counts.iter().enumerate() {
        distances[score.abs_diff(usize::from(median))] += count;
    }
    let deviation = f64::from(quantile(&distances, 0.5).unwrap_or(0));
    let digits = counts.iter().sum::<f64>().max(1.0).log10();
    // However narrow the spread, the bar lies some way from the median towards a full score.
    let least_margin = (0.18 + 0.03 * digits) * f64::from(FULL_SCORE - median);
    let margin = least_margin.max((2.0 + digits) * deviation);
    // In whole hundredths, as it is shown.
    median.saturating_add(margin as u16).min(FULL_SCORE).div_ceil(100) * 100
}

fn quantile(counts: &[f64], share: f64) -> Option<u16> {
    let wanted = counts.iter().sum::<f64>() * share;
    let mut seen = 0.0;
    let position = counts.iter().position(|count| {
        seen += count;
        seen > 0.0 && seen >= wanted
    });
    position.map(|score| score as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bar_of(scores: &[(usize, u32)], works: usize) -> u16 {
        let mut counts = vec![0.0; usize::from(FULL_SCORE)];
        scores.iter().for_each(|&(score, count)| counts[score] = count.into());
        ScoreSpread::of(&counts, works).bar
    }

    #[test]
    fn the_bar_follows_the_class_and_not_its_copies() {
        assert_eq!(bar_of(&[(1000, 100)], 15), 3200);
        assert_eq!(bar_of(&[(1000, 70), (9000, 30)], 15), 3200);
        assert_eq!(bar_of(&[(2000, 33), (3000, 34), (4000, 33)], 15), 7000);
        assert_eq!(bar_of(&[(9900, 100)], 15), FULL_SCORE);
        assert_eq!(bar_of(&[(9900, 3)], 3), FIXED_BAR);
    }
}
