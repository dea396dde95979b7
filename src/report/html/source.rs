//! A submission's source as its pages show it, coloured once for both and only when one is drawn.

use super::highlight;
use crate::file_name::FileName;
use crate::files;
use crate::language::{CellMap, Listing};
use crate::syntax::ParseBudget;
use crate::text::SafeText;
use std::cell::OnceCell;

/// Characters on one page.
const PAGE_LIMIT: usize = 300_000;
/// Lines of one file.
const LINE_LIMIT: usize = 10_000;
/// As `style.css` has it.
pub(super) const TAB_SIZE: usize = 4;

pub struct PageSource {
    listings: Vec<Listing>,
    pub(super) hash: String,
    drawn: OnceCell<Vec<DrawnFile>>,
}

pub(super) struct DrawnFile {
    pub path: SafeText,
    /// As HTML.
    pub lines: Vec<String>,
    /// The columns of space that each line opens with.
    pub indents: Vec<usize>,
    pub cells: CellMap,
    pub is_cut: bool,
}

impl PageSource {
    pub fn new(listings: Vec<Listing>) -> Self {
        let parts = listings.iter().flat_map(|file| [&file.path, &file.language, &file.text]);
        Self { hash: files::hash_parts(parts), listings, drawn: OnceCell::new() }
    }

    pub(super) fn files(&self) -> &[DrawnFile] {
        self.drawn.get_or_init(|| draw(&self.listings))
    }
}

fn draw(listings: &[Listing]) -> Vec<DrawnFile> {
    let mut files = Vec::new();
    let mut room = PAGE_LIMIT;
    let mut budget = ParseBudget::default();
    for listing in listings {
        let kept: String = listing.text.split_inclusive('\n').take(LINE_LIMIT).collect();
        let length = kept.chars().count();
        files.push(DrawnFile {
            path: FileName::new(&listing.path).shown(),
            lines: highlight::lines(&listing.language, &SafeText::block(&kept, room), &mut budget),
            indents: kept.lines().map(indent).collect(),
            cells: CellMap::of(&listing.path, &kept),
            is_cut: length > room || kept.len() < listing.text.len(),
        });
        room = room.saturating_sub(length);
    }
    files
}

/// The column at which its text starts.
pub fn indent(line: &str) -> usize {
    let space = line.chars().take_while(|c| matches!(c, ' ' | '\t'));
    space.fold(0, |column, c| if c == ' ' { column + 1 } else { next_tab_stop(column) })
}

pub(super) fn next_tab_stop(column: usize) -> usize {
    (column / TAB_SIZE + 1) * TAB_SIZE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn java(text: String) -> Listing {
        Listing { path: "A.java".into(), language: "java".into(), text, ..Listing::default() }
    }

    #[test]
    fn a_comment_over_two_lines_is_closed_on_each() {
        let source = PageSource::new(vec![java("/* <a>\n\u{1b} */\n".into())]);
        let comment = |html| format!("<span class=\"comment\">{html}</span>");
        assert_eq!(source.files()[0].lines, ["/* &lt;a&gt;", "\\x1b */"].map(comment));
    }

    #[test]
    fn a_page_has_room_for_only_so_much() {
        let source = PageSource::new(vec![java("(".repeat(200_000)), java("é".repeat(200_000))]);
        let size = |file: &DrawnFile| (file.lines.concat().chars().count() / 1000, file.is_cut);
        assert_eq!(
            source.files().iter().map(size).collect::<Vec<_>>(),
            [(200, false), (100, true)]
        );
    }
}
