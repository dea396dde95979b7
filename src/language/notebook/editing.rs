//! A notebook's cells as one text that a person can edit, and that text put back into the notebook.

use super::cells::{self, CellMap};
use super::saved;
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// Every cell as it was typed, under its heading. `None` for what cannot be read as a notebook.
pub fn cells_as_text(saved: &str) -> Option<String> {
    let mut text = String::new();
    for ((_, cell), number) in saved::read(saved).ok()?.into_cells().ok()?.iter().zip(1..) {
        cells::append(&mut text, number, cell);
    }
    Some(text)
}

/// A cell whose heading has gone is emptied, and its lines join the cell above.
pub fn with_cells_from(saved: &str, text: &str) -> Option<String> {
    cells_as_text(saved)?;
    let map = CellMap::of(&format!("edited.{}", cells::EXTENSION), text);
    let mut typed: BTreeMap<usize, String> = BTreeMap::new();
    let mut notebook: Json = serde_json::from_str(saved).ok()?;
    let cells = notebook.get_mut("cells")?.as_array_mut()?;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        if !map.is_heading(number) {
            // No line is dropped, even above the first heading or under one that was made up.
            let cell = map.cell_line(number).map_or(1, |at| at.number as usize);
            *typed.entry(cell.min(cells.len()).max(1)).or_default() += line;
        }
    }
    for (cell, number) in cells.iter_mut().zip(1..) {
        let source = typed.remove(&number).unwrap_or_default();
        cell.as_object_mut()?.insert("source".to_owned(), source.into());
    }
    Some(notebook.to_string())
}
