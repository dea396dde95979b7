//! The paths that a rubric names, as `bless` and `audit` both need them.

use crate::error::{Error, Result};
use crate::rubric::{Rubric, Solution};
use std::path::Path;

/// A rubric without a reference can still grade, so loading does not insist on one.
pub fn required_references(rubric: &Rubric) -> Result<&[Solution]> {
    if rubric.reference.is_empty() {
        return Err(Error::rubric(
            "the rubric names no reference solution. Add reference = \"FOLDER\"",
        ));
    }
    Ok(&rubric.reference)
}

/// A path as the rubric would name it, which is the same on every machine.
pub fn shown_path(rubric: &Rubric, path: &Path) -> String {
    let relative = rubric.path.parent().and_then(|folder| path.strip_prefix(folder).ok());
    relative.unwrap_or(path).display().to_string().replace('\\', "/")
}
