//! Runs a program as a process of its own, with real input, arguments and exit code.

use super::ending::{self, KILLED_FROM_OUTSIDE};
use super::reply;
use super::step::StepToRun;
use crate::error::Result;
use crate::language::protocol::DriverReply;
use crate::observation::{Observation, Outcome};
use crate::rubric::ProgramInput;
use crate::sandbox::{self, Ending, Feed, Finished, Launch, Process};
use crate::text;

pub fn run_program(
    step: &StepToRun,
    launch: &Launch,
    input: &ProgramInput,
    last: &mut Option<Process>,
) -> Result<Observation> {
    let StepToRun { engine, stimulus, limits, .. } = step;
    let launch = launch
        .within(limits)
        .args(&input.arguments)
        .env("FAIRMARK_TYPED", if input.typed { "1" } else { "0" })
        .env("FAIRMARK_CUT", stimulus.cut.join("\n"))
        .env("FAIRMARK_SEED", stimulus.seed.to_string())
        .env("FAIRMARK_STEPS", limits.steps.to_string())
        .env("FAIRMARK_DEPTH", limits.depth.to_string());
    let feed = Feed { stdin: input.stdin.as_bytes(), typed: input.typed };
    let mut finished = engine.sandbox.run_after(last, &launch, limits, &feed)?;
    if finished.ending == KILLED_FROM_OUTSIDE && !finished.is_own_exit {
        finished = engine.sandbox.run_after(last, &launch, limits, &feed)?;
    }
    observe(&finished, step)
}

fn observe(finished: &Finished, step: &StepToRun) -> Result<Observation> {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let ended = match finished.ending {
        Ending::Exited(code @ 0..) if finished.is_own_exit => Outcome::Exited { code },
        ending => ending::outcome_of(ending, &stderr, step.code.language),
    };
    // The stream is the student's too, so a line that only looks like a reply is no fault.
    let replies = sandbox::replies_in(&finished.stderr);
    let replies = replies.filter(|json| json.len() <= step.limits.answer_bytes());
    let mut observation = match replies.filter_map(|json| DriverReply::read(json).ok()).last() {
        Some(last) => reply::interpret(last, step)?,
        None => ended.clone().into(),
    };
    // The program can explain a failure, but only the system can say that it ended well.
    let was_stopped = matches!(finished.ending, Ending::Stopped(_));
    let claims_to_end_well =
        matches!(observation.outcome, Outcome::Returned { .. } | Outcome::Exited { .. });
    if was_stopped || claims_to_end_well {
        observation.outcome = ended;
    }
    observation.stdout = text::from_output(&finished.stdout);
    observation.typed_at =
        finished.typed_at.as_ref().map(|offsets| offsets_in_text(offsets, &finished.stdout));
    Ok(observation)
}

/// A byte that is not UTF-8 becomes four characters of text, which moves every later offset.
fn offsets_in_text(offsets: &[usize], stdout: &[u8]) -> Vec<usize> {
    let mut moved = Vec::new();
    let (mut bytes_before, mut text_before) = (0, 0);
    for &offset in offsets {
        text_before +=
            text::from_output(stdout.get(bytes_before..offset).unwrap_or_default()).len();
        bytes_before = offset;
        moved.push(text_before);
    }
    moved
}
