//! Fills in what each case expects from what the references do.
//!
//! Every change is drafted in memory before any is saved, so one case that the references cannot
//! answer leaves all the files as they were.

mod draft;
mod edit;
mod expectation;
mod report;

pub use edit::as_line;
pub use report::{BlessMode, BlessReport};

use crate::coach::read_solution;
use crate::error::Result;
use crate::rubric::{Group, Problem, Rubric};
use crate::run::{Cache, Engine, Runner};
use crate::sandbox::{Confinement, Sandbox};
use draft::Drafts;
use expectation::{Reference, Settled};

/// A broken reference can fail every case, each at the cost of a time limit.
const MOST_REFUSALS: usize = 10;

/// The rubric is one from [`Rubric::load_for_blessing`], whose cases may lack their answers.
pub fn bless(
    rubric: &Rubric,
    mode: BlessMode,
    confinement: Option<Confinement>,
) -> Result<BlessReport> {
    let sandbox = Sandbox::choose(confinement)?;
    let engine = Engine::new(&expectation::watching_void_calls(rubric), sandbox);
    let mut blessing = Blessing::default();
    for solution in super::references(rubric)? {
        let name = super::shown(&rubric.path, &solution.path);
        let runner = Runner::new(&engine, &read_solution(&solution.path)?, Cache::default());
        blessing.references.push(Reference { name, runner });
    }
    for (problem, watched_problem) in rubric.problems.iter().zip(&engine.rubric.problems) {
        for (group, watched) in problem.groups().iter().zip(watched_problem.groups()) {
            blessing.add_group(problem, group, watched)?;
        }
    }

    let Blessing { drafts, cases, changed, refusals, .. } = blessing;
    // The diff reads the files, so it comes before they are saved.
    let diff = drafts.diff(&rubric.path);
    if mode == BlessMode::Write && refusals.is_empty() {
        drafts.save()?;
    }
    Ok(BlessReport { mode, diff, cases, changed, refusals })
}

/// A run of `bless` that is under way.
#[derive(Default)]
struct Blessing {
    references: Vec<Reference>,
    drafts: Drafts,
    cases: usize,
    changed: usize,
    refusals: Vec<String>,
}

impl Blessing {
    /// `watched` is the same group, as [`expectation::watching_void_calls`] has it. Its cases are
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
            let drafted = match expectation::settle(&mut self.references, watched, case)? {
                Settled::Stands => self.drafts.list(group, index),
                Settled::Becomes(new) => self.drafts.change(group, index, &new).map(|()| true),
                Settled::Trouble(why) => Err(why),
                Settled::Blocked(why) => {
                    self.refusals.push(format!("{place}: {why}"));
                    break;
                }
            };
            match drafted {
                Ok(has_changed) => self.changed += usize::from(has_changed),
                Err(why) => self.refusals.push(format!("{place}: {why}")),
            }
        }
        Ok(())
    }
}
