//! A short diff around the first line that differs.

use super::output::{self, lines};
use super::unseen::{needs_quotes, quoted};
use crate::rubric::Comparison;
use crate::text::SafeText;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

const CONTEXT: usize = 3;
/// Only this much is compared, which bounds the time without a clock.
const WINDOW: usize = 60;
const MOST_SHOWN: usize = 24;
const WIDEST: usize = 200;

/// Lines that open with "- " (expected), "+ " (printed) or two spaces.
pub fn diff(comparison: &Comparison, expected: &str, actual: &str) -> Vec<SafeText> {
    let (mut wanted, printed) = (lines(expected), lines(actual));
    if wanted == printed {
        // They differ only in what `lines` ignores, which an exact comparison can still fail.
        let whole_lines = |text| str::split_inclusive(text, '\n').collect::<Vec<_>>();
        return diff_of_lines(&whole_lines(expected), &whole_lines(actual));
    }
    if wanted.is_empty() && expected.contains('\n') {
        wanted.push("");
    }
    // A line that is close enough must not draw the eye from the one that is wrong.
    if comparison.has_literal_answers() {
        for (line, given) in wanted.iter_mut().zip(&printed) {
            if output::matches(comparison, line, given) {
                *line = given;
            }
        }
    }
    diff_of_lines(&wanted, &printed)
}

fn diff_of_lines(expected: &[&str], actual: &[&str]) -> Vec<SafeText> {
    let first_different = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let column = match (expected.get(first_different), actual.get(first_different)) {
        (Some(a), Some(b)) => a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    let skipped = first_different.saturating_sub(CONTEXT);
    let (old, new) = (window(expected, skipped), window(actual, skipped));
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let changes: Vec<_> = operations.iter().flat_map(|own| own.iter_changes(old, new)).collect();
    let Some(last) = changes.iter().rposition(|change| change.tag() != ChangeTag::Equal) else {
        return Vec::new();
    };
    let most = MOST_SHOWN - usize::from(skipped > 0);
    let wanted = &changes[..changes.len().min(last + 1 + CONTEXT).min(most)];
    // All or none, so that the columns line up.
    let has_quotes =
        wanted.iter().any(|own| own.tag() != ChangeTag::Equal && needs_quotes(own.value()));

    let mut shown: Vec<SafeText> = Vec::new();
    if skipped > 0 {
        shown.push(format!("  [{skipped} lines alike]").into());
    }
    for change in wanted {
        let line = match change.tag() {
            ChangeTag::Equal => format!("  {}", clipped(change.value(), 0, has_quotes)),
            ChangeTag::Delete => format!("- {}", clipped(change.value(), column, has_quotes)),
            ChangeTag::Insert => format!("+ {}", clipped(change.value(), column, has_quotes)),
        };
        shown.push(line.into());
    }
    if wanted.len() < changes.len() {
        shown.push("  [...]".into());
    }
    shown
}

fn window<'a>(lines: &'a [&'a str], skipped: usize) -> &'a [&'a str] {
    &lines[skipped..lines.len().min(skipped + WINDOW)]
}

/// A long line is shown from just before the column where it starts to differ.
fn clipped(line: &str, column: usize, has_quotes: bool) -> String {
    let shown =
        |text| if has_quotes { quoted(text, WIDEST) } else { SafeText::line(text, WIDEST).into() };
    match line.char_indices().nth(column.saturating_sub(WIDEST / 4)) {
        Some((start, _)) if column > WIDEST - 20 => format!("[...] {}", shown(&line[start..])),
        None if line.is_empty() && has_quotes => "\"\" (an empty line)".to_owned(),
        _ => shown(line),
    }
}
