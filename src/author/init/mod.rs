//! Writes out a bundled assignment, or a small new one in a chosen language.
//!
//! It is often run in a folder that holds the user's own work, so it never replaces a file.

pub mod from_tests;
mod templates;

pub use templates::assignment_names;

use crate::error::{Error, Result};
use crate::files;
use crate::text::{self, SafeText};
use std::path::{Path, PathBuf};
use templates::TemplateFile;

const MOST_NAMED: usize = 5;
const LONGEST_SHOWN: usize = 100;

pub struct WrittenAssignment {
    pub files: usize,
    /// A solution to try `check` on, relative to the assignment's folder.
    pub reference: PathBuf,
}

/// Writes all of the assignment, or none of it if that would change a file that is there.
pub fn write(name: &str, folder: &Path) -> Result<WrittenAssignment> {
    let Some(template) = templates::find(&name.to_lowercase()) else {
        return Err(unknown_name(name));
    };
    check_nothing_is_replaced(name, folder, &template.files)?;
    for file in &template.files {
        files::save(&folder.join(&file.path), &file.content)?;
    }
    Ok(WrittenAssignment { files: template.files.len(), reference: template.reference })
}

fn check_nothing_is_replaced(name: &str, folder: &Path, files: &[TemplateFile]) -> Result<()> {
    let mut clashes = Vec::new();
    for file in files {
        if let Some(path) = in_the_way_of(&folder.join(&file.path), &file.content) {
            clashes.push(path.display().to_string());
        }
    }
    // A file called `cases` is in the way of everything in that folder.
    clashes.dedup();
    if clashes.is_empty() {
        return Ok(());
    }
    if clashes.len() > MOST_NAMED {
        clashes.truncate(MOST_NAMED);
        clashes.push("...".to_owned());
    }
    Err(Error::usage(format_args!(
        "nothing was written, since this would replace {}. Name another folder: \
         fairmark init {name} FOLDER",
        clashes.join(", ")
    )))
}

/// A file with the same content is not in the way, so a second run can finish an interrupted one.
fn in_the_way_of<'a>(path: &'a Path, content: &[u8]) -> Option<&'a Path> {
    // A broken link is in the way too, though `exists` would deny that it is there.
    let nearest = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let is_harmless =
        if nearest == path { files::has_content(path, content) } else { nearest.is_dir() };
    if is_harmless { None } else { Some(nearest) }
}

fn unknown_name(name: &str) -> Error {
    let choices = templates::names();
    let shown = SafeText::line(name, LONGEST_SHOWN);
    let mut message = format!("there is no assignment or language called `{shown}`.");
    if let Some(guess) = text::closest(name, choices.iter().copied()) {
        message += &format!(" Did you mean {guess}?");
    }
    Error::usage(format_args!("{message} The choices are {}", choices.join(", ")))
}
