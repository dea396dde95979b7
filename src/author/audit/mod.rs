//! Whether a rubric's cases tell right code from wrong.
//!
//! Right code is the references. Wrong code is the starters, the hints' solutions, constant answers
//! and mutants. All of it is run and judged as a student's would be.

mod constant_answer;
mod constants;
mod finding;
mod further_scenarios;
mod mutant_run;
mod mutants;
mod proposal;
mod reach;
mod report;
mod settings;
mod solutions;

pub use report::AuditReport;
pub use settings::AuditSettings;

use super::bless::refuse_mistaken_scenarios;
use super::required_references::required_references;
use crate::error::Result;
use crate::groups::{learn_counted_tests, read_solution};
use crate::rubric::Rubric;
use crate::run::Engine;
use crate::sandbox::Sandbox;
use reach::has_scenarios;

/// `progress` hears how many of one reference's mutants are done, and how many there are.
pub fn audit(
    rubric: &Rubric,
    settings: &AuditSettings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<AuditReport> {
    let engine = Engine::new(rubric, Sandbox::choose(settings.confinement)?);
    let references = required_references(rubric)?;
    learn_counted_tests(rubric, settings.confinement)?;
    let mut findings = solutions::check_left_out_tests(&engine.rubric);
    // Every mutant of a reference that already fails a case would count as caught.
    let mut passing_references = Vec::new();
    for reference in references {
        let finding = solutions::check_reference(&engine, &reference.path)?;
        if finding.passed {
            passing_references.push(&reference.path);
        }
        findings.push(finding);
    }
    if passing_references.len() < references.len() && rubric.problems.iter().any(has_scenarios) {
        refuse_mistaken_scenarios(rubric, settings.confinement)?;
    }
    findings.extend(solutions::check_others(&engine)?);
    if let Some(path) = passing_references.first() {
        findings.extend(constants::check(&engine, &read_solution(path)?)?);
    }
    let mut mutant_runs = Vec::new();
    for path in passing_references {
        mutant_runs.push(mutant_run::run(&engine, path, settings, progress)?);
    }
    Ok(AuditReport { findings, mutant_runs })
}
