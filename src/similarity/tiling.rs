//! Finds the runs that two submissions have in common, the longest first and none twice. This is
//! greedy string tiling, in a few rounds that each take linear time.

use super::code::{LexemeView, SubmittedCode};
use super::grams::hash_of;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

/// Each round takes the runs of at least this length among what is left.
const ROUNDS: [(LexemeView, usize); 6] = [
    (LexemeView::Spelling, 96),
    (LexemeView::Shape, 96),
    (LexemeView::Shape, 48),
    (LexemeView::Shape, 24),
    (LexemeView::Shape, 12),
    (LexemeView::Spelling, 6),
];
/// How many places are tried for a run that comes again and again.
const MOST_TRIED: usize = 16;

/// A submission's own lexemes, one unit after another.
#[derive(Default)]
pub struct LexemeStrand {
    pub places: Vec<LexemePlace>,
    pub spellings: Vec<u32>,
    shapes: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct LexemePlace {
    pub file: usize,
    /// Counted through all the files.
    pub unit: usize,
    pub lexeme: usize,
}

/// A run at these positions in two strands.
pub struct MatchedRun {
    pub starts: [usize; 2],
    pub length: usize,
}

impl MatchedRun {
    pub fn range(&self, side: usize) -> Range<usize> {
        self.starts[side]..self.starts[side] + self.length
    }
}

impl LexemeStrand {
    pub fn of(code: &SubmittedCode) -> Self {
        let mut strand = Self::default();
        let own = code.files.iter().enumerate().flat_map(|(number, file)| {
            file.own_units().into_iter().map(move |lexemes| (number, file, lexemes))
        });
        for (unit, (number, file, lexemes)) in own.enumerate() {
            strand.shapes.extend(file.view(&lexemes, LexemeView::Shape));
            strand.spellings.extend(file.view(&lexemes, LexemeView::Spelling));
            let place = |lexeme| LexemePlace { file: number, unit, lexeme };
            strand.places.extend(lexemes.into_iter().map(place));
        }
        strand
    }

    fn view(&self, view: LexemeView) -> &[u32] {
        if view == LexemeView::Shape { &self.shapes } else { &self.spellings }
    }
}

struct TiledStrand<'a> {
    strand: &'a LexemeStrand,
    is_taken: Vec<bool>,
}

impl TiledStrand<'_> {
    /// Whether a run from `start` may go on to `position`.
    fn reaches(&self, start: usize, position: usize) -> bool {
        let places = &self.strand.places;
        places.get(position).is_some_and(|place| place.unit == places[start].unit)
            && !self.is_taken[position]
    }

    fn hash_at(&self, start: usize, view: LexemeView, length: usize) -> Option<u64> {
        let is_free = (start..start + length).all(|position| self.reaches(start, position));
        is_free.then(|| hash_of(&self.strand.view(view)[start..start + length]))
    }
}

/// In the order of the first strand.
pub fn match_runs(strands: [&LexemeStrand; 2]) -> Vec<MatchedRun> {
    let [mut one, mut other] =
        strands.map(|strand| TiledStrand { strand, is_taken: vec![false; strand.places.len()] });
    let mut runs = Vec::new();
    for (view, least) in ROUNDS {
        let mut places = FxHashMap::<u64, VecDeque<usize>>::default();
        for start in 0..other.is_taken.len() {
            if let Some(hash) = other.hash_at(start, view, least) {
                places.entry(hash).or_default().push_back(start);
            }
        }
        for start in 0..one.is_taken.len() {
            let found = one.hash_at(start, view, least).and_then(|hash| places.get_mut(&hash));
            let Some(theirs) = found else { continue };
            while theirs.front().is_some_and(|&it| other.hash_at(it, view, least).is_none()) {
                theirs.pop_front();
            }
            let tried = theirs.iter().take(MOST_TRIED).rev();
            let extended = tried.map(|&their| extend([&one, &other], [start, their], view));
            let best = extended.max_by_key(|run| (run.length, same_spellings(strands, run)));
            if let Some(run) = best.filter(|run| run.length >= least) {
                one.is_taken[run.range(0)].fill(true);
                other.is_taken[run.range(1)].fill(true);
                runs.push(run);
            }
        }
    }
    runs.sort_by_key(|run| run.starts);
    runs
}

fn extend(sides: [&TiledStrand; 2], starts: [usize; 2], view: LexemeView) -> MatchedRun {
    let item = |side: usize, offset: usize| {
        let position = starts[side] + offset;
        sides[side].reaches(starts[side], position).then(|| sides[side].strand.view(view)[position])
    };
    let goes_on = |&offset: &usize| item(0, offset).is_some_and(|it| item(1, offset) == Some(it));
    MatchedRun { starts, length: (0..).take_while(goes_on).count() }
}

fn same_spellings(strands: [&LexemeStrand; 2], run: &MatchedRun) -> usize {
    let [one, other] = [0, 1].map(|side| &strands[side].spellings[run.range(side)]);
    one.iter().zip(other).filter(|(a, b)| a == b).count()
}
