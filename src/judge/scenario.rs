//! Judges a scenario's steps in order, and tells its story up to the first that fails.

use super::call::{self, WantedEnding};
use super::checker::{CheckerAnswers, Produce};
use super::terms::{JudgedStep, StepVerdict};
use super::{produce, text};
use crate::language::{Script, ScriptStep};
use crate::observation::{Observation, Obstacle, Outcome};
use crate::results::{Cause, Failure};
use crate::rubric::StatedResults;
use crate::text::SafeText;

pub const LAST_STEP: &str = "The last step";
/// Enough for any case that a person would type, and a bound on what a result stores.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 500;

pub fn verdict(judged: JudgedStep, script: &Script, checker: &CheckerAnswers) -> StepVerdict {
    let seen = judged.observation;
    if let Some(obstacle) = seen.obstacle().filter(|_| seen.script_steps.is_empty()) {
        let failure = judged.without_answer(LAST_STEP);
        return match blocked_step(obstacle, script) {
            Some(position) => failed_at(judged, script, position, failure),
            None => StepVerdict::failed(failure),
        };
    }
    for (position, step) in seen.script_steps.iter().enumerate() {
        if let Some(failure) = failure_of_step(judged, position, step, checker) {
            return failed_at(judged, script, position, failure);
        }
    }
    let taken = seen.script_steps.len();
    let has_returned = seen.value().is_some();
    let failure = match (taken < script.steps.len(), has_returned) {
        (false, true) => match produce::failure(judged, &|| "The case".into(), checker) {
            Some(failure) => failure,
            None => return StepVerdict::default(),
        },
        // As a destructor does that frees something twice.
        (false, false) => judged.without_answer("After the last step, cleaning up"),
        (true, false) if seen.outcome == Outcome::Input => Failure::new(
            Cause::WaitedForInput,
            format!("{LAST_STEP} waited for input, but is not meant to read any."),
        ),
        (true, false) => judged.without_answer(LAST_STEP),
        (true, true) => Failure::new(
            Cause::Crash,
            "The last step could not be taken: the case ended before it.",
        ),
    };
    failed_at(judged, script, taken, failure)
}

/// How a step that came to an end differs from what its file states.
fn failure_of_step(
    judged: JudgedStep,
    position: usize,
    seen: &Observation,
    checker: &CheckerAnswers,
) -> Option<Failure> {
    let stated = judged.step.expected.stated.get(position);
    let expected = stated.and_then(|stated| stated.ending.as_ref()).map(|(ending, _)| ending);
    let of_step = JudgedStep { observation: seen, ..judged };
    call::wrong_ending(of_step, WantedEnding { subject: &|| LAST_STEP.into(), expected }).or_else(
        || {
            let expected = stated_output(stated?)?;
            let answer = checker.get(&Produce::ScriptStep(position));
            let failure = text::mismatch(judged, &expected, &seen.stdout, answer)?;
            Some(Failure {
                message: format!("{LAST_STEP} printed the wrong output").into(),
                ..failure
            })
        },
    )
}

/// `None` for a step whose printing is not judged.
pub fn stated_output(stated: &StatedResults) -> Option<String> {
    let lines = stated.prints.iter().flat_map(|(line, _)| [line, "\n"]);
    (!stated.prints.is_empty()).then(|| lines.collect())
}

/// A linker names what is missing, but no line.
fn blocked_step(obstacle: &Obstacle, script: &Script) -> Option<usize> {
    obstacle.step.or_else(|| {
        let name = obstacle.lacks.as_ref()?;
        script.steps.iter().position(|step| step.names().any(|own| own == name))
    })
}

/// `position` is past the steps for a case that failed after them all.
fn failed_at(
    judged: JudgedStep,
    script: &Script,
    position: usize,
    mut failure: Failure,
) -> StepVerdict {
    let steps = &script.steps[..script.steps.len().min(position.saturating_add(1))];
    let name = SafeText::line(judged.case.name.as_deref().unwrap_or("A scenario"), 200);
    let mut story = format!("{name}:\n{}", listing(steps));
    let earlier = judged.observation.script_steps.iter().zip(1..=position);
    let thrown = earlier.filter(|(seen, _)| matches!(seen.outcome, Outcome::Threw { .. }));
    let thrown: Vec<String> = thrown.map(|(_, number)| number.to_string()).collect();
    match &thrown[..] {
        [] => {}
        [one] => story += &format!("Step {one} threw, as it should.\n"),
        _ => story += &format!("Steps {} threw, as they should.\n", thrown.join(", ")),
    }
    let typed: String = steps.iter().map(|step| step.stdin.as_str()).collect();
    let given = judged.inputs_in_words(&typed);
    if !given.is_empty() {
        story += &format!("It was given {}.\n", given.join(" and "));
    }
    failure.message = format!("{story}{}", failure.message).into();
    StepVerdict { failed_script_step: Some(position), ..StepVerdict::failed(failure) }
}

/// The code alone, so that it can be pasted.
fn listing(steps: &[ScriptStep]) -> String {
    let lines: Vec<&str> = steps.iter().flat_map(|step| step.code.lines()).collect();
    let left_out = lines.len().saturating_sub(MOST_LINES);
    let mut listing = String::new();
    if left_out > 0 {
        listing += &format!("    [{left_out} earlier lines]\n");
    }
    for line in &lines[left_out..] {
        listing += &format!("    {}\n", SafeText::block(line, LONGEST_LINE));
    }
    listing
}
