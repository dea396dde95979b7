//! Joins identical submissions into one work, so that a class of copies costs no more than one, and
//! so that a solution does not come to look ordinary by being copied often.

use super::code::LexemeView;
use super::grams::grams;
use super::profile::CodeProfile;
use rustc_hash::FxHashMap;

/// With fewer lexemes of their own, honest students often write the same thing.
pub const LEAST_TO_TELL: usize = 60;

const SKETCH_RUN: usize = 8;
const SKETCH_SIZE: usize = 128;
/// Of a hundred places in their sketches, twins agree in this many.
const TWINS_PERCENT: usize = 67;

pub struct DistinctWork {
    pub profile: CodeProfile,
    /// Positions among the submissions, in order. The first stands for them all.
    pub members: Vec<usize>,
    /// In lexemes.
    pub size: usize,
    /// A bit for each.
    pub languages: u64,
    /// What it adds to the count of those who have a run: 1, shared with its near twins.
    pub vote: f64,
}

impl DistinctWork {
    pub fn is_short(&self) -> bool {
        self.size < LEAST_TO_TELL
    }
}

/// In the order of their first members. A submission with nothing of its own is in none.
pub fn join_identical(profiles: Vec<CodeProfile>) -> Vec<DistinctWork> {
    let mut works: Vec<DistinctWork> = Vec::new();
    let mut positions = FxHashMap::default();
    for (member, profile) in profiles.into_iter().enumerate().filter(|(_, it)| it.size() > 0) {
        let position = *positions.entry(profile.identity).or_insert(works.len());
        if position == works.len() {
            let (size, languages) = (profile.size(), profile.languages());
            works.push(DistinctWork { profile, members: Vec::new(), size, languages, vote: 1.0 });
        }
        works[position].members.push(member);
    }
    share_votes(&mut works);
    works
}

fn share_votes(works: &mut [DistinctWork]) {
    let sketches: Vec<_> = works.iter().map(|work| sketch(&work.profile)).collect();
    let mut twins = vec![1_u32; works.len()];
    for (one, own) in sketches.iter().enumerate() {
        for (other, theirs) in sketches[..one].iter().enumerate() {
            if are_twins(own, theirs) {
                twins[one] += 1;
                twins[other] += 1;
            }
        }
    }
    for (work, twins) in works.iter_mut().zip(twins) {
        work.vote = 1.0 / f64::from(twins);
    }
}

/// One-permutation MinHash: the least hash that falls in each place, or 0 where none does.
fn sketch(profile: &CodeProfile) -> [u16; SKETCH_SIZE] {
    let mut least = [u64::MAX; SKETCH_SIZE];
    for gram in profile.units.iter().flat_map(|it| grams(it.view(LexemeView::Shape), SKETCH_RUN)) {
        let place = &mut least[gram as usize % SKETCH_SIZE];
        *place = gram.min(*place);
    }
    least.map(|gram| if gram == u64::MAX { 0 } else { (gram >> 16) as u16 | 1 })
}

fn are_twins(one: &[u16; SKETCH_SIZE], other: &[u16; SKETCH_SIZE]) -> bool {
    let (mut differing, mut filled) = (0_u16, 0_u16);
    for (&a, &b) in one.iter().zip(other) {
        differing += u16::from(a != b);
        filled += u16::from(a | b != 0);
    }
    usize::from(filled - differing) * 100 >= usize::from(filled) * TWINS_PERCENT
}
