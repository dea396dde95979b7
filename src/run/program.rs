//! Runs a program as a process of its own, with real input, arguments and exit code.

use super::ending::{self, KILLED_FROM_OUTSIDE};
use super::step::{StepToRun, with_written};
use super::{reply, scenario};
use crate::error::Result;
use crate::files::Binary;
use crate::language::driver::ReplyHeading;
use crate::language::protocol::DriverReply;
use crate::observation::{Observation, Outcome};
use crate::rubric::ProgramInput;
use crate::sandbox::{Ending, Feed, Finished, Launch, Process};
use crate::text;

pub fn run_program(
    step: &StepToRun,
    launch: &Launch,
    input: &ProgramInput,
    last: &mut Option<Process>,
) -> Result<Observation> {
    let StepToRun { engine, stimulus, limits, .. } = step;
    let mut launch = launch
        .within(limits)
        .args(&input.arguments)
        .env("FAIRMARK_TYPED", if input.typed { "1" } else { "0" })
        .env("FAIRMARK_CUT", stimulus.cut.join("\n"))
        .env("FAIRMARK_SEED", stimulus.seed.to_string())
        .env("FAIRMARK_STEPS", limits.steps.to_string())
        .env("FAIRMARK_DEPTH", limits.depth.to_string());
    let setting = stimulus.setting;
    if !setting.draws.is_empty() {
        let draws: Vec<String> = setting.draws.iter().map(f64::to_string).collect();
        launch = launch.env("FAIRMARK_DRAWS", draws.join(" "));
    }
    launch.keeps_every_reply = stimulus.script().is_some();
    launch.keeps_stderr = setting.keeps_stderr;
    let stdin = input.stdin_bytes.as_ref().map_or(input.stdin.as_bytes(), |bytes| &bytes.0);
    let feed = Feed { stdin, typed: input.typed };
    let mut finished = engine.sandbox.run_after(last, &launch, limits, &feed)?;
    if finished.ending == KILLED_FROM_OUTSIDE && !finished.is_own_exit {
        finished = engine.sandbox.run_after(last, &launch, limits, &feed)?;
    }
    observe(finished, step)
}

fn observe(finished: Finished, step: &StepToRun) -> Result<Observation> {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let ended = match finished.ending {
        Ending::Exited(code @ 0..) if finished.is_own_exit => Outcome::Exited { code },
        ending => ending::outcome_of(ending, &stderr, step.code.language),
    };
    // The stream is the student's too, so a line that only looks like a reply is no fault.
    let is_report = |json: &Vec<u8>| ReplyHeading::of(json).is_some_and(|own| own.is_step_report());
    let (reports, replies): (Vec<_>, Vec<_>) = finished.replies.into_iter().partition(is_report);
    let replies = replies.iter().filter(|json| json.len() <= step.limits.answer_bytes());
    let mut observation = match replies.filter_map(|json| DriverReply::read(json).ok()).next_back()
    {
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
    if finished.has_lost_replies && !was_stopped {
        observation.outcome = Outcome::TooLarge;
    }
    let setting = step.stimulus.setting;
    observation.stderr =
        if setting.keeps_stderr { text::from_output(&finished.stderr) } else { String::new() };
    observation.typed_at =
        finished.typed_at.as_ref().map(|offsets| offsets_in_text(offsets, &finished.stdout));
    (observation.stdout, observation.stdout_bytes) = if setting.has_binary_stdout {
        (String::new(), Some(Binary(finished.stdout)))
    } else {
        (text::from_output(&finished.stdout), None)
    };
    Ok(with_written(scenario::with_steps(observation, &reports, step)?, finished.left_files))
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
