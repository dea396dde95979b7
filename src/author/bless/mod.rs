//! Fills in what each case expects from what the reference does.

mod draft;
mod edit;
mod expectation;

pub use edit::as_line;

use crate::coach::read_solution;
use crate::error::Result;
use crate::rubric::{Group, Problem, Rubric};
use crate::run::{Cache, Engine, Runner};
use crate::sandbox::Sandbox;
use crate::text::count;
use draft::Drafts;
use expectation::{Reference, Settled};
use std::path::{Path, PathBuf};

const MOST_TROUBLES: usize = 10;

/// What blessing would change. Nothing is written until [`Self::save`].
pub struct Blessing {
    rubric: PathBuf,
    drafts: Drafts,
    cases: usize,
    changed: usize,
    /// Cases for which the references give no answer that could be written down.
    troubles: Vec<String>,
}

impl Blessing {
    pub fn prepare(path: &Path, sandbox: Sandbox) -> Result<Self> {
        let written = Rubric::load_for_blessing(path)?;
        let engine = Engine::new(&expectation::watching_void_calls(&written), sandbox);
        let mut references = Vec::new();
        for solution in super::references(&written)? {
            let runner = Runner::new(&engine, &read_solution(&solution.path)?, Cache::default());
            references
                .push(Reference { name: super::shown(&written.path, &solution.path), runner });
        }
        let mut blessing = Self {
            rubric: written.path.clone(),
            drafts: Drafts::default(),
            cases: 0,
            changed: 0,
            troubles: vec![],
        };
        for (problem, watching) in written.problems.iter().zip(&engine.rubric.problems) {
            for (as_written, group) in problem.groups().iter().zip(watching.groups()) {
                blessing.add_group(&mut references, problem, as_written, group)?;
            }
        }
        Ok(blessing)
    }

    fn add_group(
        &mut self,
        references: &mut [Reference],
        problem: &Problem,
        as_written: &Group,
        group: &Group,
    ) -> Result<()> {
        for (index, case) in group.cases().iter().enumerate() {
            if self.troubles.len() >= MOST_TROUBLES {
                break;
            }
            self.cases += usize::from(group.source().is_some());
            let name = case.name.clone().unwrap_or_else(|| (index + 1).to_string());
            let trouble = |why| format!("{}/{}, case {name}: {why}", problem.id, group.id);
            let drafted = match expectation::settle(references, group, case)? {
                Settled::Stands => self.drafts.list(as_written, index),
                Settled::Becomes(new) => self.drafts.change(as_written, index, &new).map(|()| true),
                Settled::Trouble(why) => Err(why),
                Settled::Blocked(why) => {
                    self.troubles.push(trouble(why));
                    break;
                }
            };
            match drafted {
                Ok(has_changed) => self.changed += usize::from(has_changed),
                Err(why) => self.troubles.push(trouble(why)),
            }
        }
        Ok(())
    }

    pub fn is_settled(&self) -> bool {
        self.changed == 0 && self.troubles.is_empty()
    }

    pub fn has_troubles(&self) -> bool {
        !self.troubles.is_empty()
    }

    /// Writes every change, or none if any case is in trouble.
    pub fn save(&self) -> Result<()> {
        if self.has_troubles() { Ok(()) } else { self.drafts.save() }
    }

    pub fn report(&self, is_saved: bool) -> String {
        let (cases, changed) = (count(self.cases, "case"), self.changed);
        let summary = if self.has_troubles() {
            format!("{}\nNothing was written.", self.troubles.join("\n"))
        } else if changed == 0 {
            format!("Nothing to change in {cases}.")
        } else if is_saved {
            format!("Changed {changed} of {cases}. Read the diff: the reference may be wrong too.")
        } else {
            format!("{changed} of {cases} would change. Run `fairmark bless` to write this.")
        };
        format!("{}{summary}\n", self.drafts.diff(&self.rubric))
    }
}
