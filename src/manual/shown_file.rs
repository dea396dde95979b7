//! A graded file as a person sees it.

use crate::error::Result;
use crate::language::{Language, Listing};
use crate::run::Runner;
use crate::syntax::{ParseBudget, Passage};
use std::sync::Arc;

pub struct ShownFile {
    language: Arc<Language>,
    pub listing: Listing,
}

impl ShownFile {
    pub(super) fn passages(&self, budget: &mut ParseBudget) -> Vec<Passage> {
        self.language.split_passages(&self.listing.text, budget)
    }
}

/// The files that are graded, or the first of the source files if none is.
pub fn shown_files(runner: &mut Runner) -> Result<Vec<ShownFile>> {
    let code = Arc::clone(runner.code());
    let mut shown = Vec::new();
    for file in code.files_to_show() {
        shown.push(ShownFile {
            language: Arc::clone(&file.language),
            listing: runner.listing(file)?,
        });
    }
    Ok(shown)
}
