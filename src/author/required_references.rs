//! The references, as `bless` and `audit` both need them.

use crate::error::{Error, Result};
use crate::rubric::{Rubric, Solution};

/// A rubric without a reference can still grade, so loading does not insist on one.
pub fn required_references(rubric: &Rubric) -> Result<&[Solution]> {
    if rubric.reference.is_empty() {
        return Err(Error::rubric(
            "the rubric names no reference solution. Add reference = \"FOLDER\"",
        ));
    }
    Ok(&rubric.reference)
}
