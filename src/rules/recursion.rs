//! The rule `recursion`, decided from what ran.
//!
//! Drivers report the functions that were re-entered. To learn whether that recursion is the
//! solution, steps are taken again with each re-entry cut short: a real one changes the answers.

use super::finding::{Remark, RuleFinding};
use super::formulas;
use crate::error::Result;
use crate::groups::{ProblemRun, abridged};
use crate::language::Capability;
use crate::limits::Limits;
use crate::observation::{Observation, Outcome, Reentry};
use crate::results::Location;
use crate::rubric::{Problem, Requirement, Step, Target};
use crate::run::{Runner, Stimulus, Visibility};
use crate::text::{SafeText, fold};
use crate::value::Value;
use std::collections::BTreeMap;

const MOST_NAMED: usize = 4;
/// Each is looked for in every step, and a reply can name any number.
const MOST_FUNCTIONS: usize = 200;
/// Recursion in fewer than one of this many right answers is more likely a special case.
const RAREST: usize = 10;

/// A step that was taken with probes in place.
struct WatchedStep<'a> {
    target: &'a Target,
    limits: &'a Limits,
    step: &'a Step,
    visibility: Visibility,
    seen: &'a Observation,
    passed: bool,
}

impl WatchedStep<'_> {
    /// Whether it came to an ordinary end, right or wrong.
    fn answered(&self) -> bool {
        match self.seen.outcome {
            Outcome::Exited { .. } => self.step.action.program().is_some(),
            _ => self.passed || self.seen.value().is_some(),
        }
    }

    /// A run that was stopped from outside reports nothing, whatever it was doing.
    fn could_report(&self) -> bool {
        self.answered()
            || matches!(self.seen.outcome, Outcome::Threw { .. } | Outcome::Exited { .. })
    }

    fn reentry(&self, key: &str) -> Option<&Reentry> {
        self.seen.reentered.iter().find(|reentry| reentry.key == key)
    }
}

pub fn check(_: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    let steps = relevant_steps(run);
    let functions = reentered_functions(&steps);
    if functions.is_empty() {
        return Ok(without_reentry(runner, run.problem, &steps));
    }
    // With no right answer there are no points to be wrong about.
    if !steps.iter().any(|step| step.passed) {
        return Ok(kept(&functions));
    }

    let (mut solvers, mut dismissals) = (Vec::new(), Vec::new());
    for function in &functions {
        match why_not_the_solution(function, run.problem, &steps) {
            Some(why) => dismissals.push(why),
            None => solvers.push(*function),
        }
    }
    if solvers.is_empty()
        && let Some(why) = dismissals.first()
    {
        return Ok(doubtful(&functions, "The only recursion is in", &format!("which {why}")));
    }
    test_by_cutting(runner, &solvers, &steps)
}

/// Where a function is graded, what `main` does on its own does not count.
fn relevant_steps<'a>(run: &'a ProblemRun) -> Vec<WatchedStep<'a>> {
    let has_calls = run.cases().any(|own| !own.case.runs_program());
    let mut steps = Vec::new();
    for group in run.groups.iter().filter(|own| own.group.repeats().is_none()) {
        for own in &group.cases {
            if (has_calls && own.case.runs_program()) || own.verdict.obstacle().is_some() {
                continue;
            }
            for (step, seen) in own.steps() {
                let (target, limits) = (&group.group.target, &own.case.limits);
                steps.push(WatchedStep {
                    target,
                    limits,
                    step,
                    visibility: Visibility::of(group.group),
                    seen,
                    passed: own.verdict.passed(),
                });
            }
        }
    }
    steps
}

/// Each once, in the order of the text.
fn reentered_functions<'a>(steps: &[WatchedStep<'a>]) -> Vec<&'a Reentry> {
    let mut functions = BTreeMap::new();
    for reentry in steps.iter().flat_map(|step| &step.seen.reentered) {
        functions.insert((&reentry.at, &reentry.key), reentry);
    }
    functions.into_values().take(MOST_FUNCTIONS).collect()
}

fn test_by_cutting(
    runner: &mut Runner,
    solvers: &[&Reentry],
    steps: &[WatchedStep],
) -> Result<RuleFinding> {
    let cut: Vec<String> = solvers.iter().map(|function| function.key.clone()).collect();
    let mut recursive: Vec<&WatchedStep> = steps.iter().filter(|step| step.answered()).collect();
    let right_answers = recursive.iter().filter(|step| step.passed).count();
    recursive.retain(|step| cut.iter().any(|key| step.reentry(key).is_some()));
    // It recurses only where it then fails, as when the base case is right and the rest is not.
    if recursive.is_empty() && steps.iter().any(|step| !step.passed) {
        return Ok(kept(solvers));
    }
    if recursive.len() * RAREST < right_answers {
        return Ok(doubtful(solvers, "Recursion ran in", "but in very few of the cases"));
    }
    for step in recursive {
        let stimulus = Stimulus { cut: &cut, ..Stimulus::of(&step.step.action, step.visibility) };
        if !abridged(runner.observe(step.target, &stimulus, step.limits)?).answers_like(step.seen) {
            return Ok(kept(solvers));
        }
    }
    Ok(doubtful(solvers, "Recursion ran in", "but every answer is the same without it"))
}

fn without_reentry(runner: &Runner, problem: &Problem, steps: &[WatchedStep]) -> RuleFinding {
    let first_answer = steps.iter().find(|step| step.answered());
    let Some(located) = first_answer.and_then(|step| runner.code().code_of(step.target)) else {
        return RuleFinding::Silent;
    };
    if !located.language.can(Capability::WatchRecursion)
        || steps.iter().any(|step| step.seen.untraced)
    {
        let reason = "This code could not be watched for recursion, so a person must look.";
        return RuleFinding::Doubtful(Remark::new(reason));
    }
    let reporting = steps.iter().filter(|step| step.could_report()).count();
    if reporting * 2 <= steps.len() && steps.iter().any(|step| step.passed) {
        return RuleFinding::Doubtful(Remark::new(
            "No recursion was seen, but most cases did not finish.",
        ));
    }
    let Some((function, at)) = problem.target.function.as_ref().zip(located.definition.as_ref())
    else {
        let reason = "No recursion ran: no function ever reached itself.".into();
        return RuleFinding::Broken(Remark {
            reason,
            at: Vec::from_iter(located.definition.clone()),
        });
    };
    let function = (located.language.spec.conventions.spell_function)(&function.name);
    let reason =
        format!("No recursion ran: {function} ({at}) never reached itself, nor did a helper.");
    RuleFinding::Broken(Remark { reason: reason.into(), at: vec![at.clone()] })
}

/// Why a re-entered function may have nothing to do with the solution. It completes "which ...".
fn why_not_the_solution(
    function: &Reentry,
    problem: &Problem,
    steps: &[WatchedStep],
) -> Option<String> {
    if function.discarded {
        return Some("throws away the result of calling itself".to_owned());
    }
    let (mut samples, mut runs, mut runs_it_answered) = (Vec::new(), 0, 0);
    for step in steps {
        if let Some(reentry) = step.reentry(&function.key) {
            samples.extend(reentry.samples.iter().map(Vec::as_slice));
            runs += 1;
            runs_it_answered += usize::from(gave_the_answer(reentry, step.seen));
        }
    }
    let formula = formulas::recognise(&samples)?;
    // The assignment may be to write that very formula.
    let graded = problem.target.function.as_ref();
    if graded.is_some_and(|graded| fold(&graded.name) == fold(&function.name))
        || runs_it_answered * 2 > runs
    {
        return None;
    }
    Some(format!("computes a {formula}"))
}

/// Whether one of the function's results is the number that the step returned or printed.
fn gave_the_answer(reentry: &Reentry, seen: &Observation) -> bool {
    let mut answers = Vec::from_iter(seen.value().and_then(Value::as_f64));
    let digit_runs = seen.stdout.split(|c: char| !c.is_ascii_digit());
    answers.extend(digit_runs.filter_map(|digits| digits.parse::<f64>().ok()));
    reentry.samples.iter().filter_map(|sample| sample.last()).any(|result| answers.contains(result))
}

fn kept(functions: &[&Reentry]) -> RuleFinding {
    RuleFinding::Kept(naming("Recursion ran in", functions, "."))
}

fn doubtful(functions: &[&Reentry], opening: &str, doubt: &str) -> RuleFinding {
    RuleFinding::Doubtful(naming(
        opening,
        functions,
        &format!(", {doubt}. It may not be the solution."),
    ))
}

/// A sentence with the functions' names and places in its middle.
fn naming(opening: &str, functions: &[&Reentry], closing: &str) -> Remark {
    let (mut names, mut places) = (Vec::new(), Vec::new());
    for function in functions.iter().take(MOST_NAMED) {
        let name = SafeText::line(&function.name, 100);
        match function.at.as_ref().map(Location::bounded) {
            Some(at) => {
                names.push(format!("{name} ({at})"));
                places.push(at);
            }
            None => names.push(name.into()),
        }
    }
    Remark { reason: format!("{opening} {}{closing}", names.join(", ")).into(), at: places }
}
