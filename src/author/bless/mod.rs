//! Fills in what each case expects from what the references do.
//!
//! Every change is drafted in memory before any is saved, so one case that the references cannot
//! answer leaves all the files as they were.

mod case_keys;
mod drafts;
mod expectation;
mod report;
mod toml_layout;

pub use case_keys::case_as_line;
pub use report::{BlessMode, BlessReport};

use super::named_paths::{required_references, shown_path};
use crate::coach::read_solution;
use crate::error::Result;
use crate::rubric::{Group, Problem, Rubric};
use crate::run::{Cache, Engine, Runner};
use crate::sandbox::{Confinement, Sandbox};
use drafts::CaseDrafts;
use expectation::{CaseUpdate, ReferenceRunner};

/// A broken reference can fail every case, each at the cost of a time limit.
const MOST_REFUSALS: usize = 10;

/// The rubric is one from [`Rubric::load_for_blessing`], whose cases may lack their answers.
pub fn bless(
    rubric: &Rubric,
    mode: BlessMode,
    confinement: Option<Confinement>,
) -> Result<BlessReport> {
    let sandbox = Sandbox::choose(confinement)?;
    let engine = Engine::new(&expectation::rubric_to_run(rubric), sandbox);
    let mut blessing = BlessRun::default();
    for solution in required_references(rubric)? {
        let name = shown_path(rubric, &solution.path);
        let runner = Runner::new(&engine, &read_solution(&solution.path)?, Cache::default());
        blessing.references.push(ReferenceRunner { name, runner });
    }
    for (problem, watched_problem) in rubric.problems.iter().zip(&engine.rubric.problems) {
        for (group, watched) in problem.groups().iter().zip(watched_problem.groups()) {
            blessing.add_group(problem, group, watched)?;
        }
    }

    let BlessRun { drafts, cases, refusals, .. } = blessing;
    // The diff reads the files, so it comes before they are saved.
    let diff = drafts.diff(rubric);
    if mode == BlessMode::Write && refusals.is_empty() {
        drafts.save()?;
    }
    Ok(BlessReport { mode, diff, cases, changed: drafts.changed_cases, refusals })
}

/// A run of `bless` that is under way.
#[derive(Default)]
struct BlessRun {
    references: Vec<ReferenceRunner>,
    drafts: CaseDrafts,
    cases: usize,
    refusals: Vec<String>,
}

impl BlessRun {
    /// `watched` is the same group, as [`expectation::rubric_to_run`] has it. Its cases are
    /// the ones to run, while `group` shows what the files state.
    fn add_group(&mut self, problem: &Problem, group: &Group, watched: &Group) -> Result<()> {
        for (index, case) in watched.cases().iter().enumerate() {
            if self.refusals.len() >= MOST_REFUSALS {
                break;
            }
            // A repeated call has been counted in the group that lists it.
            if group.source().is_some() {
                self.cases += 1;
            }
            let name = case.name.clone().unwrap_or_else(|| (index + 1).to_string());
            let place = format!("{}/{}, case {name}", problem.id, group.id);
            let drafted = match expectation::decide(&mut self.references, watched, case)? {
                CaseUpdate::Keep => self.drafts.keep(group, index),
                CaseUpdate::Replace(new) => self.drafts.replace(group, index, &new),
                CaseUpdate::RefuseCase(why) => Err(why),
                CaseUpdate::RefuseGroup(why) => {
                    self.refusals.push(format!("{place}: {why}"));
                    break;
                }
            };
            if let Err(why) = drafted {
                self.refusals.push(format!("{place}: {why}"));
            }
        }
        Ok(())
    }
}
