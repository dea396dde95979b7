//! Judges a run of a whole program: its output and its exit code.

use super::checker::{CheckerAnswers, Produce};
use super::terms::{JudgedStep, StepVerdict};
use super::transcript::{Agreement, Conversation, as_seen};
use super::{output, produce, text};
use crate::observation::Outcome;
use crate::results::{Cause, Failure, Flag, FlagKind};
use crate::rubric::{ExitCode, ExpectedOutput, ProgramInput};
use crate::text::{SafeText, count};

const LATE_ERROR: &str = "The output was right, but then the program failed, as it does when it asks for \
    more input.";
const FAILING_EXIT_CODE: &str = "The output is right, and counted, but the program's exit code says that it failed. \
    A group's `exit_code` settles this for everyone.";
const EXTRA_PROMPTS: &str = "The answers are right, but the program also prints prompts or labels that the cases do not \
    expect.";
const PROMPT_ORDER: &str = "The words are right, but prompts and input come in another order.";

pub fn has_output_to_judge(judged: JudgedStep) -> bool {
    exit_code(judged).is_some() || threw_after_printing(judged)
}

pub fn verdict(judged: JudgedStep, input: &ProgramInput, checker: &CheckerAnswers) -> StepVerdict {
    let subject = subject(judged, input);
    let Some(code) = exit_code(judged) else {
        let mut verdict = StepVerdict::failed(judged.without_answer(&subject));
        if failed_late(judged) && output_verdict(judged, input, checker).failure.is_none() {
            verdict.doubt = Some(Flag::new(FlagKind::LateError, LATE_ERROR));
        }
        return verdict;
    };
    let wanted = judged.step.expected.exit_code().unwrap_or_default();
    let mut verdict = output_verdict(judged, input, checker);
    if let Some(failure) = &mut verdict.failure {
        if matches!(judged.observation.outcome, Outcome::Threw { .. }) {
            failure.advice.insert(0, judged.without_answer("It").message);
        } else if code != 0 && wanted != ExitCode::Is(code) && wanted != ExitCode::Nonzero {
            failure.advice.push(format!("It ended with exit code {code}.").into());
        }
        // It would fail even if its output were forgiven.
        verdict.doubt.take_if(|_| !ends_as_expected(judged));
        return verdict;
    }
    match wanted {
        ExitCode::Is(wanted) if wanted != code => {
            let message = format!("{subject} ended with exit code {code}, expected {wanted}");
            verdict.failure = Some(Failure::new(Cause::WrongExitCode, message));
        }
        ExitCode::Nonzero if code == 0 => {
            let message = format!("{subject} ended with exit code 0, expected any other");
            verdict.failure = Some(Failure::new(Cause::WrongExitCode, message));
        }
        ExitCode::Unstated if code != 0 => {
            verdict.doubt = Some(Flag::new(FlagKind::ExitCode, FAILING_EXIT_CODE))
        }
        _ => {}
    }
    verdict
}

/// `None` for a program that did not come to an end that the step could expect.
fn exit_code(judged: JudgedStep) -> Option<i32> {
    let wanted = judged.step.expected.exit_code();
    let expects_one = matches!(wanted, Some(ExitCode::Is(1) | ExitCode::Nonzero));
    match judged.observation.outcome {
        // Java and Python exit with 1 after an uncaught exception.
        Outcome::Threw { .. } if expects_one => Some(1),
        _ => judged.observation.exit_code(),
    }
}

pub fn ends_as_expected(judged: JudgedStep) -> bool {
    exit_code(judged).is_some_and(|code| allows(judged, code))
}

/// Whether it printed and then threw, where a quiet end would have done.
pub fn failed_late(judged: JudgedStep) -> bool {
    threw_after_printing(judged) && allows(judged, 0)
}

fn allows(judged: JudgedStep, code: i32) -> bool {
    match judged.step.expected.exit_code() {
        Some(ExitCode::Is(wanted)) => code == wanted,
        Some(ExitCode::Nonzero) => code != 0,
        _ => true,
    }
}

fn threw_after_printing(judged: JudgedStep) -> bool {
    matches!(judged.observation.outcome, Outcome::Threw { .. })
        && !(judged.observation.stdout.is_empty() && judged.observation.written.is_empty())
}

/// Such as `first: with input "3", the program`.
fn subject(judged: JudgedStep, input: &ProgramInput) -> String {
    let mut given = Vec::new();
    if !input.arguments.is_empty() {
        given.push(format!("arguments {}", SafeText::line(&format!("{:?}", input.arguments), 300)));
    }
    if let Some(bytes) = &input.stdin_bytes {
        given.push(format!("{} of input", count(bytes.0.len(), "byte")));
    }
    given.extend(judged.inputs_in_words(&input.stdin));
    let given = if given.is_empty() { "no input".to_owned() } else { given.join(" and ") };
    judged.named(&format!("with {given}, the program"))
}

fn output_verdict(
    judged: JudgedStep,
    input: &ProgramInput,
    checker: &CheckerAnswers,
) -> StepVerdict {
    let mut verdict = match &judged.step.expected.output {
        None | Some(ExpectedOutput::Unblessed | ExpectedOutput::Binary(_)) => {
            StepVerdict::default()
        }
        Some(ExpectedOutput::Text(expected)) => text_verdict(judged, input, expected, checker),
        Some(ExpectedOutput::Transcript(expected)) => transcript_verdict(judged, input, expected),
    };
    // What forgiving the printed text would not mend is the more useful thing to show.
    if (verdict.failure.is_none() || verdict.doubt.is_some())
        && let Some(failure) = produce::failure(judged, &|| subject(judged, input).into(), checker)
    {
        verdict = StepVerdict::failed(failure);
    }
    verdict
}

fn text_verdict(
    judged: JudgedStep,
    input: &ProgramInput,
    expected: &str,
    checker: &CheckerAnswers,
) -> StepVerdict {
    let printed = &judged.observation.stdout;
    let answer = checker.get(&Produce::Stdout);
    let Some(failure) = text::mismatch(judged, expected, printed, answer) else {
        return StepVerdict::default();
    };
    let mut verdict = StepVerdict::failed(wrong_output(judged, input, failure));
    if answer.is_none() && output::only_adds_prompts(expected, printed) {
        verdict.doubt = Some(Flag::new(FlagKind::ExtraPrompts, EXTRA_PROMPTS));
    }
    verdict
}

fn transcript_verdict(
    judged: JudgedStep,
    input: &ProgramInput,
    expected: &[String],
) -> StepVerdict {
    let seen = judged.observation;
    let conversation =
        Conversation { expected, stdout: &seen.stdout, typed_at: seen.typed_at.as_deref() };
    let agreement = conversation.agreement(&judged.group.comparison);
    if agreement == Agreement::Same {
        return StepVerdict::default();
    }
    let printed = as_seen(&conversation.pieces(), &input.stdin);
    let difference = text::difference(judged, &as_seen(expected, &input.stdin), &printed);
    let mut failure = wrong_output(judged, input, difference);
    if agreement == Agreement::Different {
        return StepVerdict::failed(failure);
    }
    failure.advice = vec!["Print each prompt, and flush it, before reading its answer.".into()];
    StepVerdict {
        doubt: Some(Flag::new(FlagKind::PromptOrder, PROMPT_ORDER)),
        ..StepVerdict::failed(failure)
    }
}

fn wrong_output(judged: JudgedStep, input: &ProgramInput, difference: Failure) -> Failure {
    let message = format!("{} printed the wrong output", subject(judged, input));
    Failure { message: message.into(), ..difference }
}
