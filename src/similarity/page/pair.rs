//! One pair's section of the page.

use super::names::NameHider;
use crate::language::CellMap;
use crate::report::html::{highlighted_lines, indent};
use crate::similarity::evidence::{EvidenceSide, LineMatch, LineSpan, MarkedFile, PairEvidence};
use crate::similarity::habits::HabitKind;
use crate::syntax::ParseBudget;
use crate::text::SafeText;
use minijinja::HtmlEscape;
use serde::Serialize;
use std::cell::OnceCell;
use std::ops::Range;

/// Of the matched passages, on both sides together.
const MOST_LINES: usize = 800;
/// Of one side of one passage.
const LONGEST_PASSAGE: usize = 200;
/// Of both submissions, for them to be shown in full.
const MOST_LINES_IN_FULL: usize = 2_000;
/// In characters.
const LONGEST_LINE: usize = 400;
/// In characters. The lines of a file that has few may share these, as in a copy that is put on one.
const ROOM_FOR_LINES: usize = 20_000;
/// Comments and braces around a passage are shown with it, up to so many lines.
const MOST_CONTEXT: usize = 6;

/// Its strings are HTML.
#[derive(Serialize)]
pub struct PairSection {
    matched_percents: [usize; 2],
    details: Vec<DetailRow>,
    passages: Vec<[CodeExcerpt; 2]>,
    passages_left_out: usize,
    in_full: Option<[Vec<CodeExcerpt>; 2]>,
}

#[derive(Serialize)]
struct DetailRow {
    kind: HabitKind,
    text: String,
    meant: Option<String>,
    holders: usize,
}

#[derive(Serialize)]
struct CodeExcerpt {
    path: String,
    /// The cell that it starts in, for a notebook.
    cell: Option<u32>,
    lines: Vec<ExcerptLine>,
    lines_left_out: usize,
}

#[derive(Serialize)]
struct ExcerptLine {
    /// Within its cell, for a notebook. A cell's heading has none.
    number: Option<u32>,
    mark: LineMatch,
    html: String,
    /// The column at which the rest of a wrapped line starts.
    hang: usize,
}

/// A file that is coloured when it is first shown.
struct ColouredFile<'a> {
    file: &'a MarkedFile,
    lines: OnceCell<(Vec<String>, CellMap)>,
}

impl PairSection {
    pub fn draw(evidence: &PairEvidence, hider: &NameHider, may_show_all: bool) -> Self {
        let sides = evidence.sides.each_ref().map(ColouredFile::all_of);
        let (mut passages, mut lines) = (Vec::new(), 0);
        for passage in &evidence.passages {
            if lines >= MOST_LINES {
                break;
            }
            let excerpts = [0, 1].map(|side| {
                let LineSpan { file, lines } = &passage.spans[side];
                let file = &sides[side][*file];
                file.excerpt(with_context(file.file, lines), LONGEST_PASSAGE, hider)
            });
            lines += excerpts.iter().map(|excerpt| excerpt.lines.len()).sum::<usize>();
            passages.push(excerpts);
        }
        let all_lines: usize = sides.iter().flatten().map(|it| it.file.marks.len()).sum();
        let whole = |it: &ColouredFile| it.excerpt(0..it.file.marks.len(), usize::MAX, hider);
        let details = evidence.details.iter().map(|detail| DetailRow {
            kind: detail.kind,
            text: hider.in_text(&detail.text),
            meant: detail.meant.as_deref().map(|word| hider.in_text(word)),
            holders: detail.holders,
        });
        Self {
            matched_percents: evidence.sides.each_ref().map(|side| side.matched_percent),
            details: details.collect(),
            passages_left_out: evidence.passages.len() - passages.len(),
            passages,
            in_full: (may_show_all && all_lines <= MOST_LINES_IN_FULL)
                .then(|| sides.each_ref().map(|files| files.iter().map(whole).collect())),
        }
    }
}

impl<'a> ColouredFile<'a> {
    fn all_of(side: &'a EvidenceSide) -> Vec<Self> {
        side.files.iter().map(|file| Self { file, lines: OnceCell::new() }).collect()
    }

    fn colour(&self) -> (Vec<String>, CellMap) {
        let MarkedFile { path, language, text, .. } = self.file;
        let mut lines = highlighted_lines(language, text, &mut ParseBudget::default());
        let longest = LONGEST_LINE.max(ROOM_FOR_LINES / lines.len().max(1));
        for (html, line) in lines.iter_mut().zip(text.lines()) {
            if line.len() > longest {
                *html = HtmlEscape(&SafeText::block(line, longest)).to_string();
            }
        }
        (lines, CellMap::of(path, text))
    }

    fn excerpt(&self, range: Range<usize>, most: usize, hider: &NameHider) -> CodeExcerpt {
        let (html, cells) = self.lines.get_or_init(|| self.colour());
        let line = |(position, text): (usize, &str)| {
            let number = position as u32 + 1;
            let in_cell = cells.cell_line(number).map_or(number, |place| place.line);
            Some(ExcerptLine {
                number: Some(in_cell).filter(|_| !cells.is_heading(number)),
                mark: *self.file.marks.get(position)?,
                html: hider.in_html(html.get(position)?),
                hang: indent(text) + 2,
            })
        };
        let lines = self.file.text.lines().enumerate().take(range.end).skip(range.start);
        CodeExcerpt {
            path: hider.in_text(&self.file.path),
            cell: cells.cell_line(range.start as u32 + 1).map(|place| place.number),
            lines_left_out: range.len().saturating_sub(most),
            lines: lines.take(most).filter_map(line).collect(),
        }
    }
}

/// With the comments just above it and the braces just below, up to an empty line.
fn with_context(file: &MarkedFile, lines: &Range<usize>) -> Range<usize> {
    let first = lines.start.saturating_sub(MOST_CONTEXT);
    let near: Vec<_> = file.text.lines().take(lines.end + MOST_CONTEXT).skip(first).collect();
    let is_context = |line: &usize| {
        file.marks.get(*line).is_some_and(|mark| *mark <= LineMatch::Given)
            && near.get(line - first).is_some_and(|text| !text.trim().is_empty())
    };
    let above = (first..lines.start).rev().take_while(is_context).count();
    lines.start - above..lines.end + (lines.end..).take_while(is_context).count()
}
