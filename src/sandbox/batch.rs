//! Runs a process to its end on given input.

use super::meter::Meter;
use super::process::Setup;
use super::{
    Confinement, Ending, Finished, Launch, Overrun, Process, REPLY_MARK, Sandbox, Waited, os,
    unconfined,
};
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::fs::{self, File};
use std::io::{PipeWriter, Write};
use std::time::Duration;

/// Written into the program's own output pipe as each line is typed, like a terminal's echo, so
/// that the order of prompts and input needs no clock.
const ECHO: &[u8] = b"\0\x05fairmark-echo\x05\0";
const TYPING_POLL: Duration = Duration::from_millis(1);
/// How many polls a program may sleep in a way that we cannot read before it is sent its line.
const POLLS_BEFORE_GUESSING: u32 = 150;

/// What a process is given to read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Feed<'a> {
    pub stdin: &'a [u8],
    /// Send a line each time the program waits, and not the whole as a file.
    pub typed: bool,
    /// Names and contents of files for its working folder.
    pub files: &'a [(&'a str, &'a [u8])],
}

impl Sandbox {
    pub fn run(&self, launch: &Launch, limits: &Limits, feed: &Feed) -> Result<Finished> {
        // A compiler's chatter is cut short, but does not stop it.
        let stops_at_output_limit = launch.output_folder.is_none();
        let setup = Setup { files: feed.files, stops_at_output_limit, ..Setup::default() };
        let mut finished = if feed.typed {
            self.run_typing(launch, limits, feed.stdin, setup)?
        } else {
            self.run_on_file(launch, limits, feed.stdin, setup)?
        };
        if let Some(folder) = &launch.output_folder {
            if self.confinement == Confinement::Landlock {
                os::make_executable(folder).or_fault("cannot finish a build")?;
            }
            if finished.succeeded() && unconfined::folder_size(folder).0 > limits.scratch_mb << 20 {
                finished.ending = Ending::Stopped(Overrun::Scratch);
            }
        }
        Ok(finished)
    }

    fn run_on_file(
        &self,
        launch: &Launch,
        limits: &Limits,
        stdin: &[u8],
        setup: Setup,
    ) -> Result<Finished> {
        if stdin.is_empty() {
            let mut process = self.spawn_with(launch, limits, setup)?;
            let meter = process.meter(limits);
            return finish(process, meter, Vec::new(), launch);
        }
        let folder = self.temporary_folder()?;
        let path = folder.path().join("input");
        let file = fs::write(&path, stdin).and_then(|()| File::open(&path));
        let stdin = Some(file.or_fault("cannot write a program's input")?);
        // Programs that open /dev/stdin need the file itself to be readable.
        let launch = launch.clone().reading(folder.path());
        let mut process = self.spawn_with(&launch, limits, Setup { stdin, ..setup })?;
        let meter = process.meter(limits);
        finish(process, meter, Vec::new(), &launch)
    }

    fn run_typing(
        &self,
        launch: &Launch,
        limits: &Limits,
        stdin: &[u8],
        setup: Setup,
    ) -> Result<Finished> {
        let (reader, writer) = os::pipe().or_fault("cannot make a pipe")?;
        let echo = writer.try_clone().or_fault("cannot make a pipe")?;
        let mut process =
            self.spawn_with(launch, limits, Setup { stdout: Some((reader, writer)), ..setup })?;
        let mut meter = process.meter(limits);
        let mut reply = Vec::new();
        let order_is_known = type_lines(&mut process, &mut meter, stdin, echo, &mut reply)?;
        let mut finished = finish(process, meter, reply, launch)?;
        let typed_at = remove_echoes(&mut finished.stdout);
        finished.typed_at = order_is_known.then_some(typed_at);
        Ok(finished)
    }
}

/// Says whether every line was sent just as the program asked for it.
fn type_lines(
    process: &mut Process,
    meter: &mut Meter,
    stdin: &[u8],
    mut echo: PipeWriter,
    reply: &mut Vec<u8>,
) -> Result<bool> {
    let mut order_is_known = true;
    let mut lines = stdin.split_inclusive(|byte| *byte == b'\n').peekable();
    let mut unclear_polls = 0;
    while let Some(line) = lines.peek() {
        let wanted = process.wants_input();
        unclear_polls = if wanted.is_none() { unclear_polls + 1 } else { 0 };
        if wanted == Some(true) || unclear_polls > POLLS_BEFORE_GUESSING {
            order_is_known &= wanted.is_some();
            unclear_polls = 0;
            echo.write_all(ECHO).or_fault("cannot write to a pipe")?;
            process.send(line.to_vec())?;
            lines.next();
        } else if let Some(Waited::Reply(last)) = process.wait_briefly(meter, TYPING_POLL) {
            *reply = last;
        }
        if process.has_ended() {
            break;
        }
    }
    Ok(order_is_known)
}

fn remove_echoes(stdout: &mut Vec<u8>) -> Vec<usize> {
    let (mut kept, mut offsets) = (Vec::with_capacity(stdout.len()), Vec::new());
    let mut rest = stdout.as_slice();
    while let Some((first, others)) = rest.split_first() {
        rest = match rest.strip_prefix(ECHO) {
            Some(after) => {
                offsets.push(kept.len());
                after
            }
            None => {
                kept.push(*first);
                others
            }
        };
    }
    *stdout = kept;
    offsets
}

fn finish(
    mut process: Process,
    mut meter: Meter,
    mut reply: Vec<u8>,
    launch: &Launch,
) -> Result<Finished> {
    process.close_input();
    let mut ending = loop {
        match process.wait(&mut meter) {
            Waited::Reply(last) => reply = last,
            Waited::Ended(ending) => break ending,
        }
    };
    process.check_setup(ending)?;
    if process.output_overflowed() && launch.output_folder.is_none() {
        ending = Ending::Stopped(Overrun::Output);
    }
    let mut stderr = process.stderr();
    if !reply.is_empty() {
        stderr.extend([b"\n", REPLY_MARK.as_bytes(), &reply].concat());
    }
    Ok(Finished { ending, stdout: process.stdout(), stderr, typed_at: None })
}
