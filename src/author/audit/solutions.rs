//! Grades the code that a rubric names: references, starters, known submissions and hints.

use super::Finding;
use crate::author::shown;
use crate::coach::read_solution;
use crate::error::Result;
use crate::grade::{GradedProblem, grade_problem};
use crate::points::Points;
use crate::report::terminal;
use crate::results::ProblemResult;
use crate::rubric::{Hint, KnownSubmission, Problem};
use crate::run::{Cache, Engine, Runner};
use std::path::Path;
use std::sync::Arc;

struct Marks {
    name: String,
    score: Points,
    /// What cases can earn.
    most: Points,
    problems: Vec<ProblemResult>,
}

fn runner_for(engine: &Arc<Engine>, path: &Path) -> Result<Runner> {
    Ok(Runner::new(engine, &read_solution(path)?, Cache::default()))
}

fn marks(engine: &Arc<Engine>, path: &Path) -> Result<Marks> {
    let mut runner = runner_for(engine, path)?;
    let mut problems = Vec::new();
    for problem in engine.rubric.problems.iter().filter(|problem| problem.automatic().is_some()) {
        problems.push(grade_problem(&mut runner, problem)?.result);
    }
    Ok(Marks {
        name: shown(&engine.rubric.path, path),
        score: problems.iter().filter_map(|problem| problem.automatic).sum(),
        most: problems.iter().map(|problem| problem.max - problem.untested).sum(),
        problems,
    })
}

/// A flag fails it too: every student who solves it the same way would need a person.
pub fn reference(engine: &Arc<Engine>, path: &Path) -> Result<Finding> {
    let Marks { name, score, most, problems } = marks(engine, path)?;
    let is_flawed = |problem: &&ProblemResult| {
        problem.automatic != Some(problem.max - problem.untested)
            || !problem.flags.is_empty()
            || problem.groups.iter().any(|group| !group.failures.is_empty())
    };
    let flaws: String = problems.iter().filter(is_flawed).map(terminal::problem).collect();
    let text = format!("the reference in {name} earns {score} of {most}\n{flaws}");
    Ok(Finding { is_sound: flaws.is_empty(), text })
}

pub fn others(engine: &Arc<Engine>) -> Result<Vec<Finding>> {
    let rubric = &engine.rubric;
    let starters = rubric.starter.iter().map(|solution| starter(engine, &solution.path));
    let knowns = rubric.known.iter().map(|submission| known(engine, submission));
    let hints = rubric
        .problems
        .iter()
        .flat_map(|problem| problem.hints().iter().map(move |wrong| hint(engine, problem, wrong)));
    starters.chain(knowns).chain(hints).collect()
}

fn starter(engine: &Arc<Engine>, path: &Path) -> Result<Finding> {
    let Marks { name, score, most, .. } = marks(engine, path)?;
    let is_sound = score + score <= most;
    let remark = if is_sound { "" } else { ", which is more than half" };
    Ok(Finding { is_sound, text: format!("the starter in {name} earns {score} of {most}{remark}") })
}

fn known(engine: &Arc<Engine>, known: &KnownSubmission) -> Result<Finding> {
    let Marks { name, score, .. } = marks(engine, &known.path)?;
    let is_sound = score == known.score;
    let remark = if is_sound {
        "as recorded".to_owned()
    } else {
        format!("not the recorded {}", known.score)
    };
    Ok(Finding {
        is_sound,
        text: format!("the known submission in {name} earns {score}, {remark}"),
    })
}

fn hint(engine: &Arc<Engine>, problem: &Problem, hint: &Hint) -> Result<Finding> {
    let GradedProblem { result, run } =
        grade_problem(&mut runner_for(engine, &hint.solution)?, problem)?;
    let wrong = run.verdicts().filter(|verdict| verdict.is_wrong_answer()).count();
    let name = shown(&engine.rubric.path, &hint.solution);
    let text = match wrong {
        0 => format!(
            "the hint in {name} gives no wrong answer, so it can never be shown\n{}",
            terminal::problem(&result)
        ),
        _ => format!(
            "the hint in {name} is wrong on {} of {}",
            crate::text::count(wrong, "case"),
            result.id
        ),
    };
    Ok(Finding { is_sound: wrong > 0, text })
}
