//! One program in a sandbox, and its three streams. The sandbox is either its own and ends with it,
//! or is kept by a `Starter`, and then can be handed on to the submission's next program.

use super::finished::{Ending, Overrun};
use super::footprint::Footprint;
use super::launch::Launch;
use super::left_files::{FolderAtStart, LeftFiles};
use super::meter::{Meter, TICK};
use super::open_folder::OpenFolder;
use super::policy::SandboxPolicy;
use super::process_tree::ProcessTree;
use super::starter::Starter;
use super::streams::{ChildInput, ProcessStreams, StreamSetup};
use super::usage::InputDemand;
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;

/// Only an unconfined descendant can hold a pipe open after the group is killed.
const PIPE_PATIENCE: Duration = Duration::from_secs(10);
/// What a shell gives for a program that it cannot run.
const COULD_NOT_START: [Ending; 2] = [Ending::Exited(126), Ending::Exited(127)];

pub struct Process {
    tree: ProcessTree,
    starter: Option<Starter>,
    streams: ProcessStreams,
    ending: Option<Ending>,
    ending_may_be_starters: bool,
    starter_saw_no_signal: bool,
    stops_at_output_limit: bool,
    /// The sandbox as it was before this process ran any of the student's code.
    fresh: Option<Footprint>,
    /// Holds the file that it reads as its input.
    _input_folder: Option<TempDir>,
}

pub enum Waited {
    Reply(Vec<u8>),
    Ended(Ending),
}

/// What a process is given beyond its launch.
#[derive(Default, Clone, Copy)]
pub(super) struct ProcessSetup<'a> {
    pub streams: StreamSetup<'a>,
    pub stops_at_output_limit: bool,
}

impl Process {
    /// Starts it in a sandbox of its own.
    pub(super) fn start(
        policy: &SandboxPolicy,
        launch: &Launch,
        limits: &Limits,
        setup: ProcessSetup,
    ) -> Result<Self> {
        let (streams, mut child_streams) =
            ProcessStreams::over_pipes(setup.streams, limits).or_fault("cannot make a pipe")?;
        let mut launch = launch.clone();
        let mut input_folder = None;
        if let Some(content) = setup.streams.input_file {
            let folder = policy.workspace.temporary_folder()?;
            let file = input_file(folder.path(), content);
            child_streams.stdin =
                ChildInput::File(file.or_fault("cannot write a program's input")?);
            // Programs that open /dev/stdin need the file itself to be readable.
            launch = launch.reading(folder.path());
            input_folder = Some(folder);
        }
        let tree = ProcessTree::start(policy, &launch, limits, child_streams)?;
        Ok(Self { _input_folder: input_folder, ..Self::new(tree, None, streams, setup) })
    }

    /// Starts it in the sandbox of the submission's `last` process if that suits and was left as it
    /// was found, and otherwise in a new one that can be kept in turn.
    pub(super) fn start_after(
        last: Option<Self>,
        policy: &SandboxPolicy,
        launch: &Launch,
        limits: &Limits,
        setup: ProcessSetup,
    ) -> Result<Self> {
        if !Starter::can_start(launch) {
            drop(last);
            return Self::start(policy, launch, limits, setup);
        }
        let (tree, mut starter) = match last.and_then(|last| last.hand_over(launch, limits)) {
            Some(kept) => kept,
            None => Starter::open_sandbox(policy, launch, limits)?,
        };
        let streams = starter.start(launch, limits, setup.streams)?;
        Ok(Self::new(tree, Some(starter), streams, setup))
    }

    fn new(
        tree: ProcessTree,
        starter: Option<Starter>,
        streams: ProcessStreams,
        ProcessSetup { stops_at_output_limit, .. }: ProcessSetup,
    ) -> Self {
        Self {
            tree,
            starter,
            streams,
            ending: None,
            ending_may_be_starters: false,
            starter_saw_no_signal: false,
            stops_at_output_limit,
            fresh: None,
            _input_folder: None,
        }
    }

    /// Lets a driver end, as it does at the end of its input, and gives its sandbox if `next` may use it.
    fn hand_over(mut self, next: &Launch, limits: &Limits) -> Option<(ProcessTree, Starter)> {
        if !self.starter.as_ref()?.suits(next, limits) {
            return None;
        }
        self.close_input();
        let mut meter = self.meter(limits);
        while let Waited::Reply(_) = self.wait(&mut meter) {}
        Some((self.tree, self.starter?))
    }

    /// Writes to the process without ever waiting for it. One that has ended is not an error here.
    pub fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.streams.send(bytes)
    }

    /// From now on a reply that is longer than these limits allow comes cut short, but still too long.
    pub fn limit_replies(&mut self, limits: &Limits) {
        self.streams.output.limit_replies(limits.reply_bytes());
    }

    pub(super) fn close_input(&mut self) {
        self.streams.stdin = None;
    }

    /// How much it has written to standard output by now.
    pub(super) fn printed_bytes(&self) -> usize {
        self.streams.output.printed_bytes()
    }

    pub(super) fn input_demand(&self) -> InputDemand {
        match &self.streams.stdin {
            Some(stdin) => self.tree.input_demand(stdin),
            None => InputDemand::Unclear,
        }
    }

    /// Notes what the sandbox holds, while none of the student's code has run.
    pub fn note_fresh_state(&mut self) {
        self.fresh = self.tree.footprint();
    }

    /// Whether no process or file has been left, and no mode changed, since that was noted.
    pub fn is_fresh(&mut self) -> bool {
        self.tree.is_unchanged_since(self.fresh.as_ref())
    }

    /// Opens the account for one case.
    pub fn meter(&mut self, limits: &Limits) -> Meter {
        match self.starter {
            Some(_) => self.tree.meter(&Starter::with_room_for_itself(limits)),
            None => self.tree.meter(limits),
        }
    }

    /// Waits for a reply or the end, and brings the end about when a limit is passed.
    pub fn wait(&mut self, meter: &mut Meter) -> Waited {
        loop {
            if let Some(waited) = self.wait_briefly(meter, TICK) {
                return waited;
            }
        }
    }

    /// One step of [`Self::wait`].
    pub(super) fn wait_briefly(&mut self, meter: &mut Meter, at_most: Duration) -> Option<Waited> {
        if let Some(ending) = self.ending {
            // What it wrote before ending still counts.
            return match self.streams.output.next_reply(PIPE_PATIENCE) {
                Ok(reply) => Some(Waited::Reply(reply)),
                Err(_) => Some(Waited::Ended(ending)),
            };
        }
        if let Some(reply) = self.tree.watch(&mut self.streams.output, meter, at_most) {
            match self.starter.as_ref().and_then(|starter| starter.ending_in(&reply)) {
                Some(ending) => self.end_in_kept_sandbox(ending),
                None => return Some(Waited::Reply(reply)),
            }
            return None;
        }
        if self.has_flooded() {
            self.tree.end(Ending::Stopped(Overrun::Output));
        }
        self.ending = self.tree.ending();
        if let Some(ending) = self.ending {
            // A signal to its whole group, for one, ends the starter too.
            let had_starter = self.starter.take().is_some();
            self.ending_may_be_starters = had_starter && matches!(ending, Ending::Exited(_));
        } else if let Some(starter) = &self.starter
            && self.streams.stdin.is_none()
        {
            starter.repeat_end_of_input();
        }
        None
    }

    fn end_in_kept_sandbox(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.ending_may_be_starters = COULD_NOT_START.contains(&ending);
        let is_fresh = self.starter.as_mut().is_some_and(|starter| starter.finish(&mut self.tree));
        if !is_fresh || ending.may_be_signal() {
            self.tree.end(ending);
            if let Some(mut starter) = self.starter.take().filter(|_| ending.may_be_signal()) {
                self.starter_saw_no_signal = !starter.has_remarked(PIPE_PATIENCE);
            }
        }
    }

    /// Whether an exit code that could stand for a signal is known not to.
    pub(super) fn is_own_exit(&self) -> bool {
        self.starter_saw_no_signal || self.tree.is_own_exit()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether its ending says more of its starter than of itself. In a sandbox of its own it would not.
    pub(super) fn ending_may_be_starters(&self) -> bool {
        self.ending_may_be_starters
    }

    /// Whether it has printed more than it may, and is one that is stopped for that.
    pub(super) fn has_flooded(&self) -> bool {
        self.stops_at_output_limit && self.streams.output.stdout_overflowed()
    }

    pub(super) fn start_folder(&self) -> Result<&OpenFolder> {
        let folder = self.tree.start_folder();
        folder.ok_or_else(|| Error::fault("the sandbox ended before it had a scratch folder"))
    }

    /// The files that its launch wants back, as they now are.
    pub fn left_files(&self, launch: &Launch) -> Result<LeftFiles> {
        let Some(wanted) = &launch.wanted_files else { return Ok(LeftFiles::default()) };
        let is_drivers = |name: &str| self.fresh.iter().any(|fresh| fresh.has_drivers_file(name));
        let before = FolderAtStart { given: &launch.files, is_drivers: &is_drivers };
        wanted.read(self.start_folder()?, &before)
    }

    pub fn stdout(&self) -> Vec<u8> {
        self.streams.output.stdout()
    }

    /// The start and end of what it wrote to standard error, replies aside.
    pub fn stderr(&self) -> Vec<u8> {
        self.streams.output.stderr()
    }
}

fn input_file(folder: &Path, content: &[u8]) -> io::Result<File> {
    let path = folder.join("input");
    fs::write(&path, content)?;
    File::open(&path)
}
