//! Runs a linter on a submission's files, unless the cache knows what it says of them.

use super::runner::Runner;
use crate::error::Result;
use crate::files;
use crate::language::{Language, LintJob, LintReport, LintedFile, Linter};
use crate::limits::Limits;
use crate::sandbox::InputFile;
use std::collections::HashSet;
use std::sync::Arc;

/// `provided` lies beside the student's files.
pub fn lint(
    runner: &mut Runner,
    (linter, limits): (&Linter, &Limits),
    (own, language): (&[LintedFile], &Language),
    provided: Vec<InputFile>,
) -> Result<LintReport> {
    let engine = Arc::clone(runner.engine());
    let starter = engine.locator.starter().iter().flat_map(|file| file.source.text.lines());
    let starter: HashSet<&str> = starter.map(str::trim).collect();
    let job = LintJob::new((linter, &engine.rubric.path), (own, language), provided, &starter);
    let key = files::hash_parts([&engine.toolchain(language)?.fingerprint, &job.key()?]);
    if let Some(report) = runner.cache_mut().lint_report(&key) {
        return Ok(report.clone());
    }
    let report = job.run(&engine.sandbox, limits)?;
    runner.cache_mut().add_lint_report(key, report.clone());
    Ok(report)
}
