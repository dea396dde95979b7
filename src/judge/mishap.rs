//! Plain words for the ways in which code fails to give an answer at all.

use crate::language::{Obstacle, ObstacleKind};
use crate::limits::Limits;
use crate::results::{Cause, Failure, Location};
use crate::run::Outcome;
use crate::text::SafeText;
use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

pub fn safe_location(at: &Location) -> Location {
    Location { file: SafeText::line(&at.file, 200), line: at.line }
}

/// Java and Python print an object with its address, which differs from run to run.
pub fn without_addresses(text: &str) -> Cow<'_, str> {
    static ADDRESS: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("(@| at 0x)[0-9a-f]{5,16}([^.0-9a-z]|$)").ok());
    let address = Some(text)
        .filter(|text| text.contains('@') || text.contains("0x"))
        .and_then(|_| ADDRESS.as_ref());
    address.map_or(text.into(), |address| address.replace_all(text, "$1...$2"))
}

pub fn obstacle(obstacle: &Obstacle) -> Failure {
    let cause = match obstacle.kind {
        ObstacleKind::DoesNotCompile => Cause::DoesNotCompile,
        ObstacleKind::NotFound | ObstacleKind::NearMiss | ObstacleKind::NoMain => Cause::NotFound,
        ObstacleKind::Undecided => Cause::Undecided,
    };
    let at = obstacle.at.iter().take(10).map(safe_location).collect();
    Failure {
        cause,
        cases: 1,
        message: SafeText::block(obstacle.message.trim_end(), 3000),
        at,
        ..Failure::default()
    }
}

/// `subject` names the call or the run. `language` picks the words that the student knows.
pub fn failure(subject: &str, outcome: &Outcome, limits: &Limits, language: &str) -> Failure {
    let at = match outcome {
        Outcome::Threw { at, .. } | Outcome::Deep { at } => at.as_ref().map(safe_location),
        _ => None,
    };
    let place = at.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
    let (cause, story) = match outcome {
        Outcome::Blocked(blocked) => return obstacle(blocked),
        Outcome::Threw { types, message, .. } => {
            let message = message.as_deref().map(str::trim).filter(|message| !message.is_empty());
            let detail = message
                .map(|message| format!(": {}", SafeText::block(&without_addresses(message), 400)))
                .unwrap_or_default();
            (Cause::Exception, format!("threw {}{place}{detail}", exception_name(types)))
        }
        Outcome::Deep { .. } => (
            Cause::TooDeep,
            format!(
                "overflowed the stack{place}: the recursion does not reach a base case, or goes too deep."
            ),
        ),
        Outcome::Exited { code } => {
            let exit = if language == "java" { "System.exit" } else { "exit" };
            (
                Cause::Exited,
                format!("called {exit}({code}), which ends the program with no answer."),
            )
        }
        Outcome::Crashed { message } => (
            Cause::Crash,
            format!("crashed: {}.", SafeText::block(message.trim_end_matches('.'), 400)),
        ),
        Outcome::Input => (
            Cause::WaitedForInput,
            "waited for input. It should use its arguments, not the keyboard.".to_owned(),
        ),
        Outcome::Slow => (Cause::TooSlow, "was too slow, or never stops.".to_owned()),
        Outcome::Memory => (
            Cause::OutOfMemory,
            format!("ran out of memory (the limit is {} MB).", limits.memory_mb),
        ),
        Outcome::Output => {
            (Cause::TooMuchOutput, format!("printed more than {} KB.", limits.output_kb))
        }
        Outcome::Processes => (
            Cause::OverLimit,
            format!("started more than {} processes and threads.", limits.processes),
        ),
        Outcome::Scratch => (
            Cause::OverLimit,
            format!("wrote too many files, or more than {} MB.", limits.scratch_mb),
        ),
        Outcome::Returned { .. } | Outcome::Tested { .. } | Outcome::Fault { .. } => {
            (Cause::Crash, "gave no answer.".to_owned())
        }
    };
    Failure {
        cause,
        cases: 1,
        message: format!("{subject} {story}").into(),
        at: Vec::from_iter(at),
        ..Failure::default()
    }
}

/// `ArithmeticException` for `java.lang.ArithmeticException`.
pub fn short_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

fn exception_name(types: &[String]) -> String {
    types.first().map_or_else(
        || "an error".to_owned(),
        |class| SafeText::line(short_name(class), 100).into(),
    )
}
