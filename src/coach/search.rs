//! Looks among a problem's declared inputs for a small one that some code gets wrong.

use super::answer::answered;
use super::simpler;
use crate::judge::case::{Verdict, judge_case};
use crate::results::Cause;
use crate::rubric::{
    CallCheck, Case, Check, Compare, ExitCode, Expect, Group, Pattern, ProgramCheck, Rubric, Space,
};
use crate::run::{Observation, Outcome, Session, Site};
use crate::value::{Type, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What the reference does with a case, if it can be asked.
pub type Reference<'a> = &'a dyn Fn(Site, &Case) -> Option<Arc<Observation>>;

pub struct Search<'a> {
    site: Site,
    group: &'a Group,
    /// Every case that is tried is like this one, but for its input.
    model: Case,
    space: Space<'a>,
    reference: Reference<'a>,
    /// Inputs that have been tried, or must not be.
    excluded: BTreeSet<String>,
    tries_left: usize,
}

/// An input, the case that it makes, and how the code failed that.
pub struct Counterexample {
    input: Vec<Value>,
    pub case: Case,
    pub verdict: Verdict,
}

/// Whether the code ran and failed, other than by using up time or space.
pub fn is_wrong_answer(verdict: &Verdict) -> bool {
    use Cause::*;
    matches!(
        verdict.cause(),
        Some(
            WrongValue
                | WrongOutput
                | WrongExitCode
                | WrongArgument
                | Exception
                | Crash
                | Exited
                | TooDeep
        )
    )
}

impl<'a> Search<'a> {
    /// `None` unless the problem declares inputs for such a case, and each has one right answer.
    pub fn new(
        rubric: &'a Rubric,
        site: Site,
        model: Case,
        reference: Reference<'a>,
    ) -> Option<Self> {
        let problem = &rubric.problems[site.problem];
        let group = &problem.groups[site.group];
        let space = Space::declared(problem, group, &model)?;
        let answering =
            problem.groups.iter().filter(|g| g.target == group.target && g.calls_of.is_none());
        let is_open = group.compare == Compare::Regex
            || answering.flat_map(|group| &group.cases).any(|case| has_many_answers(case, group));
        let excluded = BTreeSet::new();
        (!is_open).then_some(Self { site, group, model, space, reference, excluded, tries_left: 0 })
    }

    pub fn exclude<'c>(&mut self, cases: impl Iterator<Item = &'c Case>) {
        self.excluded.extend(cases.map(|case| case.check.input_key()));
    }

    /// A failure that is known already, if its input is among the declared ones.
    pub fn adopt(&self, case: &Case, verdict: &Verdict) -> Option<Counterexample> {
        let input = self.space.input_of(&case.check)?;
        Some(Counterexample { input, case: case.clone(), verdict: verdict.clone() })
    }

    /// The first failure among a fixed sample of inputs, simplest first, that is simpler than `known`.
    pub fn find(
        &mut self,
        session: &mut Session,
        known: Option<&Counterexample>,
        tries: usize,
    ) -> Option<Counterexample> {
        self.tries_left = tries;
        let mut samples = simpler::samples(&self.space.domains, tries);
        samples.retain(|input| {
            known.is_none_or(|known| simpler::size(input) < simpler::size(&known.input))
        });
        samples.into_iter().find_map(|input| self.attempt(session, input))
    }

    /// Takes each step to a simpler input that still fails, until none does or the tries run out.
    /// A time-out ends it, since each would cost the whole limit.
    pub fn shrink(
        &mut self,
        session: &mut Session,
        mut best: Counterexample,
        tries: usize,
    ) -> Counterexample {
        let domains = self.space.domains.clone();
        self.tries_left = if is_wrong_answer(&best.verdict) { tries } else { 0 };
        loop {
            let mut better = None;
            for input in simpler::steps(&best.input, &domains) {
                better = self.attempt(session, input);
                if better.is_some() || self.tries_left == 0 {
                    break;
                }
            }
            match better {
                Some(better) if is_wrong_answer(&better.verdict) => best = better,
                _ => return best,
            }
        }
    }

    fn attempt(&mut self, session: &mut Session, input: Vec<Value>) -> Option<Counterexample> {
        let case = self.space.case_like(&self.model, &input);
        if self.tries_left == 0 || !self.excluded.insert(case.check.input_key()) {
            return None;
        }
        self.tries_left -= 1;
        let case = self.expecting(&case)?;
        let verdict = judge_case(session, self.site, self.group, &case).ok()?;
        let has_failed = verdict.failure().is_some() && verdict.obstacle().is_none();
        has_failed.then_some(Counterexample { input, case, verdict })
    }

    /// An input that the reference rejects, or cannot finish, is no fair test.
    fn expecting(&mut self, case: &Case) -> Option<Case> {
        let seen = (self.reference)(self.site, case);
        if seen.as_ref().is_none_or(|seen| matches!(seen.outcome, Outcome::Slow)) {
            self.tries_left /= 2;
        }
        let expecting = answered(case, &*seen?)?;
        let exit_code = |case: &Case| match &case.check {
            Check::Program(ProgramCheck { exit_code, .. }) => *exit_code,
            Check::Call(_) => ExitCode::Any,
        };
        (exit_code(case) == exit_code(&expecting)).then_some(expecting)
    }
}

fn has_many_answers(case: &Case, group: &Group) -> bool {
    let is_void = group.target.function.as_ref().is_some_and(|f| f.returns == Type::Void);
    match &case.check {
        Check::Call(CallCheck { varies: Some(_), .. }) => true,
        Check::Call(CallCheck { expect: Expect::Returns(pattern), .. }) => {
            !is_void && !matches!(pattern, Pattern::Equal(_))
        }
        _ => false,
    }
}
