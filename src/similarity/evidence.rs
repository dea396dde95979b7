//! What a person is shown of one pair: the passages that match, and the telling details.

use super::code::{CodeFile, LexemeStanding, SubmittedCode};
use super::habits::{HabitCounts, TellingDetail};
use super::ranking::ScoredPair;
use super::survey::ExaminedWork;
use super::tiling::{LexemeStrand, MatchedRun, match_runs};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;

/// Runs with more lines than this between them are separate passages.
const WIDEST_GAP: usize = 8;
/// In lexemes. A smaller passage is left out, unless there is no other.
const SMALLEST_PASSAGE: usize = 12;

pub struct PairEvidence {
    pub pair: ScoredPair,
    pub sides: [EvidenceSide; 2],
    /// The longest first.
    pub passages: Vec<MatchedPassage>,
    pub details: Vec<TellingDetail>,
}

pub struct EvidenceSide {
    pub files: Vec<MarkedFile>,
    /// Of its own lexemes, the share that lies in a matched run.
    pub matched_percent: usize,
}

pub struct MarkedFile {
    pub path: String,
    pub language: String,
    pub text: String,
    /// One for each line.
    pub marks: Vec<LineMatch>,
    /// The text of each comment.
    pub comments: Vec<Range<usize>>,
}

/// A line takes the last of these that fits any of its lexemes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LineMatch {
    /// It has only comments, braces or the like.
    Blank,
    Given,
    Dead,
    Same,
    Renamed,
    Unmatched,
}

pub struct MatchedPassage {
    pub spans: [LineSpan; 2],
    pub lexemes: usize,
}

#[derive(Clone)]
pub struct LineSpan {
    pub file: usize,
    /// Counted from 0.
    pub lines: Range<usize>,
}

/// A submission's lexemes with their lines.
struct LinedCode<'a> {
    code: &'a SubmittedCode,
    strand: LexemeStrand,
    /// For each file, the line of each lexeme.
    lines: Vec<Vec<usize>>,
}

impl PairEvidence {
    pub fn gather(
        pair: ScoredPair,
        works: [&ExaminedWork; 2],
        languages: &[&str],
        (habits, most_holders): (&HabitCounts, usize),
    ) -> Self {
        let sides = works.map(|work| LinedCode::of(&work.code));
        let runs = match_runs(sides.each_ref().map(|side| &side.strand));
        Self {
            pair,
            passages: passages(&sides, &runs),
            details: habits.shared(works.map(|work| &work.habits), most_holders),
            sides: [0, 1].map(|side| mark_side(&sides, side, &runs, languages)),
        }
    }
}

impl<'a> LinedCode<'a> {
    fn of(code: &'a SubmittedCode) -> Self {
        let lines_of = |file: &CodeFile| {
            let ends: Vec<_> = file.text.match_indices('\n').map(|(at, _)| at as u32).collect();
            let starts = file.lexed.lexemes.iter().map(|lexeme| lexeme.bytes.start);
            starts.map(|start| ends.partition_point(|&end| end < start)).collect()
        };
        Self {
            code,
            strand: LexemeStrand::of(code),
            lines: code.files.iter().map(lines_of).collect(),
        }
    }

    /// A class's own lexemes may lie on both sides of its methods, so a run is taken a lexeme at a
    /// time.
    fn span_at(&self, position: usize) -> LineSpan {
        let place = self.strand.places[position];
        let line = self.lines[place.file][place.lexeme];
        LineSpan { file: place.file, lines: line..line + 1 }
    }
}

fn mark_side(
    sides: &[LinedCode; 2],
    side: usize,
    runs: &[MatchedRun],
    languages: &[&str],
) -> EvidenceSide {
    let (own, other) = (&sides[side], &sides[1 - side]);
    let unmarked = |standing: &LexemeStanding| match standing {
        LexemeStanding::Own => LineMatch::Unmatched,
        LexemeStanding::Given => LineMatch::Given,
        LexemeStanding::Dead => LineMatch::Dead,
    };
    let of_file = |file: &CodeFile| file.standings.iter().map(unmarked).collect::<Vec<_>>();
    let mut of_lexemes: Vec<_> = own.code.files.iter().map(of_file).collect();
    for (ours, theirs) in runs.iter().flat_map(|run| run.range(side).zip(run.range(1 - side))) {
        let (place, is_same) =
            (own.strand.places[ours], own.strand.spellings[ours] == other.strand.spellings[theirs]);
        of_lexemes[place.file][place.lexeme] =
            if is_same { LineMatch::Same } else { LineMatch::Renamed };
    }
    let mut files = Vec::new();
    for ((file, lexemes), lines) in own.code.files.iter().zip(of_lexemes).zip(&own.lines) {
        files.push(MarkedFile {
            path: file.path.clone(),
            language: languages[file.language].to_owned(),
            text: file.text.clone(),
            marks: line_marks(file.text.lines().count(), lines, &lexemes),
            comments: file.lexed.comments.clone(),
        });
    }
    let matched: usize = runs.iter().map(|run| run.length).sum();
    EvidenceSide { files, matched_percent: matched * 100 / own.strand.places.len().max(1) }
}

/// A line of which most is matched counts as matched, though not as the same.
fn line_marks(count: usize, lines: &[usize], lexemes: &[LineMatch]) -> Vec<LineMatch> {
    let mut marks = vec![LineMatch::Blank; count];
    let lined: Vec<_> = lines.iter().copied().zip(lexemes.iter().copied()).collect();
    for line in lined.chunk_by(|a, b| a.0 == b.0) {
        let among = |wanted: &[LineMatch]| line.iter().filter(|it| wanted.contains(&it.1)).count();
        let is_mostly_matched =
            among(&[LineMatch::Same, LineMatch::Renamed]) > among(&[LineMatch::Unmatched]);
        let mark = line.iter().map(|it| it.1).max().unwrap_or(LineMatch::Blank);
        if let Some(place) = marks.get_mut(line[0].0) {
            *place = if is_mostly_matched { mark.min(LineMatch::Renamed) } else { mark };
        }
    }
    marks
}

/// Joins what matches between the same two units, as long as it lies close together in both.
fn passages(sides: &[LinedCode; 2], runs: &[MatchedRun]) -> Vec<MatchedPassage> {
    let mut by_units = BTreeMap::<_, Vec<MatchedPassage>>::new();
    for (a, b) in runs.iter().flat_map(|run| run.range(0).zip(run.range(1))) {
        let units = (sides[0].strand.places[a].unit, sides[1].strand.places[b].unit);
        let spans = [sides[0].span_at(a), sides[1].span_at(b)];
        let passages = by_units.entry(units).or_default();
        let is_near = |last: &&mut MatchedPassage| {
            last.spans.iter().zip(&spans).all(|(old, new)| {
                new.lines.start <= old.lines.end + WIDEST_GAP
                    && old.lines.start <= new.lines.end + WIDEST_GAP
            })
        };
        let Some(last) = passages.last_mut().filter(is_near) else {
            passages.push(MatchedPassage { spans, lexemes: 1 });
            continue;
        };
        for (old, new) in last.spans.iter_mut().zip(spans) {
            old.lines = old.lines.start.min(new.lines.start)..old.lines.end.max(new.lines.end);
        }
        last.lexemes += 1;
    }
    let mut passages: Vec<_> = by_units.into_values().flatten().collect();
    passages.sort_by_key(|passage| std::cmp::Reverse(passage.lexemes));
    passages.truncate(passages.partition_point(|it| it.lexemes >= SMALLEST_PASSAGE).max(1));
    passages
}
