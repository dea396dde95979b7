//! One confined process and its descendants, from start to certain end.

use super::meter::{Meter, TICK};
use super::streams::{Capped, Ends, split_replies};
use super::{Ending, Launch, Overrun, Sandbox, os, unconfined};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::text::SafeText;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Every system's pipes take this much without blocking.
const SURELY_FITS_A_PIPE: usize = 4096;
/// Only an unconfined descendant can hold a pipe open after the group is killed.
const PIPE_PATIENCE: Duration = Duration::from_secs(10);

pub struct Process {
    sandbox: Sandbox,
    child: Child,
    sampler: os::Sampler,
    runtime_mb: u64,
    caps_tasks: bool,
    stdin: Option<PipeWriter>,
    output: Arc<Mutex<Output>>,
    /// Closes when both output streams have.
    replies: Receiver<Vec<u8>>,
    next_tick: Instant,
    ending: Option<Ending>,
    stops_at_output_limit: bool,
    _scratch: Option<TempDir>,
}

struct Output {
    stdout: Capped,
    stderr: Ends,
}

pub enum Waited {
    Reply(Vec<u8>),
    Ended(Ending),
}

/// What a process is given beyond its launch.
#[derive(Default)]
pub(super) struct Setup<'a> {
    /// Read in place of a pipe from fairmark.
    pub stdin: Option<std::fs::File>,
    /// A pipe made by the caller, who keeps a way to write to it.
    pub stdout: Option<(PipeReader, PipeWriter)>,
    pub files: &'a [(&'a str, &'a [u8])],
    pub stops_at_output_limit: bool,
}

impl Sandbox {
    /// Starts a process that is to be sent requests.
    pub fn spawn(
        &self,
        launch: &Launch,
        limits: &Limits,
        files: &[(&str, &[u8])],
    ) -> Result<Process> {
        self.spawn_with(launch, limits, Setup { files, ..Setup::default() })
    }

    pub(super) fn spawn_with(
        &self,
        launch: &Launch,
        limits: &Limits,
        setup: Setup,
    ) -> Result<Process> {
        let doing = format!("cannot start {}", launch.program.display());
        let unconfined::Prepared { mut command, scratch, caps_tasks } =
            os::confine(self, launch, limits, setup.files)?;
        let (stdin, feeder) = match setup.stdin {
            Some(file) => (Stdio::from(file), None),
            None => os::pipe().map(|(read, write)| (read.into(), Some(write))).or_fault(&doing)?,
        };
        let (stdout, stdout_end) = setup.stdout.map_or_else(os::pipe, Ok).or_fault(&doing)?;
        let (stderr, stderr_end) = os::pipe().or_fault(&doing)?;
        let child = command.stdin(stdin).stdout(stdout_end).stderr(stderr_end).spawn();
        let child = child.or_fault(&doing)?;
        self.workspace.reaper.adopt(&child);

        let limit = usize::try_from(limits.output_kb << 10).unwrap_or(usize::MAX);
        let output = Output { stdout: Capped::new(limit), stderr: Ends::default() };
        let (sender, replies) = sync_channel(1);
        let process = Process {
            sandbox: self.clone(),
            sampler: os::Sampler::new(&child, launch, scratch.as_ref().map(TempDir::path)),
            child,
            runtime_mb: launch.runtime_mb,
            caps_tasks,
            stdin: feeder,
            output: Arc::new(Mutex::new(output)),
            replies,
            next_tick: Instant::now() + TICK,
            ending: None,
            stops_at_output_limit: setup.stops_at_output_limit,
            _scratch: scratch,
        };
        process.read_in_background(stdout, stderr, sender).or_fault(&doing)?;
        Ok(process)
    }
}

fn locked(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Process {
    fn read_in_background(
        &self,
        mut stdout: PipeReader,
        stderr: PipeReader,
        sender: SyncSender<Vec<u8>>,
    ) -> io::Result<()> {
        let (output, still_open) = (Arc::clone(&self.output), sender.clone());
        thread::Builder::new().spawn(move || {
            let _still_open = still_open;
            let mut chunk = [0; 16 << 10];
            while let Ok(count @ 1..) = stdout.read(&mut chunk) {
                locked(&output).stdout.push(&chunk[..count]);
            }
        })?;
        let output = Arc::clone(&self.output);
        thread::Builder::new().spawn(move || {
            let keep = |stray: &[u8]| locked(&output).stderr.push(stray);
            split_replies(stderr, |reply| sender.send(reply).is_ok(), keep);
        })?;
        Ok(())
    }

    /// Writes to the process without ever waiting for it. One that has ended is not an error here.
    pub fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        let Some(stdin) = &mut self.stdin else { return Ok(()) };
        if bytes.len() <= SURELY_FITS_A_PIPE {
            let _ = stdin.write_all(&bytes);
            return Ok(());
        }
        let writer = stdin
            .try_clone()
            .and_then(|mut stdin| thread::Builder::new().spawn(move || stdin.write_all(&bytes)));
        writer.map(drop).or_fault("cannot send input to a program")
    }

    pub(super) fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Whether it has read all that was sent and is waiting for more; `None` where that cannot be
    /// seen, or it sleeps in some other way.
    pub(super) fn wants_input(&self) -> Option<bool> {
        self.sampler.wants_input(self.stdin.as_ref()?)
    }

    /// Opens the account for one case.
    pub fn meter(&mut self, limits: &Limits) -> Meter {
        self.next_tick = Instant::now() + TICK;
        let processes = if self.caps_tasks { u32::MAX } else { limits.processes };
        Meter::new(&Limits { processes, ..*limits }, self.runtime_mb)
    }

    /// Waits for a reply or the end, and brings the end about when a limit is passed.
    pub fn wait(&mut self, meter: &mut Meter) -> Waited {
        loop {
            if let Some(waited) = self.wait_briefly(meter, TICK) {
                return waited;
            }
        }
    }

    pub(super) fn wait_briefly(&mut self, meter: &mut Meter, at_most: Duration) -> Option<Waited> {
        if let Some(ending) = self.ending {
            // What it wrote before ending still counts.
            let last_words = self.replies.recv_timeout(PIPE_PATIENCE);
            return Some(last_words.map_or(Waited::Ended(ending), Waited::Reply));
        }
        let until_tick = self.next_tick.saturating_duration_since(Instant::now());
        if until_tick.is_zero() {
            let overrun = meter.tick(self.sampler.sample());
            self.next_tick = Instant::now() + TICK;
            let flooded = self.stops_at_output_limit && self.output_overflowed();
            if let Some(overrun) = flooded.then_some(Overrun::Output).or(overrun) {
                self.end(Ending::Stopped(overrun));
                return None;
            }
        } else {
            match self.replies.recv_timeout(until_tick.min(at_most)) {
                Ok(reply) => return Some(Waited::Reply(reply)),
                Err(RecvTimeoutError::Timeout) => {}
                // Its streams have closed, so it is probably about to exit.
                Err(RecvTimeoutError::Disconnected) => thread::sleep(Duration::from_micros(300)),
            }
        }
        if let Ok(Some(status)) = self.child.try_wait() {
            self.end(Ending::Exited(unconfined::exit_code(status)));
        }
        None
    }

    fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.sandbox.workspace.reaper.kill_group(&mut self.child);
            let _ = self.child.wait();
            self.ending = Some(ending);
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(super) fn output_overflowed(&self) -> bool {
        locked(&self.output).stdout.overflowed
    }

    pub fn stdout(&self) -> Vec<u8> {
        locked(&self.output).stdout.bytes.clone()
    }

    /// The start and end of what it wrote to standard error, replies aside.
    pub fn stderr(&self) -> Vec<u8> {
        locked(&self.output).stderr.bytes()
    }

    /// A failure to set the sandbox up must never pass for a student's crash.
    pub(super) fn check_setup(&self, ending: Ending) -> Result<()> {
        let stderr = self.stderr();
        if ending != Ending::Exited(0) && os::is_setup_failure(&stderr) {
            let cause = SafeText::line(String::from_utf8_lossy(&stderr).trim(), 300);
            return Err(Error::fault(format_args!("the sandbox did not start: {cause}")));
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(Ending::Stopped(Overrun::Time));
    }
}
