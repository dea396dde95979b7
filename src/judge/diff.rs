//! A short diff around the first line that differs.

use super::output::lines;
use crate::text::SafeText;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

const CONTEXT: usize = 3;
/// Only this much is compared, which bounds the time without a clock.
const WINDOW: usize = 60;
const MOST_SHOWN: usize = 24;
const WIDEST: usize = 200;

/// Lines that open with "- " (expected), "+ " (printed) or two spaces.
pub fn diff(expected: &str, actual: &str) -> Vec<SafeText> {
    let (expected, actual) = (lines(expected), lines(actual));
    let first_different = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let column = match (expected.get(first_different), actual.get(first_different)) {
        (Some(a), Some(b)) => a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let skipped = first_different.saturating_sub(CONTEXT);
    let (old, new) = (window(&expected, skipped), window(&actual, skipped));

    let mut shown: Vec<SafeText> = Vec::new();
    if skipped > 0 {
        shown.push(format!("  [{skipped} lines alike]").into());
    }
    // How many of the lines it takes to show the last change with its context.
    let mut needed = 0;
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        for change in operation.iter_changes(old, new) {
            let line = match change.tag() {
                ChangeTag::Equal => format!("  {}", clipped(change.value(), 0)),
                ChangeTag::Delete => format!("- {}", clipped(change.value(), column)),
                ChangeTag::Insert => format!("+ {}", clipped(change.value(), column)),
            };
            shown.push(line.into());
            if change.tag() != ChangeTag::Equal {
                needed = shown.len() + CONTEXT;
            }
        }
    }
    // The texts differ only in what `lines` ignores, which an exact comparison can still fail.
    if needed == 0 {
        return Vec::new();
    }
    if shown.len() > needed.min(MOST_SHOWN) {
        shown.truncate(needed.min(MOST_SHOWN));
        shown.push("  [...]".into());
    }
    shown
}

fn window<'a>(lines: &'a [&'a str], skipped: usize) -> &'a [&'a str] {
    &lines[skipped..lines.len().min(skipped + WINDOW)]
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
