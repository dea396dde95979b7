//! What a marker is shown: the likely comments and definitions, and whether authors are named.

mod names;
mod passages;

use crate::language::{Language, Listing};
use crate::results::FlagKind;
use crate::results::{Excerpt, Flag, Location};
use crate::rubric::Manual;
use crate::text;
use crate::text::SafeText;
use passages::{Kind, Passage};

const MOST_EXCERPTS: usize = 20;
const LONGEST_EXCERPT: usize = 2_000;

/// The comments and definitions that match the problem's patterns, in the file's order.
pub fn excerpts(manual: &Manual, language: &dyn Language, listing: &Listing) -> Vec<Excerpt> {
    let wanted = |passage: &Passage| {
        let patterns = match passage.kind {
            Kind::Comment => &manual.comments,
            Kind::Code | Kind::Preamble => &manual.definitions,
        };
        patterns.iter().any(|pattern| pattern.is_match(&passage.text))
    };
    passages::split(language, &listing.text)
        .into_iter()
        .filter(wanted)
        .take(MOST_EXCERPTS)
        .map(|passage| Excerpt {
            at: Location { file: listing.path.clone().into(), line: passage.line },
            text: SafeText::block(&passage.text, LONGEST_EXCERPT),
            result: None,
        })
        .collect()
}

/// A flag unless some file's opening comments name `wanted` people.
pub fn missing_names(wanted: usize, language: &dyn Language, listings: &[Listing]) -> Option<Flag> {
    let named = listings.iter().map(|listing| (names_in(language, listing), listing));
    let (found, listing) = named.min_by_key(|(found, _)| std::cmp::Reverse(found.len()))?;
    if found.len() >= wanted {
        return None;
    }
    let seen = match found.as_slice() {
        [] => "none was found".to_owned(),
        _ => format!("it names only {}", SafeText::line(&found.join(", "), 200)),
    };
    let reason =
        format!("The opening comment should name {}; {seen}.", text::count(wanted, "author"));
    let at = vec![Location { file: listing.path.clone().into(), line: 1 }];
    Some(Flag { at, ..Flag::new(FlagKind::Names, reason) })
}

fn names_in(language: &dyn Language, listing: &Listing) -> Vec<String> {
    let opening: Vec<_> = passages::split(language, &listing.text)
        .into_iter()
        .take_while(|passage| passage.kind != Kind::Code)
        .filter(|passage| passage.kind == Kind::Comment)
        .map(|passage| passage.text)
        .collect();
    names::find(&opening.join("\n"))
}
