//! Takes a step that has several answers, as a scenario has, apart into plain calls and runs of a
//! program. A second opinion can then hold each against its like.

use super::answers::{GivenAnswer, GivenEnding, input_text};
use crate::judge::checker::{CheckerAnswers, Produce};
use crate::judge::terms::JudgedStep;
use crate::judge::values::Matcher;
use crate::judge::{output, produce, scenario, step::judge_step};
use crate::observation::Observation;
use crate::rubric::{
    Action, ExitCode, ExpectedEnding, ExpectedOutput, Pattern, ProgramInput, Step,
};
use crate::value::Value;
use std::borrow::Cow;

/// One answer of a step, as a step of its own.
pub struct StepPart<'a> {
    pub kind: PartKind,
    pub step: Cow<'a, Step>,
    source: PartSource,
}

/// Parts of one kind are likely to share their labels.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartKind {
    is_text: bool,
    /// The name of a file, or of what a scenario's step calls.
    topic: String,
}

enum PartSource {
    /// The step has no other.
    Whole,
    /// The result of the call, or of the scenario's step at this position.
    Result(Option<usize>),
    Text(Produce),
}

impl<'a> StepPart<'a> {
    pub fn all_of(step: &'a Step) -> Vec<Self> {
        let is_program = step.action.program().is_some();
        let stated: Vec<_> = produce::stated(&step.expected).collect();
        let is_whole = |(own, _): &(Produce, _)| is_program && *own == Produce::Stdout;
        if step.action.script().is_none() && stated.iter().all(is_whole) {
            let kind = PartKind { is_text: is_program, topic: String::new() };
            return vec![Self { kind, step: Cow::Borrowed(step), source: PartSource::Whole }];
        }
        let mut parts = Self::of_scenario(step);
        if let Some(pattern) =
            step.expected.returns().filter(|own| !matches!(own, Pattern::Anything))
        {
            parts.push(Self::result("", step.action.clone(), pattern, None));
        }
        for (produce, expected) in stated {
            let topic = match &produce {
                Produce::Stdout => String::new(),
                other => format!("{other:?}"),
            };
            if let ExpectedOutput::Text(text) = expected {
                parts.push(Self::text(&topic, input_text(step), text.clone(), produce));
            }
        }
        parts
    }

    fn of_scenario(step: &Step) -> Vec<Self> {
        let steps = step.action.script().into_iter().flat_map(|script| &script.steps);
        let (mut parts, input) = (Vec::new(), input_text(step));
        for (position, (own, stated)) in steps.zip(&step.expected.stated).enumerate() {
            if let Some((ExpectedEnding::Returns(pattern), _)) = &stated.ending {
                let action = Action::Call(vec![Value::String(input.clone())]);
                parts.push(Self::result(own.topic(), action, pattern, Some(position)));
            }
            parts.extend(scenario::stated_output(stated).map(|text| {
                Self::text(own.topic(), input.clone(), text, Produce::ScriptStep(position))
            }));
        }
        parts
    }

    fn result(topic: &str, action: Action, pattern: &Pattern, position: Option<usize>) -> Self {
        Self {
            kind: PartKind { is_text: false, topic: topic.to_owned() },
            step: Cow::Owned(Step::call(action, ExpectedEnding::Returns(pattern.clone()))),
            source: PartSource::Result(position),
        }
    }

    fn text(topic: &str, stdin: String, expected: String, produce: Produce) -> Self {
        let input = ProgramInput { stdin, ..ProgramInput::default() };
        Self {
            kind: PartKind { is_text: true, topic: topic.to_owned() },
            step: Cow::Owned(Step::program(input, ExpectedOutput::Text(expected), ExitCode::Any)),
            source: PartSource::Text(produce),
        }
    }

    /// What a failed step gave for each of its parts, or `None` for a part that is right. There is
    /// no list for a step that would fail even if all its parts were forgiven.
    pub fn answers_in(judged: JudgedStep) -> Option<Vec<Option<GivenAnswer>>> {
        let parts = StepPart::all_of(judged.step);
        if let [StepPart { source: PartSource::Whole, .. }] = &parts[..] {
            return Some(vec![Some(GivenAnswer::of(judged)?)]);
        }
        let rest = without_parts(judged.step);
        let verdict = judge_step(JudgedStep { step: &rest, ..judged }, &CheckerAnswers::new());
        if verdict.failure.is_some() {
            return None;
        }
        let mut answers = Vec::new();
        for part in &parts {
            let value = part.given_in(judged.observation)?;
            answers.push(match part.is_met_by(judged, &value) {
                true => None,
                false => Some(GivenAnswer::unless_huge(&part.step, value, GivenEnding::Right)?),
            });
        }
        Some(answers)
    }

    fn given_in(&self, seen: &Observation) -> Option<Value> {
        match &self.source {
            PartSource::Whole | PartSource::Result(None) => seen.value().cloned(),
            PartSource::Result(Some(position)) => {
                seen.script_steps.get(*position)?.value().cloned()
            }
            PartSource::Text(own) => Some(Value::String(produce::given_text(seen, own)?.into())),
        }
    }

    fn is_met_by(&self, judged: JudgedStep, given: &Value) -> bool {
        let comparison = &judged.group.comparison;
        match (&self.step.expected.output, given) {
            (Some(ExpectedOutput::Text(expected)), Value::String(given)) => {
                output::matches(comparison, expected, given)
            }
            _ => self.step.expected.returns().is_some_and(|pattern| {
                Matcher::of(judged.step, comparison.tolerance, judged.conventions)
                    .fits(pattern, given)
            }),
        }
    }
}

/// The step, taking any answer for each of its parts.
fn without_parts(step: &Step) -> Step {
    let mut rest = step.clone();
    let expected = &mut rest.expected;
    let texts = expected.output.iter_mut().chain(&mut expected.stderr);
    for text in texts.chain(expected.writes.values_mut()) {
        if matches!(text, ExpectedOutput::Text(_)) {
            *text = ExpectedOutput::Unblessed;
        }
    }
    let mut endings = vec![&mut expected.ending];
    for stated in &mut expected.stated {
        stated.prints.clear();
        endings.extend(stated.ending.as_mut().map(|(ending, _)| ending));
    }
    for ending in endings {
        if let ExpectedEnding::Returns(pattern) = ending {
            *pattern = Pattern::Anything;
        }
    }
    rest
}
