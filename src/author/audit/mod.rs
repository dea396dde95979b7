//! Whether a rubric's cases tell right code from wrong.

mod constants;
mod mutants;
mod reach;
mod report;
mod settings;
mod solutions;
mod trial;

pub use report::Report;
pub use settings::AuditSettings;

use crate::coach::read_solution;
use crate::error::Result;
use crate::rubric::Rubric;
use crate::run::Engine;
use crate::sandbox::Sandbox;

/// One thing that was checked.
pub struct Finding {
    pub is_sound: bool,
    pub text: String,
}

/// `progress` hears how many of one reference's mutants are done, and how many there are.
pub fn audit(
    rubric: &Rubric,
    settings: &AuditSettings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report> {
    let engine = Engine::new(rubric, Sandbox::choose(settings.confinement)?);
    let mut report = Report::default();
    let mut sound = Vec::new();
    for reference in super::references(rubric)? {
        let finding = solutions::reference(&engine, &reference.path)?;
        sound.extend(finding.is_sound.then_some(reference));
        report.findings.push(finding);
    }
    report.findings.extend(solutions::others(&engine)?);
    if let Some(reference) = sound.first() {
        report.findings.extend(constants::findings(&engine, &read_solution(&reference.path)?)?);
    }
    for reference in sound {
        report.trials.push(trial::run(&engine, &reference.path, settings, progress)?);
    }
    Ok(report)
}
