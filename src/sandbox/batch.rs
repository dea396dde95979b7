//! Runs a process to its end on given input, as for a compiler or a student's whole program. A
//! driver that answers many requests uses `Process` directly.

use super::collect::FileCollector;
use super::collected::CollectedFile;
use super::confinement::Confinement;
use super::finished::{Ending, Finished, Overrun};
use super::launch::Launch;
use super::left_files::LeftFiles;
use super::meter::Meter;
use super::policy::SandboxPolicy;
use super::process::{Process, ProcessSetup, Waited};
use super::streams::StreamSetup;
use super::{disk, os, typing};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::text::SafeText;

/// What a process is given to read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Feed<'a> {
    pub stdin: &'a [u8],
    /// Send a line each time the program waits, and not the whole as a file.
    pub typed: bool,
}

/// Runs it in a sandbox of its own.
pub fn run(
    policy: &SandboxPolicy,
    launch: &Launch,
    limits: &Limits,
    feed: &Feed,
) -> Result<Finished> {
    let mut process = Process::start(policy, launch, limits, setup_for(launch, feed))?;
    let mut finished = run_started(&mut process, launch, limits, feed)?;
    if let Some(folder) = &launch.output_folder {
        if policy.confinement == Confinement::Landlock {
            os::make_executable(folder).or_fault("cannot finish a build")?;
        }
        // A quick compiler can pass the limit and end between two samples.
        if finished.succeeded() && disk::folder_size(folder).bytes > limits.scratch_bytes() {
            finished.ending = Ending::Stopped(Overrun::Scratch);
        }
    }
    Ok(finished)
}

pub fn run_after(
    last: &mut Option<Process>,
    policy: &SandboxPolicy,
    launch: &Launch,
    limits: &Limits,
    feed: &Feed,
) -> Result<Finished> {
    let mut setup = setup_for(launch, feed);
    // A named pipe that is closed before it is opened would keep the program waiting for a tick.
    if feed.stdin.is_empty() {
        setup.streams.input_file = Some(&[]);
    }
    let mut process = Process::start_after(last.take(), policy, launch, limits, setup)?;
    let finished = run_started(&mut process, launch, limits, feed)?;
    if process.ending_may_be_starters() {
        drop(process);
        return run(policy, launch, limits, feed);
    }
    *last = Some(process);
    Ok(finished)
}

fn setup_for<'a>(launch: &Launch, feed: &Feed<'a>) -> ProcessSetup<'a> {
    let is_file = !feed.typed && !feed.stdin.is_empty();
    ProcessSetup {
        streams: StreamSetup {
            input_file: is_file.then_some(feed.stdin),
            keeps_stderr: launch.keeps_stderr,
        },
        // A compiler's chatter is cut short, but does not stop it.
        stops_at_output_limit: launch.output_folder.is_none(),
    }
}

fn run_started(
    process: &mut Process,
    launch: &Launch,
    limits: &Limits,
    feed: &Feed,
) -> Result<Finished> {
    let mut meter = process.meter(limits);
    let mut typed = None;
    if feed.typed {
        typed = Some(typing::type_lines(process, &mut meter, feed.stdin)?);
    }
    let room = launch.keeps_every_reply.then(|| limits.reply_bytes());
    let last_reply = typed.as_mut().and_then(|typed| typed.last_reply.take());
    let mut finished = finish(process, meter, last_reply, room)?;
    finished.collected = collect_files(process, launch, limits)?;
    finished.left_files = process.left_files(launch)?;
    finished.typed_at = typed.and_then(|typed| typed.typed_at);
    Ok(finished)
}

/// Waits for the end. `last_reply` is any that came while input was being typed. With `room`,
/// in bytes, more replies than the last are kept.
fn finish(
    process: &mut Process,
    mut meter: Meter,
    last_reply: Option<Vec<u8>>,
    room: Option<usize>,
) -> Result<Finished> {
    process.close_input();
    let mut replies = Vec::from_iter(last_reply);
    let mut used = 0_usize;
    let mut ending = loop {
        match (process.wait(&mut meter), room) {
            (Waited::Reply(reply), None) => replies = vec![reply],
            (Waited::Reply(reply), Some(room)) => {
                used = used.saturating_add(reply.len() + size_of_val(&reply));
                replies.extend((used <= room).then_some(reply));
            }
            (Waited::Ended(ending), _) => break ending,
        }
    };
    let stderr = process.stderr();
    check_setup(ending, &stderr)?;
    // A flood that ends between two samples must be marked as one that was caught.
    if process.has_flooded() {
        ending = Ending::Stopped(Overrun::Output);
    }
    Ok(Finished {
        ending,
        is_own_exit: process.is_own_exit(),
        stdout: process.stdout(),
        stderr,
        replies,
        has_lost_replies: room.is_some_and(|room| used > room),
        typed_at: None,
        collected: Vec::new(),
        left_files: LeftFiles::default(),
    })
}

fn collect_files(
    process: &Process,
    launch: &Launch,
    limits: &Limits,
) -> Result<Vec<CollectedFile>> {
    let mut collector = FileCollector::new(launch.most_collected.unwrap_or(limits.scratch_bytes()));
    let mut collected = Vec::new();
    for name in &launch.to_collect {
        collected.push(collector.collect(process.start_folder()?, name)?);
    }
    Ok(collected)
}

/// A failure to set the sandbox up must never pass for a student's crash.
fn check_setup(ending: Ending, stderr: &[u8]) -> Result<()> {
    if ending != Ending::Exited(0) && os::is_setup_failure(stderr) {
        let cause = SafeText::line(String::from_utf8_lossy(stderr).trim(), 300);
        return Err(Error::fault(format_args!("the sandbox did not start: {cause}")));
    }
    Ok(())
}
