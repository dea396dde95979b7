//! Cuts out the comments and definitions that a manual problem's patterns point to.

use super::shown_file::ShownFile;
use crate::results::{Excerpt, Location};
use crate::rubric::ManualMarking;
use crate::syntax::{ParseBudget, PassageKind};
use crate::text::SafeText;

const MOST_EXCERPTS: usize = 20;
const LONGEST_EXCERPT: usize = 2_000;

/// In the file's order.
pub fn matching(
    manual: &ManualMarking,
    file: &ShownFile,
    budget: &mut ParseBudget,
) -> Vec<Excerpt> {
    let mut excerpts = Vec::new();
    for passage in file.passages(budget) {
        let patterns = match passage.kind {
            PassageKind::Comment => &manual.comments,
            PassageKind::Code | PassageKind::Preamble => &manual.definitions,
        };
        if excerpts.len() < MOST_EXCERPTS
            && patterns.iter().any(|pattern| pattern.is_match(&passage.text))
        {
            excerpts.push(Excerpt {
                at: Location::new(&file.listing.path, passage.line),
                text: SafeText::block(&passage.text, LONGEST_EXCERPT),
                result: None,
            });
        }
    }
    excerpts
}
