//! Looks among a problem's declared inputs for a small one that some code gets wrong.
//!
//! The reference says what is right for each input. A search is bounded by a count of tries and not
//! by time, so the same code is always shown the same input.

use super::answer::answered;
use super::simpler;
use super::solution::RunningSolution;
use crate::files;
use crate::groups::{CaseRun, Verdict, run_alone};
use crate::limits::Limits;
use crate::observation::{Observation, Outcome};
use crate::rubric::{Case, Compare, Group, InputSpace, Pattern, Problem, Step};
use crate::run::{Runner, Stimulus, Visibility};
use crate::value::{Type, Value};
use std::collections::BTreeSet;

/// Making an input again uses up no try, and a long list of equal items can be shortened to the
/// same one in as many ways as it has items. So that work is bounded too, in bytes of input.
const MOST_REPEATED: usize = 16 << 20;

/// Gives the reference, if it can be had. It is not started until an input is tried.
pub type FindReference<'a> = &'a dyn Fn() -> Option<&'a RunningSolution>;

pub struct InputSearch<'a> {
    group: &'a Group,
    /// Every step that is tried is like this one, but for its input.
    model: &'a Step,
    limits: Limits,
    space: InputSpace<'a>,
    reference: FindReference<'a>,
    /// Hashes of the inputs that have been tried, or must not be.
    excluded: BTreeSet<String>,
    tries_left: usize,
    repeated: usize,
}

/// An input, the case that it makes, and how the code failed that.
pub struct Counterexample {
    input: Vec<Value>,
    pub case: Case,
    pub verdict: Verdict,
}

impl<'a> InputSearch<'a> {
    /// `None` unless the problem declares inputs for such a step, and each has one right answer.
    pub fn new(
        problem: &'a Problem,
        group: &'a Group,
        model: &'a Step,
        limits: Limits,
        reference: FindReference<'a>,
    ) -> Option<Self> {
        let space = InputSpace::declared(problem, group, model)?;
        if has_many_answers(problem, group) {
            return None;
        }
        Some(Self {
            group,
            model,
            limits,
            space,
            reference,
            excluded: BTreeSet::new(),
            tries_left: 0,
            repeated: 0,
        })
    }

    pub fn exclude<'c>(&mut self, cases: impl Iterator<Item = &'c Case>) {
        self.excluded.extend(cases.map(|case| files::hash(case.input_key())));
    }

    /// A failure that is known already, if its input is among the declared ones.
    pub fn adopt(&self, failed: &CaseRun) -> Option<Counterexample> {
        let input = self.space.input_of(&failed.case)?;
        Some(Counterexample {
            input,
            case: Case::clone(&failed.case),
            verdict: failed.verdict.clone(),
        })
    }

    /// The first failure among a fixed sample of inputs, simplest first. Only those simpler than
    /// `known` are tried.
    pub fn find(
        &mut self,
        runner: &mut Runner,
        known: Option<&Counterexample>,
        tries: usize,
    ) -> Option<Counterexample> {
        self.tries_left = tries;
        let mut samples = simpler::samples(&self.space.domains, tries);
        if let Some(known) = known {
            samples.retain(|input| simpler::size(input) < simpler::size(&known.input));
        }
        samples.into_iter().find_map(|input| self.attempt(runner, input))
    }

    /// Takes each step to a simpler input that still fails, until none does or the tries run out.
    /// A time-out ends it, since each would cost the whole limit.
    pub fn shrink(
        &mut self,
        runner: &mut Runner,
        mut best: Counterexample,
        tries: usize,
    ) -> Counterexample {
        self.tries_left = if best.verdict.is_wrong_answer() { tries } else { 0 };
        while let Some(better) = self.one_step_simpler(runner, &best.input) {
            if !better.verdict.is_wrong_answer() {
                break;
            }
            best = better;
        }
        best
    }

    fn one_step_simpler(&mut self, runner: &mut Runner, input: &[Value]) -> Option<Counterexample> {
        // Copied, since the steps borrow them while each attempt changes the search.
        let domains = self.space.domains.clone();
        for simpler in simpler::steps(input, &domains) {
            let failure = self.attempt(runner, simpler);
            if failure.is_some() || self.tries_left == 0 {
                return failure;
            }
        }
        None
    }

    /// The code's failure on this input, if it is a new and fair one and the code does fail.
    fn attempt(&mut self, runner: &mut Runner, input: Vec<Value>) -> Option<Counterexample> {
        if self.tries_left == 0 {
            return None;
        }
        let unanswered = Case::of_step(self.space.step_like(self.model, &input), self.limits);
        let key = unanswered.input_key();
        if !self.excluded.insert(files::hash(&key)) {
            self.repeated += key.len();
            if self.repeated > MOST_REPEATED {
                self.tries_left = 0;
            }
            return None;
        }
        self.tries_left -= 1;
        let step = self.answered_by_reference(unanswered.only_step()?)?;
        let case = unanswered.with_step(step);
        // What is found is shown, even where the group that judges it is hidden.
        let verdict = run_alone(runner, self.group, &case, Visibility::Visible).ok()?;
        if verdict.failure().is_none() || verdict.obstacle().is_some() {
            return None;
        }
        Some(Counterexample { input, case, verdict })
    }

    /// An input that the reference rejects, or cannot finish, is no fair test.
    fn answered_by_reference(&mut self, step: &Step) -> Option<Step> {
        let seen = self.ask_reference(step);
        // Each such input costs the whole time limit, so few more are tried.
        if seen.as_ref().is_none_or(|seen| seen.outcome == Outcome::Slow) {
            self.tries_left /= 2;
        }
        let answered = answered(step, &seen?)?;
        // A program rejects an input by ending with another code than the case asks for.
        let is_accepted = answered.expected.exit_code() == step.expected.exit_code();
        if is_accepted { Some(answered) } else { None }
    }

    fn ask_reference(&self, step: &Step) -> Option<Observation> {
        let mut runner = (self.reference)()?.runner();
        let stimulus = Stimulus::of(step, Visibility::Visible);
        runner.observe(&self.group.target, &stimulus, &self.limits).ok()
    }
}

/// Whether any case of the group's code admits several answers. Then a student's that differs from
/// the reference's may be right too.
fn has_many_answers(problem: &Problem, group: &Group) -> bool {
    if group.comparison.output == Compare::Regex {
        return true;
    }
    let is_void =
        group.target.function.as_ref().is_some_and(|function| function.returns == Type::Void);
    for other in problem.groups() {
        // Repeated calls, like those of a function that returns nothing, accept any result only
        // because they are about the arguments.
        if other.target.id != group.target.id || other.repeats().is_some() {
            continue;
        }
        if other.cases().iter().any(|case| case.varies.is_some()) {
            return true;
        }
        if !is_void && other.steps().any(accepts_several_results) {
            return true;
        }
    }
    false
}

fn accepts_several_results(step: &Step) -> bool {
    step.expected.returns().is_some_and(|pattern| !matches!(pattern, Pattern::Equal(_)))
}
