//! How much of a rubric a run checks, and how much it tells.

use crate::error::{Error, Result};
use crate::rubric::{Problem, Rubric, TargetId};
use crate::text::SafeText;

/// By default, every problem, and one failure for each cause.
#[derive(Clone, Default)]
pub struct RunScope {
    /// The id of the one problem to check. The others still have a say in which file is whose.
    pub problem: Option<String>,
    /// With what the code printed. Such results are too large to store.
    pub lists_every_failure: bool,
}

impl RunScope {
    pub fn check_against(&self, rubric: &Rubric) -> Result<()> {
        let Some(id) = self.problem.as_ref().filter(|_| self.problems(rubric).next().is_none())
        else {
            return Ok(());
        };
        let ids: Vec<&str> = rubric.problems.iter().map(|problem| problem.id.as_str()).collect();
        Err(Error::usage(format_args!(
            "there is no problem `{}`. The problems are: {}",
            SafeText::line(id, 100),
            ids.join(", ")
        )))
    }

    pub fn problems<'a>(&'a self, rubric: &'a Rubric) -> impl Iterator<Item = &'a Problem> {
        rubric.problems.iter().filter(|own| self.problem.as_ref().is_none_or(|id| *id == own.id))
    }

    pub fn covers(&self, rubric: &Rubric, target: TargetId) -> bool {
        self.problem.is_none()
            || self.problems(rubric).any(|problem| {
                problem.target.id == target
                    || problem.groups().iter().any(|group| group.target.id == target)
            })
    }
}
