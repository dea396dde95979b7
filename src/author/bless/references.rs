//! The reference solutions, ready to run cases.

use crate::author::required_references::required_references;
use crate::error::Result;
use crate::groups::{read_solution, run_alone};
use crate::rubric::{Case, Group, Rubric};
use crate::run::{Cache, Engine, Runner, Visibility};
use crate::sandbox::{Confinement, Sandbox};

pub struct ReferenceRunner {
    pub name: String,
    pub runner: Runner,
}

/// How some reference fails a case.
pub struct ReferenceFailure {
    pub why: String,
    pub could_not_run: bool,
    /// For a scenario, the position of the step.
    pub step: Option<usize>,
}

pub fn start(rubric: &Rubric, confinement: Option<Confinement>) -> Result<Vec<ReferenceRunner>> {
    let engine = Engine::new(rubric, Sandbox::choose(confinement)?);
    let mut references = Vec::new();
    for solution in required_references(rubric)? {
        let name = rubric.shown_path(&solution.path);
        let runner = Runner::new(&engine, &read_solution(&solution.path)?, Cache::default());
        references.push(ReferenceRunner { name, runner });
    }
    Ok(references)
}

pub fn first_failure<'a>(
    references: impl IntoIterator<Item = &'a mut ReferenceRunner>,
    group: &Group,
    case: &Case,
) -> Result<Option<ReferenceFailure>> {
    for reference in references {
        let verdict = run_alone(&mut reference.runner, group, case, Visibility::of(group))?;
        if let Some(failure) = verdict.failure() {
            return Ok(Some(ReferenceFailure {
                why: format!("In {}, {}", reference.name, failure.message),
                could_not_run: verdict.obstacle().is_some(),
                step: verdict.failed_script_step,
            }));
        }
    }
    Ok(None)
}

/// Random numbers are seeded, so an answer that rests on them would repeat for the reference and
/// for nobody else.
pub fn fails_with_another_seed(
    reference: &mut ReferenceRunner,
    group: &Group,
    case: &Case,
) -> Result<bool> {
    let reseeded = Case { seeds: case.seeds.max(Some(2)), ..case.clone() };
    Ok(first_failure([reference], group, &reseeded)?.is_some())
}
