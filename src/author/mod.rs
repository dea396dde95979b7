//! The tools for setting an assignment.

pub mod audit;
pub mod bless;
pub mod init;
pub mod pack;

use crate::error::{Error, Result};
use crate::rubric::{Rubric, Solution};
use std::path::Path;

fn references(rubric: &Rubric) -> Result<&[Solution]> {
    if rubric.reference.is_empty() {
        return Err(Error::rubric(
            "the rubric names no reference solution. Add reference = \"FOLDER\"",
        ));
    }
    Ok(&rubric.reference)
}

/// A path as the rubric would name it, which is the same on every machine.
fn shown(rubric: &Path, path: &Path) -> String {
    let relative = rubric.parent().and_then(|folder| path.strip_prefix(folder).ok());
    relative.unwrap_or(path).display().to_string().replace('\\', "/")
}
