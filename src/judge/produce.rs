//! Judges what a step gives besides its result: what it prints, its standard error and its files.

use super::checker::{CheckerAnswers, Produce};
use super::terms::JudgedStep;
use super::{bytes, text};
use crate::observation::Observation;
use crate::results::{Cause, Failure};
use crate::rubric::{Expected, ExpectedOutput};
use crate::text::{SafeText, from_output};
use std::borrow::Cow;

const LONGEST_NAME: usize = 200;
const MOST_FILES_NAMED: usize = 5;

/// In the order in which they are judged.
pub fn stated(expected: &Expected) -> impl Iterator<Item = (Produce, &ExpectedOutput)> {
    let stdout = expected.output.iter().map(|own| (Produce::Stdout, own));
    let files = expected.writes.iter().map(|(name, own)| (Produce::File(name.clone()), own));
    stdout.chain(files).chain(expected.stderr.iter().map(|own| (Produce::Stderr, own)))
}

/// `None` for a file that was not written, or a step that was not taken.
pub fn given_text<'a>(seen: &'a Observation, produce: &Produce) -> Option<Cow<'a, str>> {
    Some(match produce {
        Produce::Stdout => Cow::from(&seen.stdout),
        Produce::Stderr => Cow::from(&seen.stderr),
        Produce::ScriptStep(position) => Cow::from(&seen.script_steps.get(*position)?.stdout),
        Produce::File(name) => from_output(&seen.written.get(name)?.0).into(),
    })
}

fn given_bytes<'a>(seen: &'a Observation, produce: &Produce) -> Cow<'a, [u8]> {
    let bytes = match produce {
        Produce::Stdout => seen.stdout_bytes.as_ref(),
        Produce::File(name) => seen.written.get(name),
        Produce::Stderr | Produce::ScriptStep(_) => None,
    };
    match bytes {
        Some(bytes) => Cow::from(&bytes.0),
        None => given_text(seen, produce).unwrap_or_default().into_owned().into_bytes().into(),
    }
}

/// The first that is wrong. A program's printed text is left to `program`, which has more to say.
pub fn failure(
    judged: JudgedStep,
    subject: &dyn Fn() -> SafeText,
    checker: &CheckerAnswers,
) -> Option<Failure> {
    let seen = judged.observation;
    let is_program = judged.step.action.program().is_some();
    stated(&judged.step.expected).find_map(|(produce, expected)| {
        if let Produce::File(name) = &produce
            && !seen.written.contains_key(name)
        {
            return Some(not_written(judged, subject(), name));
        }
        let mut failure = match expected {
            ExpectedOutput::Binary(own) => bytes::difference(own, &given_bytes(seen, &produce))?,
            ExpectedOutput::Text(_) if is_program && produce == Produce::Stdout => return None,
            ExpectedOutput::Text(own) => {
                text::mismatch(judged, own, &given_text(seen, &produce)?, checker.get(&produce))?
            }
            ExpectedOutput::Transcript(_) | ExpectedOutput::Unblessed => return None,
        };
        if let Produce::File(name) = &produce {
            if failure.diff.is_empty() {
                // A report would show it as what was printed.
                failure.actual = None;
            }
            if seen.written.get(name).is_some_and(|bytes| bytes.0.is_empty()) {
                let advice = "The file is empty. Check that it is written and closed.";
                failure.advice = vec![advice.into()];
            }
        }
        let story = match &produce {
            Produce::File(name) => format!("wrote the wrong content to {}", shown(name)),
            Produce::Stderr => "printed the wrong text to standard error".to_owned(),
            Produce::Stdout | Produce::ScriptStep(_) => "printed the wrong output".to_owned(),
        };
        Some(Failure { message: format!("{} {story}", subject()).into(), ..failure })
    })
}

fn not_written(judged: JudgedStep, subject: SafeText, name: &str) -> Failure {
    let mut message = format!("{subject} did not write {}.", shown(name));
    let written = judged.observation.written.keys();
    let others = written.filter(|own| !judged.step.expected.writes.contains_key(*own));
    let others: Vec<String> = others.take(MOST_FILES_NAMED).map(|own| shown(own).into()).collect();
    if !others.is_empty() {
        message += &format!(" It wrote {}.", others.join(", "));
    }
    Failure::new(Cause::WrongOutput, message)
}

fn shown(name: &str) -> SafeText {
    SafeText::line(name, LONGEST_NAME)
}
