//! Empties the functions that only pad a submission out. That nothing calls one is not enough, since
//! the grader may. It must also have a name that few others use, and a body that nobody else has.

use super::code::{LexemeStanding, SubmittedCode};
use super::dead::LEFT_ONE_IN;
use super::grams::grams;
use super::profile::{CodeProfile, UnitProfile};
use crate::graph;
use rustc_hash::{FxHashMap, FxHashSet};

/// The length of the runs by which a body is looked for.
const RUN: usize = 16;
/// A name that one submission in so many defines is the assignment's.
const ASKED_FOR_ONE_IN: usize = 10;

/// Returns, for each profile, the positions of the units that it emptied.
pub fn remove(profiles: &mut [CodeProfile]) -> Vec<Vec<usize>> {
    let asked_for = common_names(profiles);
    let is_asked_for =
        |unit: &UnitProfile| unit.called_by.is_some_and(|it| asked_for.contains(&it));
    // For each run of a doubtful function, how many submissions have it.
    let mut holders = FxHashMap::<u64, RunHolders>::default();
    for profile in profiles.iter() {
        for unit in uncalled(profile, is_asked_for) {
            holders
                .extend(grams(&profile.units[unit].shapes, RUN).map(|it| (it, RunHolders::None)));
        }
    }
    if holders.is_empty() {
        return vec![Vec::new(); profiles.len()];
    }
    for (number, profile) in profiles.iter().enumerate() {
        for gram in profile.units.iter().flat_map(|unit| grams(&unit.shapes, RUN)) {
            holders.entry(gram).and_modify(|held| held.add(number as u32));
        }
    }
    let is_shared = |unit: &UnitProfile| {
        let held = |gram| if holders.get(&gram) == Some(&RunHolders::Several) { 1 } else { -1 };
        grams(&unit.shapes, RUN).map(held).sum::<i64>() > 0
    };
    let mut emptied = Vec::new();
    for profile in profiles {
        let mut padding = uncalled(profile, |unit| is_asked_for(unit) || is_shared(unit));
        let removed: usize = padding.iter().map(|&unit| profile.units[unit].shapes.len()).sum();
        if (profile.size() - removed) * LEFT_ONE_IN < profile.size() {
            padding.clear();
        }
        for &unit in &padding {
            profile.units[unit].shapes = Vec::new();
            profile.units[unit].spellings = Vec::new();
        }
        emptied.push(padding);
    }
    emptied
}

/// Marks what [`remove`] emptied, in the code that the profile was made of.
pub fn mark(code: &mut SubmittedCode, emptied: &[usize]) {
    let emptied = FxHashSet::from_iter(emptied.iter().copied());
    let mut first_unit = 0;
    for file in &mut code.files {
        for (lexeme, standing) in file.lexed.lexemes.iter().zip(&mut file.standings) {
            if emptied.contains(&(first_unit + lexeme.unit as usize)) {
                *standing = LexemeStanding::Dead;
            }
        }
        first_unit += file.lexed.units.len();
    }
}

#[derive(PartialEq, Eq)]
enum RunHolders {
    None,
    One(u32),
    Several,
}

impl RunHolders {
    fn add(&mut self, submission: u32) {
        if *self == Self::None {
            *self = Self::One(submission);
        } else if *self != Self::One(submission) {
            *self = Self::Several;
        }
    }
}

fn common_names(profiles: &[CodeProfile]) -> FxHashSet<u32> {
    let mut counts = FxHashMap::<u32, usize>::default();
    for profile in profiles {
        let names: FxHashSet<_> = profile.units.iter().filter_map(|unit| unit.called_by).collect();
        for name in names {
            *counts.entry(name).or_default() += 1;
        }
    }
    let least = (profiles.len() / ASKED_FOR_ONE_IN).max(2);
    counts.into_iter().filter(|&(_, count)| count >= least).map(|(name, _)| name).collect()
}

/// The functions that no call leads to, from those that are kept or from code that always runs.
fn uncalled(profile: &CodeProfile, is_kept: impl Fn(&UnitProfile) -> bool) -> Vec<usize> {
    let mut by_name = FxHashMap::<u32, Vec<usize>>::default();
    let mut roots = Vec::new();
    for (position, unit) in profile.units.iter().enumerate() {
        match unit.called_by {
            Some(name) if !is_kept(unit) => by_name.entry(name).or_default().push(position),
            _ => roots.push(position),
        }
    }
    let reached = graph::reachable(roots, |&position| {
        let calls = profile.units[position].calls.iter();
        calls.filter_map(|name| by_name.remove(name)).flatten().collect::<Vec<_>>()
    });
    (0..profile.units.len()).filter(|position| !reached.contains(position)).collect()
}
