//! The recursion rule, decided from what ran.
//!
//! Drivers report the functions that were re-entered. To learn whether that recursion is the
//! solution, cases are run again with each re-entry cut short: a real one changes the answers.

use super::case::Verdict;
use super::{arithmetic, mishap};
use crate::error::Result;
use crate::language::locate::fold;
use crate::language::protocol::Reentry;
use crate::results::{Flag, FlagKind, Location, RuleKind};
use crate::rubric::{Case, Check, Problem};
use crate::run::{Observation, Outcome, Session, Site, Stimulus};
use crate::text::SafeText;
use crate::value::Value;
use std::collections::BTreeMap;

const RULE: FlagKind = FlagKind::Rule(RuleKind::Recursion);
const MOST_NAMED: usize = 4;

/// Each finding is worded as a flag is: a reason, and the places that it names.
pub enum Recursion {
    /// The code never gave an answer, so there is nothing to say.
    Unseen,
    Met(Flag),
    Doubtful(Flag),
    Absent(Flag),
}

struct Run<'a> {
    site: Site,
    case: &'a Case,
    passed: bool,
    seen: &'a Observation,
}

impl Run<'_> {
    fn answered(&self) -> bool {
        match self.seen.outcome {
            Outcome::Exited { .. } => matches!(self.case.check, Check::Program(_)),
            _ => self.passed || self.seen.value().is_some(),
        }
    }

    fn reentry(&self, key: &str) -> Option<&Reentry> {
        self.seen.reentered.iter().find(|reentry| reentry.key == key)
    }
}

pub fn judge(
    session: &mut Session,
    index: usize,
    problem: &Problem,
    verdicts: &[Vec<Verdict>],
) -> Result<Recursion> {
    let runs = relevant_runs(index, problem, verdicts);
    let all = runs.iter().flat_map(|run| &run.seen.reentered);
    let functions: BTreeMap<_, &Reentry> =
        all.map(|reentry| ((&reentry.at, &reentry.key), reentry)).collect();
    let functions: Vec<&Reentry> = functions.into_values().collect();
    if functions.is_empty() {
        return Ok(without_reentry(session, problem, &runs));
    }
    let met = |functions: &[&Reentry]| Recursion::Met(naming(functions, "Recursion ran in {}."));
    // With no right answer there are no points to be wrong about.
    if !runs.iter().any(|run| run.passed) {
        return Ok(met(&functions));
    }

    let (mut solvers, mut excuses) = (Vec::new(), Vec::new());
    for function in &functions {
        match excuse(function, problem, &runs) {
            Some(excuse) => excuses.push(excuse),
            None => solvers.push(*function),
        }
    }
    let doubtful = |functions: &[&Reentry], sentence: &str| {
        Ok(Recursion::Doubtful(naming(functions, sentence)))
    };
    if let ([], [excuse, ..]) = (&solvers[..], &excuses[..]) {
        return doubtful(
            &functions,
            &format!("The only recursion is in {{}}, which {excuse}. It may not be the solution."),
        );
    }
    let cut: Vec<String> = solvers.iter().map(|function| function.key.clone()).collect();
    let answered = || runs.iter().filter(|run| run.answered());
    let recursive: Vec<&Run> =
        answered().filter(|run| cut.iter().any(|key| run.reentry(key).is_some())).collect();
    if recursive.is_empty() && runs.iter().any(|run| !run.passed) {
        return Ok(met(&solvers));
    }
    if recursive.len() * 10 < answered().filter(|run| run.passed).count() {
        return doubtful(
            &solvers,
            "Recursion ran in {}, but in very few of the cases. It may not be the solution.",
        );
    }
    for run in recursive {
        let stimulus = Stimulus { cut: &cut, ..Stimulus::from(&run.case.check) };
        if !session.observe(run.site, &stimulus, &run.case.limits)?.answers_like(run.seen) {
            return Ok(met(&solvers));
        }
    }
    doubtful(
        &solvers,
        "Recursion ran in {}, but every answer is the same without it. It may not be the solution.",
    )
}

/// Where a function is graded, what `main` does on its own does not count.
fn relevant_runs<'a>(
    index: usize,
    problem: &'a Problem,
    verdicts: &'a [Vec<Verdict>],
) -> Vec<Run<'a>> {
    let is_call = |case: &Case| matches!(case.check, Check::Call(_));
    let has_calls = problem.groups.iter().flat_map(|group| &group.cases).any(is_call);
    let mut runs = Vec::new();
    for (position, (group, verdicts)) in problem.groups.iter().zip(verdicts).enumerate() {
        for (case, verdict) in group.cases.iter().zip(verdicts) {
            let counts = group.calls_of.is_none()
                && is_call(case) == has_calls
                && verdict.obstacle().is_none();
            if let Some(seen) = verdict.observation.as_deref().filter(|_| counts) {
                runs.push(Run {
                    site: Site { problem: index, group: position },
                    case,
                    passed: verdict.passed(),
                    seen,
                });
            }
        }
    }
    runs
}

fn without_reentry(session: &Session, problem: &Problem, runs: &[Run]) -> Recursion {
    // A run that was stopped from outside reports nothing, whatever it was doing.
    let was_watched = |run: &&Run| {
        run.answered() || matches!(run.seen.outcome, Outcome::Threw { .. } | Outcome::Exited { .. })
    };
    let Some(first) = runs.iter().find(|run| run.answered()) else { return Recursion::Unseen };
    let located = session.located(first.site);
    // A language that the rubric defines has no probes at all.
    let has_probes = located.is_some_and(|located| located.language.grammar().is_some());
    if !has_probes || runs.iter().any(|run| run.seen.untraced) {
        return Recursion::Doubtful(Flag::new(
            RULE,
            "This code could not be watched for recursion, so a person must look.",
        ));
    }
    if runs.iter().filter(was_watched).count() * 2 <= runs.len()
        && runs.iter().any(|run| run.passed)
    {
        return Recursion::Doubtful(Flag::new(
            RULE,
            "No recursion was seen, but most cases did not finish.",
        ));
    }
    let at = located.and_then(|located| located.found.definition.clone());
    let function = located
        .zip(problem.target.function.as_ref())
        .map(|(found, f)| found.language.spell(&f.name));
    let reason = match (function, &at) {
        (Some(function), Some(at)) => {
            format!("No recursion ran: {function} ({at}) never reached itself, nor did a helper.")
        }
        _ => "No recursion ran: no function ever reached itself.".to_owned(),
    };
    Recursion::Absent(Flag { at: Vec::from_iter(at), ..Flag::new(RULE, reason) })
}

/// Why a re-entered function may have nothing to do with the solution.
fn excuse(function: &Reentry, problem: &Problem, runs: &[Run]) -> Option<String> {
    if function.discarded {
        return Some("throws away the result of calling itself".to_owned());
    }
    let sampled: Vec<(&Run, &Reentry)> =
        runs.iter().filter_map(|run| Some((run, run.reentry(&function.key)?))).collect();
    let samples: Vec<&[f64]> =
        sampled.iter().flat_map(|(_, seen)| &seen.samples).map(Vec::as_slice).collect();
    let formula = arithmetic::recognise(&samples)?;
    // The assignment may be to write that very formula.
    let is_graded = problem
        .target
        .function
        .as_ref()
        .is_some_and(|graded| fold(&graded.name) == fold(&function.name));
    let gives_answer = |(run, seen): &&(&Run, &Reentry)| {
        let printed = run
            .seen
            .stdout
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok());
        let mut answers = run.seen.value().and_then(Value::as_f64).into_iter().chain(printed);
        answers.any(|answer| seen.samples.iter().any(|sample| sample.last() == Some(&answer)))
    };
    let is_solution = is_graded || sampled.iter().filter(gives_answer).count() * 2 > sampled.len();
    (!is_solution).then(|| format!("computes a {formula}"))
}

/// `sentence` with its `{}` replaced by the functions' names and places.
fn naming(functions: &[&Reentry], sentence: &str) -> Flag {
    let shown = || functions.iter().take(MOST_NAMED);
    let place = |function: &Reentry| function.at.as_ref().map(mishap::safe_location);
    let name = |function: &&Reentry| {
        let place = place(function).map(|at| format!(" ({at})")).unwrap_or_default();
        format!("{}{place}", SafeText::line(&function.name, 100))
    };
    let at: Vec<Location> = shown().filter_map(|function| place(function)).collect();
    Flag {
        at,
        ..Flag::new(RULE, sentence.replace("{}", &shown().map(name).collect::<Vec<_>>().join(", ")))
    }
}
