//! A problem, its groups and their cases, each beside what came of it.

use crate::judge::GivenAnswer;
use crate::observation::{Observation, ObstacleKind, Outcome};
use crate::results::{Cause, Failure, Flag};
use crate::rubric::{Case, Group, Problem, Scoring, Step};
use crate::run::Runner;
use crate::text::SafeText;
use std::sync::Arc;

const TIME_OUTS_IN_A_ROW: usize = 3;

pub struct ProblemRun<'a> {
    pub problem: &'a Problem,
    pub groups: Vec<GroupRun<'a>>,
}

pub struct GroupRun<'a> {
    pub group: &'a Group,
    pub cases: Vec<CaseRun>,
    /// What is to be said of the group as a whole.
    pub notes: Vec<SafeText>,
}

/// It holds its case, so a kind of group may learn what its cases are only by running them.
#[derive(Debug, Clone)]
pub struct CaseRun {
    pub case: Arc<Case>,
    pub verdict: Verdict,
}

#[derive(Debug, Clone)]
pub struct Verdict {
    pub status: CaseStatus,
    /// One for each step that was taken, [abridged](super::abridged). The last decided the case.
    pub observations: Vec<Arc<Observation>>,
    pub doubts: Vec<Flag>,
    /// The position of the step at which a scenario failed, where that is known.
    pub failed_script_step: Option<usize>,
    /// Orders failing cases from simplest to most complex.
    pub size: f64,
    /// The answer to each part of the step that failed, until the group has had its second opinion.
    pub given: Option<Arc<[Option<GivenAnswer>]>>,
}

#[derive(Debug, Clone)]
pub enum CaseStatus {
    Passed,
    Failed(Box<Failure>),
    /// Left out after time-outs. It earns nothing.
    NotRun,
    /// It repeats a call that did not return, and counts neither way.
    NotCounted,
}

impl ProblemRun<'_> {
    /// This run as if its hidden groups had no cases. All that a student is told comes from here.
    pub fn without_hidden_cases(&self) -> Self {
        let mut groups = Vec::new();
        for GroupRun { group, cases, .. } in &self.groups {
            let cases = if group.hidden { Vec::new() } else { cases.clone() };
            groups.push(GroupRun { cases, ..GroupRun::new(group) });
        }
        Self { problem: self.problem, groups }
    }

    pub fn cases(&self) -> impl Iterator<Item = &CaseRun> {
        self.groups.iter().flat_map(|group| &group.cases)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.cases().map(|run| &run.verdict)
    }
}

/// Scenarios are those of the submission's language.
pub fn cases_met<'a>(runner: &Runner, group: &'a Group) -> &'a [Arc<Case>] {
    match runner.code().code_of(&group.target) {
        Some(located) => group.cases_in(&located.language.name),
        None => group.cases(),
    }
}

impl<'a> GroupRun<'a> {
    pub fn new(group: &'a Group) -> Self {
        Self { group, cases: Vec::new(), notes: Vec::new() }
    }

    pub fn add(&mut self, case: &Arc<Case>, verdict: Verdict) {
        self.cases.push(CaseRun { case: Arc::clone(case), verdict });
    }

    pub fn verdicts(&self) -> impl DoubleEndedIterator<Item = &Verdict> {
        self.cases.iter().map(|run| &run.verdict)
    }

    /// How many time-outs in a row leave the rest of the cases unrun.
    pub fn time_outs_allowed(&self) -> usize {
        match self.group.scoring {
            // The next scenario or test may well not reach the method that hangs.
            Scoring::PerCase if !self.group.scenario_files().is_empty() => usize::MAX,
            Scoring::PerCase if self.group.suite().is_some() => usize::MAX,
            Scoring::PerCase => TIME_OUTS_IN_A_ROW,
            // One already decides the group.
            Scoring::AllOrNothing => 1,
        }
    }

    /// Whether the cases so far end in enough time-outs to leave the rest.
    pub fn has_given_up(&self) -> bool {
        let enough = self.time_outs_allowed();
        let latest = self.verdicts().rev().take(enough);
        latest.take_while(|verdict| verdict.is_lost_to_time()).count() == enough
    }
}

impl CaseRun {
    /// Of its weight. Only a test that gives partial credit earns some and not all.
    pub fn earned(&self) -> usize {
        let weight = self.case.weight();
        match self.verdict.observation().map(|seen| &seen.outcome) {
            _ if self.verdict.passed() => weight,
            Some(Outcome::Failed { credit: Some(share), .. }) => {
                (weight as f64 * share.clamp(0.0, 1.0)).round() as usize
            }
            _ => 0,
        }
    }

    /// Each step that was taken, with what it did.
    pub fn steps(&self) -> impl Iterator<Item = (&Step, &Observation)> {
        self.case.steps.iter().zip(self.verdict.observations.iter().map(Arc::as_ref))
    }
}

impl Verdict {
    /// With nothing observed yet.
    pub(super) fn new(status: CaseStatus) -> Self {
        Self {
            status,
            observations: Vec::new(),
            doubts: Vec::new(),
            failed_script_step: None,
            size: 0.0,
            given: None,
        }
    }

    pub fn passed(&self) -> bool {
        matches!(self.status, CaseStatus::Passed)
    }

    pub fn is_counted(&self) -> bool {
        !matches!(self.status, CaseStatus::NotCounted)
    }

    pub fn was_left_unrun(&self) -> bool {
        matches!(self.status, CaseStatus::NotRun)
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let CaseStatus::Failed(failure) = &self.status { Some(failure) } else { None }
    }

    pub fn cause(&self) -> Option<Cause> {
        self.failure().map(|failure| failure.cause)
    }

    /// What the deciding step did; `None` for a case that was not run.
    pub fn observation(&self) -> Option<&Observation> {
        self.observations.last().map(Arc::as_ref)
    }

    /// What the step of a scenario that failed did, or else what the deciding step did.
    pub fn deciding(&self) -> Option<&Observation> {
        let seen = self.observation()?;
        Some(self.failed_script_step.and_then(|at| seen.script_steps.get(at)).unwrap_or(seen))
    }

    pub fn obstacle(&self) -> Option<ObstacleKind> {
        Some(self.observation()?.obstacle()?.kind)
    }

    /// Whether any of the student's code ran.
    pub fn ran_code(&self) -> bool {
        self.observations.first().is_some_and(|seen| seen.obstacle().is_none())
    }

    /// Whether the code ran and failed, other than by using up time or space.
    pub fn is_wrong_answer(&self) -> bool {
        let fails_outright = matches!(
            self.cause(),
            Some(Cause::Exception | Cause::Crash | Cause::Exited | Cause::TooDeep)
        );
        fails_outright || self.is_mismatch()
    }

    /// Whether the code came to an end with an answer, and the answer was wrong.
    pub fn is_mismatch(&self) -> bool {
        matches!(
            self.cause(),
            Some(
                Cause::WrongValue
                    | Cause::WrongOutput
                    | Cause::WrongArgument
                    | Cause::WrongExitCode
                    | Cause::FailedTest
            )
        )
    }

    fn is_lost_to_time(&self) -> bool {
        self.was_left_unrun() || self.cause() == Some(Cause::TooSlow)
    }
}
