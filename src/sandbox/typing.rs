//! Gives a program its input a line at a time, as a person at a terminal would, and records where
//! in the output each line was typed. A transcript is judged on that order.

use super::meter::Meter;
use super::process::{Process, Waited};
use super::usage::InputDemand;
use crate::error::Result;
use std::time::Duration;

const TYPING_POLL: Duration = Duration::from_millis(1);
/// How many polls a program may sleep in a way that we cannot read before it is sent its line.
const POLLS_BEFORE_GUESSING: u32 = 150;

pub struct TypedInput {
    /// How many bytes were printed before each line. `None` unless every line was sent just as the
    /// program asked for it.
    pub typed_at: Option<Vec<usize>>,
    pub last_reply: Option<Vec<u8>>,
}

/// Types until the input or the program ends.
pub fn type_lines(process: &mut Process, meter: &mut Meter, stdin: &[u8]) -> Result<TypedInput> {
    let mut typed = TypedInput { typed_at: Some(Vec::new()), last_reply: None };
    for line in stdin.split_inclusive(|byte| *byte == b'\n') {
        wait_for_prompt(process, meter, &mut typed);
        if process.has_ended() {
            break;
        }
        if let Some(typed_at) = &mut typed.typed_at {
            typed_at.push(process.printed_bytes());
        }
        process.send(line.to_vec())?;
    }
    Ok(typed)
}

/// Returns when the program wants a line, may want one, or has ended.
fn wait_for_prompt(process: &mut Process, meter: &mut Meter, typed: &mut TypedInput) {
    let mut unclear_polls = 0;
    while !process.has_ended() {
        match process.input_demand() {
            InputDemand::Waiting => return,
            InputDemand::Busy => unclear_polls = 0,
            InputDemand::Unclear => unclear_polls += 1,
        }
        if unclear_polls > POLLS_BEFORE_GUESSING {
            typed.typed_at = None;
            return;
        }
        if let Some(Waited::Reply(reply)) = process.wait_briefly(meter, TYPING_POLL) {
            typed.last_reply = Some(reply);
        }
    }
}

#[cfg(target_os = "linux")]
#[cfg(test)]
mod tests {
    use crate::limits::Limits;
    use crate::sandbox::{Feed, Launch, Sandbox};

    #[test]
    fn each_line_is_placed_after_all_that_came_before_it_even_past_a_full_pipe() {
        let script = "printf a; read x; printf %65536s; read x; read x; printf %200000s; read x";
        let launch = Launch::new("/bin/sh").args(["-c", script]);
        let feed = Feed { stdin: b"1\n2\n3\n4\n", typed: true };
        let sandbox = Sandbox::choose(None).unwrap();
        let finished = sandbox.run(&launch, &Limits::default(), &feed).unwrap();
        assert_eq!(finished.typed_at.unwrap(), [1, 65_537, 65_537, 265_537]);
        assert_eq!(finished.stdout.len(), 265_537);
    }
}
