//! Runs one case and gives its verdict.

use super::call::CallJudge;
use super::program::ProgramJudge;
use super::values::Matcher;
use crate::error::Result;
use crate::language::ObstacleKind;
use crate::results::{Cause, Failure, Flag};
use crate::rubric::{Call, CallCheck, Case, Check, Group};
use crate::run::{Observation, Outcome, Session, Site, Stimulus};
use crate::value::{Notation, Value};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Verdict {
    pub finding: Finding,
    /// The run that decided it; `None` for a case that was not run.
    pub observation: Option<Arc<Observation>>,
    pub doubt: Option<Flag>,
    /// Orders failing cases from simplest to most complex.
    pub size: f64,
}

#[derive(Debug, Clone)]
pub enum Finding {
    Passed,
    Failed(Box<Failure>),
    /// Left out after time-outs. It earns nothing.
    NotRun,
    /// It repeats a call that did not return, and counts neither way.
    NotCounted,
}

impl Finding {
    pub(super) fn failed(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl Verdict {
    pub(super) fn without_running(finding: Finding) -> Self {
        Self { finding, observation: None, doubt: None, size: 0.0 }
    }

    pub fn passed(&self) -> bool {
        matches!(self.finding, Finding::Passed)
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Finding::Failed(failure) = &self.finding { Some(failure) } else { None }
    }

    pub fn cause(&self) -> Option<Cause> {
        self.failure().map(|failure| failure.cause)
    }

    pub fn obstacle(&self) -> Option<ObstacleKind> {
        match &self.observation.as_ref()?.outcome {
            Outcome::Blocked(obstacle) => Some(obstacle.kind),
            _ => None,
        }
    }
}

pub fn judge_case(
    session: &mut Session,
    site: Site,
    group: &Group,
    case: &Case,
) -> Result<Verdict> {
    let stimulus = Stimulus::from(&case.check);
    let first = session.observe(site, &stimulus, &case.limits)?;
    let mut verdict = judge_observation(session, site, group, case, Arc::clone(&first))?;
    if let Check::Call(check @ CallCheck { varies: Some(times), .. }) = &case.check {
        let mut has_varied = false;
        for seed in 2..=u64::from(*times) {
            if !verdict.passed() {
                break;
            }
            let again = session.observe(site, &Stimulus { seed, ..stimulus }, &case.limits)?;
            has_varied |= !again.answers_like(&first);
            verdict = judge_observation(session, site, group, case, again)?;
        }
        if verdict.passed() && !has_varied {
            let failure =
                call_judge(session, site, group, case, check).never_varies(&first, *times);
            verdict.finding = Finding::failed(failure);
        }
    }
    if let Finding::Failed(failure) = &mut verdict.finding
        && !matches!(first.outcome, Outcome::Blocked(_))
    {
        failure.advice.extend(case.hint.iter().chain(&group.hint).cloned());
    }
    Ok(verdict)
}

fn judge_observation(
    session: &Session,
    site: Site,
    group: &Group,
    case: &Case,
    observation: Arc<Observation>,
) -> Result<Verdict> {
    let (finding, doubt, size) = match &case.check {
        Check::Call(check) => {
            let failure = call_judge(session, site, group, case, check).failure(&observation);
            let size = match (&observation.shown, &check.call) {
                (Some(text), _) | (None, Call::Expression(text)) => text.len() as f64,
                (None, Call::Arguments(arguments)) => arguments.iter().map(Value::size).sum(),
            };
            (failure.map_or(Finding::Passed, Finding::failed), None, size)
        }
        Check::Program(check) => {
            let language = session.located(site).map_or("", |located| located.language.name());
            let (finding, doubt) =
                ProgramJudge { group, case, check, language }.judge(session, &observation)?;
            (finding, doubt, check.input.stdin.len() as f64)
        }
    };
    Ok(Verdict { finding, observation: Some(observation), doubt, size })
}

fn call_judge<'a>(
    session: &'a Session,
    site: Site,
    group: &'a Group,
    case: &'a Case,
    check: &'a CallCheck,
) -> CallJudge<'a> {
    let language = session.located(site).map(|located| &*located.language);
    let signature = group.target.function.as_ref();
    CallJudge {
        check,
        name: case.name.as_deref(),
        signature,
        function: language
            .zip(signature)
            .map(|(language, f)| language.spell(&f.name))
            .unwrap_or_default(),
        language: language.map_or("", |language| language.name()),
        matcher: Matcher {
            tolerance: group.tolerance,
            notation: language.map_or(Notation::Plain, |language| language.notation()),
        },
        limits: &case.limits,
    }
}
