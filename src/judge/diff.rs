//! A short diff around the first line that differs.

use super::output::lines;
use crate::text::SafeText;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

const CONTEXT: usize = 3;
/// Only this much is compared, which bounds the time without a clock.
const WINDOW: usize = 60;
const MOST_SHOWN: usize = 24;
const WIDEST: usize = 200;

pub fn diff(expected: &str, actual: &str) -> Vec<SafeText> {
    let (expected, actual) = (lines(expected), lines(actual));
    let first = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let skipped = first.saturating_sub(CONTEXT);
    let window = |lines: &[&'_ str]| {
        lines.iter().skip(skipped).take(WINDOW).map(|l| (*l).to_owned()).collect::<Vec<_>>()
    };
    let (old, new) = (window(&expected), window(&actual));
    let alike = match (expected.get(first), actual.get(first)) {
        (Some(a), Some(b)) => a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };

    let mut shown = Vec::from_iter((skipped > 0).then(|| format!("  [{skipped} lines alike]")));
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        shown.extend(operation.iter_changes(&old, &new).map(|change| match change.tag() {
            ChangeTag::Equal => format!("  {}", clipped(&change.value(), 0)),
            ChangeTag::Delete => format!("- {}", clipped(&change.value(), alike)),
            ChangeTag::Insert => format!("+ {}", clipped(&change.value(), alike)),
        }));
    }
    let needed =
        shown.iter().rposition(|line| !line.starts_with(' ')).map_or(0, |last| last + 1 + CONTEXT);
    if shown.len() > needed.min(MOST_SHOWN) {
        shown.truncate(needed.min(MOST_SHOWN));
        shown.extend((needed > 0).then(|| "  [...]".to_owned()));
    }
    shown.into_iter().map(SafeText::from).collect()
}

/// A long line is shown from just before the column where it starts to differ.
fn clipped(line: &str, column: usize) -> String {
    match line.char_indices().nth(column.saturating_sub(WIDEST / 4)) {
        Some((start, _)) if column > WIDEST - 20 => {
            format!("[...] {}", SafeText::line(&line[start..], WIDEST))
        }
        _ => SafeText::line(line, WIDEST).into(),
    }
}
