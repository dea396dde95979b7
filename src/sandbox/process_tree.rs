//! One sandbox: a confined process and its descendants, from start to certain end. Whoever waits on
//! it also samples it, so limits need no thread of their own, and dropping it kills all that it holds.

use super::child_handle::Child;
use super::command::PreparedCommand;
use super::confinement::Confinement;
use super::finished::{Ending, Overrun};
use super::footprint::Footprint;
use super::input_file::InputFile;
use super::launch::Launch;
use super::meter::{Meter, TICK};
use super::open_folder::OpenFolder;
use super::os;
use super::output::OutputStreams;
use super::policy::SandboxPolicy;
use super::streams::ChildStreams;
use super::usage::InputDemand;
use super::workspace::SandboxWorkspace;
use crate::error::{Context, Result};
use crate::limits::Limits;
use std::io::{self, PipeWriter, Write};
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// How often to look for the exit of a process whose streams have closed.
const EXIT_POLL: Duration = Duration::from_micros(300);
/// Most builds and start-ups are over by then, and their limits are wide.
const FIRST_WAIT_IN_BUILD: Duration = Duration::from_millis(200);
const FEW_FILES: usize = 4;

pub struct ProcessTree {
    workspace: Arc<SandboxWorkspace>,
    child: Child,
    sampler: os::Sampler,
    runtime_mb: u64,
    files: Vec<InputFile>,
    kernel_limits_tasks: bool,
    /// Bubblewrap passes a signal on as an exit code.
    shows_signals: bool,
    is_own_exit: bool,
    next_tick: Instant,
    ending: Option<Ending>,
    /// Held only where the launch collects files.
    start_folder: Option<OpenFolder>,
    /// Deleted when this is dropped.
    _scratch: Option<TempDir>,
    _core: Option<Arc<os::HeldCore>>,
}

impl ProcessTree {
    pub fn start(
        policy: &SandboxPolicy,
        launch: &Launch,
        limits: &Limits,
        streams: ChildStreams,
    ) -> Result<Self> {
        // Each file may take a descriptor until the process has started, and there are only so many.
        static PASSING_FILES: Mutex<()> = Mutex::new(());
        let _turn = (launch.files.len() > FEW_FILES).then(|| PASSING_FILES.lock());
        let confined = os::confine(policy, launch, &with_room_for(&launch.files, limits))?;
        Self::spawn(confined, policy, launch, streams)
            .or_fault(format_args!("cannot start {}", launch.program.display()))
    }

    fn spawn(
        (prepared, restrictions): (PreparedCommand, os::ChildRestrictions),
        policy: &SandboxPolicy,
        launch: &Launch,
        streams: ChildStreams,
    ) -> io::Result<Self> {
        if launch.has_nul() {
            return Err(io::Error::other("an argument or a name holds a NUL"));
        }
        let PreparedCommand { command, scratch, kernel_limits_tasks, start_gate } = prepared;
        let scratch_path = scratch.as_ref().map(TempDir::path);
        let start_folder = open_start_folder(launch, scratch_path)?;
        let core = launch.needs_one_core.then(os::HeldCore::take).flatten();

        // Nothing may fail from here until `Self` exists, since only its `drop` kills the child.
        let child = os::spawn(command, restrictions, streams)?;
        policy.workspace.reaper.adopt(&child);
        let mut tree = Self {
            workspace: Arc::clone(&policy.workspace),
            sampler: os::Sampler::new(&child, launch, scratch_path),
            child,
            runtime_mb: launch.runtime_mb,
            files: launch.files.clone(),
            kernel_limits_tasks,
            shows_signals: policy.confinement != Confinement::Bubblewrap,
            is_own_exit: false,
            next_tick: Instant::now() + TICK,
            ending: None,
            start_folder,
            _scratch: scratch,
            _core: core,
        };
        // Borrowed, so that on a failure the process is killed before the gate's closing frees it.
        if let Some(mut gate) = start_gate.as_ref() {
            tree.start_folder = os::open_scratch_mount(&mut tree.child)?;
            // If the sandbox has already ended, its standard error says why.
            let _ = gate.write_all(b"\n");
        }
        Ok(tree)
    }

    /// Opens the account for one case.
    pub fn meter(&mut self, limits: &Limits) -> Meter {
        let first_wait = if limits.is_for_building() { FIRST_WAIT_IN_BUILD } else { TICK };
        self.next_tick = Instant::now() + first_wait;
        let mut sampled = with_room_for(&self.files, limits);
        if self.kernel_limits_tasks {
            sampled.processes = u32::MAX;
        }
        Meter::new(&sampled, self.runtime_mb)
    }

    /// Takes a sample if one is due, and otherwise waits a little for a reply on `output`. It brings
    /// the end about when a limit is passed.
    pub fn watch(
        &mut self,
        output: &mut OutputStreams,
        meter: &mut Meter,
        at_most: Duration,
    ) -> Option<Vec<u8>> {
        let until_tick = self.next_tick.saturating_duration_since(Instant::now());
        if until_tick.is_zero() {
            self.sample(meter);
        } else {
            match output.next_reply(until_tick.min(at_most)) {
                Ok(reply) => return Some(reply),
                Err(RecvTimeoutError::Timeout) => {}
                // Its streams have closed, so it is probably about to exit.
                Err(RecvTimeoutError::Disconnected) => thread::sleep(EXIT_POLL),
            }
        }
        if let Ok(Some(status)) = self.child.try_wait() {
            self.is_own_exit = self.shows_signals && Ending::is_own_exit(status);
            self.end(status.into());
        }
        None
    }

    fn sample(&mut self, meter: &mut Meter) {
        if let Some(overrun) = meter.tick(self.sampler.sample(meter.most_memory_bytes())) {
            self.end(Ending::Stopped(overrun));
        }
        // Sleep is counted in ticks, so they keep their pace. A slow sample still leaves time to listen.
        self.next_tick = (self.next_tick + TICK).max(Instant::now() + TICK / 2);
    }

    /// Kills the group even after a clean exit, since children may have been left behind.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.workspace.reaper.kill_group(&mut self.child);
            let _ = self.child.wait();
            self.ending = Some(ending);
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether its first process is known to have chosen its exit code.
    pub fn is_own_exit(&self) -> bool {
        self.is_own_exit
    }

    /// What it holds now. `None` if that cannot be seen.
    pub fn footprint(&mut self) -> Option<Footprint> {
        let processes = self.sampler.count_processes(0);
        Footprint::take(processes, self.sampler.scratch_folder()?, &self.files)
    }

    /// Whether it is still running, and holds just what it did `before`.
    pub fn is_unchanged_since(&mut self, before: Option<&Footprint>) -> bool {
        let Some(before) = before.filter(|_| self.ending.is_none()) else { return false };
        // In this order, so that no process is left to change the folder once it has been looked at.
        self.sampler.count_processes(before.processes) <= before.processes
            && before.has_same_scratch()
    }

    pub fn input_demand(&self, stdin: &PipeWriter) -> InputDemand {
        self.sampler.input_demand(stdin)
    }

    /// The folder that it started in, if its launch collects files and the sandbox got that far.
    pub fn start_folder(&self) -> Option<&OpenFolder> {
        self.start_folder.as_ref()
    }
}

fn with_room_for(files: &[InputFile], limits: &Limits) -> Limits {
    let bytes: u64 = files.iter().map(InputFile::room).sum();
    Limits { scratch_mb: limits.scratch_mb + bytes.div_ceil(1 << 20), ..*limits }
}

/// `None` where nothing is to be collected, or the folder is a mount that has yet to be made.
fn open_start_folder(launch: &Launch, scratch: Option<&Path>) -> io::Result<Option<OpenFolder>> {
    if !launch.has_folder_read() {
        return Ok(None);
    }
    let Some(path) = launch.output_folder.as_deref().or(scratch) else { return Ok(None) };
    Ok(Some(OpenFolder::open(path)?))
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Nobody is left to read the ending, so any will do.
        self.end(Ending::Stopped(Overrun::Time));
    }
}
