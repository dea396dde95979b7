//! One confined process and its descendants, from start to certain end. Whoever waits on it also
//! samples it, so limits need no thread of their own, and dropping it kills all that it started.

use super::command::{InputFiles, PreparedCommand};
use super::finished::{Ending, Overrun};
use super::launch::Launch;
use super::meter::{Meter, TICK};
use super::open_folder::OpenFolder;
use super::os;
use super::policy::SandboxPolicy;
use super::streams::OutputStreams;
use super::usage::InputDemand;
use super::workspace::SandboxWorkspace;
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Every system's pipes take this much without blocking.
const SURELY_FITS_A_PIPE: usize = 4096;
/// Only an unconfined descendant can hold a pipe open after the group is killed.
const PIPE_PATIENCE: Duration = Duration::from_secs(10);
/// How often to look for the exit of a process whose streams have closed.
const EXIT_POLL: Duration = Duration::from_micros(300);

pub struct Process {
    workspace: Arc<SandboxWorkspace>,
    child: Child,
    sampler: os::Sampler,
    runtime_mb: u64,
    kernel_limits_tasks: bool,
    stdin: Option<PipeWriter>,
    output: OutputStreams,
    next_tick: Instant,
    ending: Option<Ending>,
    stops_at_output_limit: bool,
    /// Held only where the launch collects files.
    start_folder: Option<OpenFolder>,
    /// Deleted when this is dropped.
    _scratch: Option<TempDir>,
}

pub enum Waited {
    Reply(Vec<u8>),
    Ended(Ending),
}

/// What a process is given beyond its launch.
#[derive(Default)]
pub(super) struct ProcessSetup<'a> {
    /// Read in place of a pipe from fairmark.
    pub stdin: Option<File>,
    /// A pipe made by the caller, who keeps a way to write to it.
    pub stdout: Option<Pipe>,
    pub files: InputFiles<'a>,
    pub stops_at_output_limit: bool,
}

pub(super) struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

impl Pipe {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = os::pipe()?;
        Ok(Self { reader, writer })
    }
}

impl Process {
    pub(super) fn start(
        policy: &SandboxPolicy,
        launch: &Launch,
        limits: &Limits,
        setup: ProcessSetup,
    ) -> Result<Self> {
        let prepared = os::confine(policy, launch, limits, setup.files)?;
        Self::spawn(prepared, &policy.workspace, launch, limits, setup)
            .or_fault(format_args!("cannot start {}", launch.program.display()))
    }

    fn spawn(
        prepared: PreparedCommand,
        workspace: &Arc<SandboxWorkspace>,
        launch: &Launch,
        limits: &Limits,
        setup: ProcessSetup,
    ) -> io::Result<Self> {
        // The command holds the child's end of each pipe. It is dropped on return, and only then
        // can the output streams close.
        let PreparedCommand { mut command, scratch, kernel_limits_tasks, start_gate } = prepared;
        let scratch_path = scratch.as_ref().map(TempDir::path);
        let start_folder = open_start_folder(launch, scratch_path)?;
        let stdin = if let Some(file) = setup.stdin {
            command.stdin(file);
            None
        } else {
            let pipe = Pipe::new()?;
            command.stdin(pipe.reader);
            Some(pipe.writer)
        };
        let stdout = match setup.stdout {
            Some(pipe) => pipe,
            None => Pipe::new()?,
        };
        let stderr = Pipe::new()?;
        command.stdout(stdout.writer).stderr(stderr.writer);
        let output = OutputStreams::read(stdout.reader, stderr.reader, limits.output_bytes())?;

        // Nothing may fail from here until `Self` exists, since only its `drop` kills the child.
        let child = command.spawn()?;
        workspace.reaper.adopt(&child);
        let mut process = Self {
            workspace: Arc::clone(workspace),
            sampler: os::Sampler::new(&child, launch, scratch_path),
            child,
            runtime_mb: launch.runtime_mb,
            kernel_limits_tasks,
            stdin,
            output,
            next_tick: Instant::now() + TICK,
            ending: None,
            stops_at_output_limit: setup.stops_at_output_limit,
            start_folder,
            _scratch: scratch,
        };
        // Borrowed, so that on a failure the process is killed before the gate's closing frees it.
        if let Some(mut gate) = start_gate.as_ref() {
            process.start_folder = os::open_scratch_mount(&mut process.child)?;
            // If the sandbox has already ended, its standard error says why.
            let _ = gate.write_all(b"\n");
        }
        Ok(process)
    }

    /// Writes to the process without ever waiting for it. One that has ended is not an error here.
    pub fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        let Some(stdin) = &mut self.stdin else { return Ok(()) };
        if bytes.len() <= SURELY_FITS_A_PIPE {
            let _ = stdin.write_all(&bytes);
            return Ok(());
        }
        // If it never reads, the thread blocks in our place until the process is killed.
        let doing = "cannot send input to a program";
        let mut stdin = stdin.try_clone().or_fault(doing)?;
        thread::Builder::new().spawn(move || stdin.write_all(&bytes)).or_fault(doing)?;
        Ok(())
    }

    pub(super) fn close_input(&mut self) {
        self.stdin = None;
    }

    pub(super) fn input_demand(&self) -> InputDemand {
        match &self.stdin {
            Some(stdin) => self.sampler.input_demand(stdin),
            None => InputDemand::Unclear,
        }
    }

    /// Opens the account for one case.
    pub fn meter(&mut self, limits: &Limits) -> Meter {
        self.next_tick = Instant::now() + TICK;
        let mut sampled = *limits;
        if self.kernel_limits_tasks {
            sampled.processes = u32::MAX;
        }
        Meter::new(&sampled, self.runtime_mb)
    }

    /// Waits for a reply or the end, and brings the end about when a limit is passed.
    pub fn wait(&mut self, meter: &mut Meter) -> Waited {
        loop {
            if let Some(waited) = self.wait_briefly(meter, TICK) {
                return waited;
            }
        }
    }

    /// One step of [`Self::wait`]: a sample if one is due, or else a short wait for a reply.
    pub(super) fn wait_briefly(&mut self, meter: &mut Meter, at_most: Duration) -> Option<Waited> {
        if let Some(ending) = self.ending {
            // What it wrote before ending still counts.
            return match self.output.next_reply(PIPE_PATIENCE) {
                Ok(reply) => Some(Waited::Reply(reply)),
                Err(_) => Some(Waited::Ended(ending)),
            };
        }
        let until_tick = self.next_tick.saturating_duration_since(Instant::now());
        if until_tick.is_zero() {
            if let Some(overrun) = self.sample(meter) {
                self.end(Ending::Stopped(overrun));
                return None;
            }
        } else {
            match self.output.next_reply(until_tick.min(at_most)) {
                Ok(reply) => return Some(Waited::Reply(reply)),
                Err(RecvTimeoutError::Timeout) => {}
                // Its streams have closed, so it is probably about to exit.
                Err(RecvTimeoutError::Disconnected) => thread::sleep(EXIT_POLL),
            }
        }
        if let Ok(Some(status)) = self.child.try_wait() {
            self.end(status.into());
        }
        None
    }

    /// The limit that it has passed, if any.
    fn sample(&mut self, meter: &mut Meter) -> Option<Overrun> {
        let overrun = meter.tick(self.sampler.sample());
        self.next_tick = Instant::now() + TICK;
        if self.has_flooded() { Some(Overrun::Output) } else { overrun }
    }

    /// Kills the group even after a clean exit, since children may have been left behind.
    fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.workspace.reaper.kill_group(&mut self.child);
            let _ = self.child.wait();
            self.ending = Some(ending);
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether it has printed more than it may, and is one that is stopped for that.
    pub(super) fn has_flooded(&self) -> bool {
        self.stops_at_output_limit && self.output.stdout_overflowed()
    }

    /// The folder that it started in, if its launch collects files and the sandbox got that far.
    pub(super) fn start_folder(&self) -> Option<&OpenFolder> {
        self.start_folder.as_ref()
    }

    pub fn stdout(&self) -> Vec<u8> {
        self.output.stdout()
    }

    /// The start and end of what it wrote to standard error, replies aside.
    pub fn stderr(&self) -> Vec<u8> {
        self.output.stderr()
    }
}

/// `None` where nothing is to be collected, or the folder is a mount that has yet to be made.
fn open_start_folder(launch: &Launch, scratch: Option<&Path>) -> io::Result<Option<OpenFolder>> {
    if launch.to_collect.is_empty() {
        return Ok(None);
    }
    let Some(path) = launch.output_folder.as_deref().or(scratch) else { return Ok(None) };
    Ok(Some(OpenFolder::open(path)?))
}

impl Drop for Process {
    fn drop(&mut self) {
        // Nobody is left to read the ending, so any will do.
        self.end(Ending::Stopped(Overrun::Time));
    }
}
