//! Gives a program its input a line at a time, as a person at a terminal would, and records where
//! in the output each line was typed. A transcript is judged on that order.

use super::meter::Meter;
use super::process::{Process, Waited};
use super::usage::InputDemand;
use crate::error::{Context, Result};
use std::io::{PipeWriter, Write};
use std::time::Duration;

/// Written into the program's own output pipe as each line is typed, like a terminal's echo, so
/// that the order of prompts and input needs no clock.
const ECHO: &[u8] = b"\0\x05fairmark-echo\x05\0";
const TYPING_POLL: Duration = Duration::from_millis(1);
/// How many polls a program may sleep in a way that we cannot read before it is sent its line.
const POLLS_BEFORE_GUESSING: u32 = 150;

pub struct TypedInput {
    /// Whether every line was sent just as the program asked for it.
    pub order_is_known: bool,
    pub last_reply: Option<Vec<u8>>,
}

/// Types until the input or the program ends. `echo` writes to the program's standard output, and
/// is taken so that it closes here: that stream cannot end while it is open.
pub fn type_lines(
    process: &mut Process,
    meter: &mut Meter,
    stdin: &[u8],
    mut echo: PipeWriter,
) -> Result<TypedInput> {
    let mut typed = TypedInput { order_is_known: true, last_reply: None };
    for line in stdin.split_inclusive(|byte| *byte == b'\n') {
        wait_for_prompt(process, meter, &mut typed);
        if process.has_ended() {
            break;
        }
        echo.write_all(ECHO).or_fault("cannot write to a pipe")?;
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
            typed.order_is_known = false;
            return;
        }
        if let Some(Waited::Reply(reply)) = process.wait_briefly(meter, TYPING_POLL) {
            typed.last_reply = Some(reply);
        }
    }
}

/// Takes the echoes out of `stdout`, and says how many of its bytes came before each.
pub fn remove_echoes(stdout: &mut Vec<u8>) -> Vec<usize> {
    let mut kept = Vec::with_capacity(stdout.len());
    let mut offsets = Vec::new();
    let mut rest = stdout.as_slice();
    while let Some((first, others)) = rest.split_first() {
        if let Some(after_echo) = rest.strip_prefix(ECHO) {
            offsets.push(kept.len());
            rest = after_echo;
        } else {
            kept.push(*first);
            rest = others;
        }
    }
    *stdout = kept;
    offsets
}
