//! A file as a marker edits it, and the way back to one that can be graded.

use super::work_files::WorkFiles;
use crate::error::{Error, Result};
use crate::language::notebook;
use crate::ledger::EditedFile;
use crate::text;

/// What a marker edits, and what stands before it in the file and is hidden by the student's editor.
pub struct EditableText {
    hidden_start: String,
    pub text: String,
    path: String,
}

/// `adopted` are the edits of a mend that there is already, from which the marker goes on.
pub fn editable_text(
    work: &mut WorkFiles,
    number: usize,
    adopted: &[EditedFile],
) -> Result<EditableText> {
    let shown = work.get(number)?.path.clone();
    if !work.is_complete() {
        return Err(Error::usage(
            "this folder does not have the files yet. Run `fairmark grade` again",
        ));
    }
    let (Some(path), Some(listing)) =
        (work.graded_path(number).map(str::to_owned), work.text(number)?)
    else {
        return Err(Error::usage(format_args!("{shown} is not text that is graded")));
    };
    let whole = match adopted.iter().find(|edit| edit.path == path) {
        Some(edit) => edit.text.clone(),
        None => whole_text(&path, &work.bytes(number)?),
    };
    if notebook::is_notebook(&path) {
        return Ok(EditableText { hidden_start: String::new(), text: whole, path });
    }
    match whole.strip_suffix(&listing.text) {
        Some(start) => {
            Ok(EditableText { hidden_start: start.to_owned(), text: listing.text, path })
        }
        // The listing of a file that a mend changed and that is not source is the original's.
        None if work.get(number)?.listing.is_none() => {
            Ok(EditableText { hidden_start: String::new(), text: whole, path })
        }
        None => Err(Error::usage(format_args!(
            "{shown} is saved in an editor's own format, which cannot be mended here"
        ))),
    }
}

impl EditableText {
    pub fn replaced_by(self, text: &str) -> EditedFile {
        EditedFile { path: self.path, text: self.hidden_start + &text.replace("\r\n", "\n") }
    }
}

/// The text that an [`EditedFile`] would have with no edit.
pub fn whole_text(path: &str, bytes: &[u8]) -> String {
    let text = text::decode(bytes).text;
    let cells = notebook::is_notebook(path).then(|| notebook::cells_as_text(&text));
    cells.flatten().unwrap_or(text)
}

pub fn edited_bytes(original: &[u8], edit: &EditedFile) -> Vec<u8> {
    let decoded = text::decode(original);
    let is_notebook = notebook::is_notebook(&edit.path);
    match is_notebook.then(|| notebook::with_cells_from(&decoded.text, &edit.text)).flatten() {
        Some(saved) => saved.into_bytes(),
        // A file may name its own encoding.
        None => decoded.encoding.encode(&edit.text).0.into_owned(),
    }
}
