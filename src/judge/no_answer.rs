//! Plain words for the ways in which code fails to give an answer at all.

use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind, Outcome};
use crate::results::{Cause, Failure, Location};
use crate::text::SafeText;
use crate::value::Conventions;
use lazy_regex::regex;
use std::borrow::Cow;

const MOST_PLACES: usize = 10;
const LONGEST_OBSTACLE: usize = 3000;
const LONGEST_DETAIL: usize = 400;
const LONGEST_ASSERTION: usize = 1200;

/// `subject` names the call or the run, as the start of a sentence.
pub fn failure_to_answer(
    subject: &str,
    outcome: &Outcome,
    limits: &Limits,
    conventions: &Conventions,
) -> Failure {
    let at = match outcome {
        Outcome::Threw { at, .. }
        | Outcome::Failed { at, .. }
        | Outcome::Deep { at }
        | Outcome::Crashed { at, .. } => at.as_ref().map(Location::bounded),
        _ => None,
    };
    let place = at.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
    let (cause, story) = match outcome {
        Outcome::Blocked(obstacle) => return blocked(obstacle),
        Outcome::Threw { types, message, .. } => {
            let detail = exception_detail(message.as_deref().unwrap_or_default());
            (Cause::Exception, format!("threw {}{place}{detail}", exception_name(types)))
        }
        Outcome::Failed { message, .. } => {
            let message = SafeText::block(&without_addresses(message.trim()), LONGEST_ASSERTION);
            let colon = if message.is_empty() { "." } else { ": " };
            (Cause::FailedTest, format!("failed{place}{colon}{message}"))
        }
        Outcome::Skipped => (Cause::FailedTest, "was skipped, and so did not pass.".to_owned()),
        Outcome::Unreported => (Cause::FailedTest, "never reported a result.".to_owned()),
        Outcome::Deep { .. } => {
            let why = "the recursion does not reach a base case, or goes too deep";
            let mut story = format!("overflowed the stack{place}: {why}.");
            if limits.sets_depth() {
                story += &format!(" The limit is {} calls deep.", with_commas(limits.depth.into()));
            }
            (Cause::TooDeep, story)
        }
        Outcome::Exited { code } => {
            let exit = conventions.exit_function;
            (
                Cause::Exited,
                format!("called {exit}({code}), which ends the program with no answer."),
            )
        }
        Outcome::Crashed { message, .. } => {
            let message = SafeText::block(message.trim_end_matches('.'), LONGEST_DETAIL);
            (Cause::Crash, format!("crashed{place}: {message}."))
        }
        Outcome::Input => {
            let story = "waited for input. It should use its arguments, not the keyboard.";
            (Cause::WaitedForInput, story.to_owned())
        }
        Outcome::Slow => {
            (Cause::TooSlow, format!("was too slow, or never stops.\n{}", time_limits(limits)))
        }
        Outcome::Memory => (
            Cause::OutOfMemory,
            format!("ran out of memory (the limit is {} MB).", limits.memory_mb),
        ),
        Outcome::Output => {
            (Cause::TooMuchOutput, format!("printed more than {} KB.", limits.output_kb))
        }
        Outcome::TooLarge => {
            (Cause::OverLimit, format!("gave an answer of more than {} KB.", limits.answer_kb))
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
    Failure { at: Vec::from_iter(at), ..Failure::new(cause, format!("{subject} {story}")) }
}

/// All of them, since which one a case passes first can depend on the machine.
pub fn time_limits(limits: &Limits) -> String {
    let [cpu, wall] = [limits.cpu, limits.wall].map(|time| time.as_millis() as f64 / 1000.0);
    let steps = if limits.sets_steps() {
        format!("{} calls and turns of a loop, or ", with_commas(limits.steps))
    } else {
        String::new()
    };
    format!("The limit is {steps}{cpu} s of processor time ({wall} s with any waiting).")
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

fn blocked(obstacle: &Obstacle) -> Failure {
    let cause = match obstacle.kind {
        ObstacleKind::DoesNotCompile => Cause::DoesNotCompile,
        ObstacleKind::NotFound | ObstacleKind::NearMiss | ObstacleKind::NoMain => Cause::NotFound,
        ObstacleKind::Undecided => Cause::Undecided,
    };
    let at = obstacle.at.iter().take(MOST_PLACES).map(Location::bounded).collect();
    Failure {
        at,
        ..Failure::new(cause, SafeText::block(obstacle.message.trim_end(), LONGEST_OBSTACLE))
    }
}

/// Java and Python print an object with its address, which differs from run to run.
pub fn without_addresses(text: &str) -> Cow<'_, str> {
    // Most texts have neither sign, and are spared the compiling of the pattern.
    if !text.contains('@') && !text.contains("0x") {
        return text.into();
    }
    regex!("(@| at 0x)[0-9a-f]{5,16}([^.0-9a-z]|$)").replace_all(text, "$1...$2")
}

/// `ArithmeticException` for `java.lang.ArithmeticException`, and `Empty` for `Stack<int>::Empty`.
/// A single colon is part of a name.
pub fn short_type_name(class: &str) -> &str {
    let (mut start, mut depth) = (0, 0_usize);
    for (at, c) in class.char_indices() {
        match c {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '.' | '$' if depth == 0 => start = at + 1,
            ':' if depth == 0 && class[..at].ends_with(':') => start = at + 1,
            _ => {}
        }
    }
    &class[start..]
}

fn exception_name(types: &[String]) -> SafeText {
    SafeText::line(types.first().map_or("an error", |class| short_type_name(class)), 100)
}

fn exception_detail(message: &str) -> String {
    match message.trim() {
        "" => String::new(),
        message => format!(": {}", SafeText::block(&without_addresses(message), LONGEST_DETAIL)),
    }
}
