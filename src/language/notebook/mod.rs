//! Jupyter notebooks, which are graded and shown as one text made of their cells.
//!
//! Each cell opens with a heading in that text, so the text alone tells the cell of any line.

mod cells;
mod editing;
mod saved;

pub use cells::{CellMap, EXTENSION, is_notebook};
pub use editing::{cells_as_text, with_cells_from};
pub use saved::NotebookFault;

use crate::language::source::Source;
use saved::CellKind;

/// Opens each line of a cell that the parser could not read. The driver takes it off again, since
/// the language itself has the last word.
pub const SET_ASIDE: &str = "#:~ ";

/// Makes plain source of a notebook's code cells, in place. Every line keeps its number.
pub type CellCleaner = fn(&mut [String]);

/// Whether a file that is named as a notebook was saved as one, and is not plain source.
pub fn is_saved_as_one(text: &str) -> bool {
    text.trim_start().starts_with(['{', '<']) || text.contains('\0')
}

/// The cells as one text. `None` for a notebook in another language.
pub fn as_source(
    saved: &str,
    language: &str,
    clean: CellCleaner,
) -> Result<Option<String>, NotebookFault> {
    let notebook = saved::read(saved)?;
    if notebook.language().is_some_and(|own| !own.to_lowercase().contains(language)) {
        return Ok(None);
    }
    let cells = notebook.into_cells()?;
    let code = cells.iter().filter(|(kind, _)| *kind == CellKind::Code);
    let mut code: Vec<String> = code.map(|(_, text)| text.clone()).collect();
    clean(&mut code);
    let mut code = code.into_iter();
    let mut source = String::new();
    for ((kind, text), number) in cells.into_iter().zip(1..) {
        let text = match kind {
            CellKind::Code => code.next().unwrap_or_default(),
            CellKind::Prose => text.lines().map(as_comment).collect(),
        };
        cells::append(&mut source, number, &text);
    }
    Ok(Some(source))
}

/// Any file's text, with the cells that were set aside as the student wrote them.
pub fn as_written(source: &Source) -> String {
    restored(source, |_| true)
}

/// Likewise, but only the cell that has this line.
pub fn with_one_as_written(source: &Source, line: u32) -> String {
    let cells = CellMap::of(&source.path, &source.text);
    let cell_of = |line| cells.cell_line(line).map(|at| at.number);
    restored(source, |other| cell_of(other) == cell_of(line))
}

fn restored(source: &Source, is_wanted: impl Fn(u32) -> bool) -> String {
    if !is_notebook(&source.path) {
        return source.text.clone();
    }
    let lines = source.text.split_inclusive('\n').zip(1..);
    lines
        .map(|(text, line)| {
            text.strip_prefix(SET_ASIDE).filter(|_| is_wanted(line)).unwrap_or(text)
        })
        .collect()
}

/// A pasted picture is cut, since it would use up the room for source.
fn as_comment(line: &str) -> String {
    let shown = lazy_regex::regex!(r";base64,[\w+/=]+").replace_all(line, ";base64,...");
    format!("# {shown}").trim_end().to_owned() + "\n"
}
