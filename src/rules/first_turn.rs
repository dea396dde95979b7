//! Finds code that only takes the first turn of a recursion, and leaves the rest to a helper.
//!
//! It does what the helper does around its own recursive call: it loops, as over a game's moves, or
//! it applies the same formula.

use super::call_map::{CallMap, CallSite, holds};
use crate::syntax::{LandmarkKind, ScopeId};
use std::collections::BTreeSet;
use std::ops::Range;

pub struct RecursiveTurns {
    /// The functions that recurse in a loop, and those that lead to them.
    searches: BTreeSet<ScopeId>,
    /// Each function, with the shape of the formula around a recursive call of it.
    formulas: BTreeSet<(ScopeId, String)>,
}

impl RecursiveTurns {
    pub fn of(map: &CallMap, recursive: &BTreeSet<ScopeId>) -> Self {
        let (mut searches, mut formulas) = (Vec::new(), BTreeSet::new());
        for (id, site) in map.ways_back().filter(|(id, _)| recursive.contains(id)) {
            searches.extend(map.repeated_by(id, site).map(|_| id));
            formulas.extend(formula_around(map, id, site).map(|(_, shape)| (site.to, shape)));
        }
        Self { searches: map.with_callers(searches.into_iter(), |_| true), formulas }
    }

    pub fn is_search(&self, id: ScopeId) -> bool {
        self.searches.contains(&id)
    }

    /// The loop or formula around a call, if it is like the helper's own.
    pub fn first_turn(
        &self,
        map: &CallMap,
        from: ScopeId,
        site: &CallSite,
    ) -> Option<Range<usize>> {
        let repeating = self.is_search(site.to).then(|| map.repeated_by(from, site)).flatten();
        repeating.or_else(|| {
            let (span, shape) = formula_around(map, from, site)?;
            self.formulas.contains(&(site.to, shape)).then_some(span)
        })
    }
}

/// The whole formula, and its shape: its text without the names.
fn formula_around(map: &CallMap, from: ScopeId, site: &CallSite) -> Option<(Range<usize>, String)> {
    let mut formulas =
        map.landmarks_in(from).iter().filter(|own| own.kind == LandmarkKind::Arithmetic);
    let span = formulas.find(|own| holds(&own.span, &site.span))?.span.clone();
    let marks = map.text(from, span.clone()).chars();
    Some((span, marks.filter(|c| !c.is_alphabetic() && !c.is_whitespace() && *c != '_').collect()))
}
