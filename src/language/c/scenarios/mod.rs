//! Compiles a plan's scripts, and links them with the student's objects.
//!
//! A linker matches names and never types. So a file is linked only where a header that both sides
//! include vouches for it, and is otherwise read in ahead of the scripts.

mod arrangement;
mod complaints;
mod file_names;
mod pieces;
mod text;

use super::commands::{CCommands, CRecipe, SCENARIOS};
use super::copies::CCopies;
use super::outline::include_name;
use crate::language::c_family::includes;
use crate::language::plan::Plan;
use crate::language::shared::attempts::Attempt;
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::shared::scripts::{
    ScriptAttempt, ScriptError, ScriptPlace, ScriptSet, build_scripts,
};
use crate::language::toolchain::{BuildError, BuildResult, Entry};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::Launch;
use arrangement::Arrangement;
use complaints::{CComplaint, Culprit};
use file_names::CFileNames;
use std::collections::BTreeSet;
use std::env::consts::DLL_SUFFIX;
use text::ScenarioUnit;

/// Each is a run of the compiler. Real code needs two or three.
const MOST_REARRANGEMENTS: usize = 12;

pub struct CScenarios<'a> {
    pub copies: &'a CCopies<'a>,
    pub commands: &'a CCommands<'a>,
    /// The units that have been compiled to objects.
    pub recipe: &'a CRecipe,
    /// Why the other units have not.
    pub broken: Option<Obstacle>,
    pub launch: Launch,
}

impl CScenarios<'_> {
    pub fn build(&self, plan: &Plan, repairs: &mut Vec<String>) -> BuildResult<Entry> {
        let names = CFileNames::new(self.copies);
        let mut attempts = 0;
        build_scripts(plan, self.commands.compiler.language.spec, |set| {
            attempts += 1;
            self.attempt(set, &names, &format!("scenarios{attempts}{DLL_SUFFIX}"), repairs)
        })
    }

    fn attempt(
        &self,
        set: &ScriptSet,
        names: &CFileNames,
        library: &str,
        repairs: &mut Vec<String>,
    ) -> BuildResult<ScriptAttempt> {
        let workspace = self.copies.workspace;
        let mut arrangement = Arrangement::new(set, names, &self.recipe.units);
        includes::mend(workspace, arrangement.includes(true), include_name)?;
        includes::mend_provided(workspace, arrangement.includes(false), include_name)?;
        let mut rearrangements = 0;
        loop {
            let unit = ScenarioUnit::write(set, &arrangement, workspace);
            workspace.save(SCENARIOS, &unit.writer.text)?;
            let linked = CRecipe { units: arrangement.linked(), ..self.recipe.clone() };
            let finished = self.commands.link_scenarios(&linked, arrangement.flags(), library)?;
            let refusal = match OutputFormat::ERROR_LINES.interpret(&finished, workspace) {
                Attempt::Compiled(()) => break,
                Attempt::Stopped(obstacle) => return Err(obstacle.into()),
                Attempt::Refused(refusal) => refusal,
            };
            let printed = crate::text::from_output(&finished.stderr);
            let complaints = complaints::read(&printed, |line| unit.culprit_at(line), workspace);
            rearrangements += 1;
            if rearrangements <= MOST_REARRANGEMENTS && arrangement.mend(&complaints) {
                continue;
            }
            let is_in_file = |it: &CComplaint| matches!(it.culprit, Culprit::File(_));
            return match refusal.reason {
                BuildError::Student(clash) if complaints.iter().any(is_in_file) => {
                    refuse_files(clash, &arrangement)
                }
                reason if complaints.is_empty() => Err(reason),
                _ => Ok(ScriptAttempt::Refused(self.blame(&complaints, set, &arrangement))),
            };
        }
        for repair in arrangement.repairs() {
            if !repairs.contains(&repair) {
                repairs.push(repair);
            }
        }
        let target = workspace.folder.join(library).display().to_string();
        let entry = Entry::Driver { launch: self.launch.clone(), target: target.into() };
        Ok(ScriptAttempt::Compiled(vec![entry; set.scripts.len()]))
    }

    /// The compiler complains of an undeclared function only once, and a linker names no step. So
    /// the steps that lead to such a function, or to a helper that does not compile, are sought.
    fn blame(
        &self,
        complaints: &[CComplaint],
        set: &ScriptSet,
        arrangement: &Arrangement,
    ) -> Vec<ScriptError> {
        let (mut errors, mut sought) = (Vec::new(), BTreeSet::new());
        // One about `const` is forgiven once the scripts with other faults have gone.
        let has_worse = !complaints.iter().all(CComplaint::is_about_const);
        for complaint in complaints.iter().filter(|it| !(has_worse && it.is_about_const())) {
            let hidden_cause = self.hidden_cause(complaint);
            let error_at = |place: Option<ScriptPlace>| {
                let own = || complaint.obstacle(place.is_some());
                ScriptError { place, obstacle: hidden_cause.clone().unwrap_or_else(own) }
            };
            let (own, function) = match complaint.culprit {
                Culprit::Step(place) => (Some(place), complaint.missing_function()),
                Culprit::Piece(piece) => (None, arrangement.pieces[piece].function()),
                Culprit::Linker => (None, complaint.missing_function()),
                Culprit::File(_) | Culprit::Unknown => (None, None),
            };
            errors.push(error_at(own));
            let Some(function) = function.filter(|name| sought.insert(*name)) else { continue };
            let callers = arrangement.leading_to(function);
            for &(script, code) in &set.scripts {
                let mut steps = code.steps.iter();
                let step =
                    steps.position(|it| pieces::calls(&it.code).any(|it| callers.contains(it)));
                errors.extend(step.map(|step| error_at(Some(ScriptPlace { script, step }))));
            }
        }
        errors
    }

    /// The errors of a file that was left out, where that may be why a name is missing.
    fn hidden_cause(&self, complaint: &CComplaint) -> Option<Obstacle> {
        let name = complaint.lacks.as_deref()?;
        let mut left_out = self.copies.units();
        left_out.retain(|unit| !self.recipe.units.contains(unit));
        left_out.iter().find(|unit| self.copies.mentions(**unit, name))?;
        self.broken.clone()
    }
}

/// Files that compile apart may clash when they are read in together. Fewer scripts need fewer.
fn refuse_files(obstacle: Obstacle, arrangement: &Arrangement) -> BuildResult<ScriptAttempt> {
    if arrangement.read_in.len() < 2 {
        return Err(obstacle.into());
    }
    let message = format!(
        "No header declares all that the steps use, and the files that define it cannot be \
         compiled as one. {}",
        obstacle.message
    );
    let obstacle = Obstacle { kind: ObstacleKind::NearMiss, message, ..obstacle };
    Ok(ScriptAttempt::Refused(vec![ScriptError { place: None, obstacle }]))
}
