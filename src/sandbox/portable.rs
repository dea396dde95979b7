//! What `os` needs on macOS and Windows, where there is no confinement and no view of a running
//! process. It is enough for students to check their own code.

use super::command::{self, PreparedCommand};
use super::confinement::Confinement;
use super::launch::Launch;
use super::open_folder::OpenFolder;
use super::policy::SandboxPolicy;
use super::streams::{ChildInput, ChildStreams, ProcessStreams, StreamSetup};
use super::usage::{InputDemand, ResourceUsage};
use crate::error::{Error, Result};
use crate::limits::Limits;
use std::io::{self, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;

/// What a process leaves running cannot be seen here, so each gets a group that ends with it.
pub const CAN_KEEP_SANDBOX: bool = false;

/// There are none.
pub struct ChildRestrictions;

pub fn confine(
    policy: &SandboxPolicy,
    launch: &Launch,
    _: &Limits,
) -> Result<(PreparedCommand, ChildRestrictions)> {
    if policy.confinement != Confinement::None || policy.uses_guests || policy.refuses_root {
        return Err(Error::toolchain("this system has no such confinement"));
    }
    Ok((command::prepare(&policy.workspace, launch)?, ChildRestrictions))
}

pub fn spawn(
    mut command: Command,
    _: ChildRestrictions,
    streams: ChildStreams,
) -> io::Result<Child> {
    start_own_group(&mut command);
    match streams.stdin {
        ChildInput::Pipe(pipe) => command.stdin(pipe),
        ChildInput::File(file) => command.stdin(file),
    };
    command.stdout(streams.stdout).stderr(streams.stderr).spawn()
}

/// The reaper kills a process and its descendants by their group.
#[cfg(unix)]
fn start_own_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(not(unix))]
fn start_own_group(_: &mut Command) {}

pub fn trivial_launch() -> Launch {
    if cfg!(windows) {
        Launch::new("cmd").args(["/C", "exit"])
    } else {
        Launch::new("/usr/bin/true")
    }
}

/// There are no guests here, so root is treated as any other user.
pub fn is_root() -> bool {
    false
}

/// There is no Landlock to stop them.
pub fn landlock_allows_moves() -> bool {
    true
}

/// No wrapper runs before the program.
pub fn is_setup_failure(_stderr: &[u8]) -> bool {
    false
}

/// Never called, since no command here has a start gate.
pub fn open_scratch_mount(_: &mut Child) -> io::Result<Option<OpenFolder>> {
    Ok(None)
}

pub fn machine_cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("fairmark"))
}

// Student code runs as the user here, so the usual permissions already serve.
pub fn seal(_: &Path) -> io::Result<()> {
    Ok(())
}
pub use {seal as make_executable, seal as share};

/// The system alone decides where a process runs.
pub enum HeldCore {}

impl HeldCore {
    pub fn take() -> Option<Arc<Self>> {
        None
    }
}

/// There is none, since no sandbox is kept.
pub enum NamedPipes {}

impl NamedPipes {
    pub fn new(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn output_folder(&self) -> PathBuf {
        match *self {}
    }

    pub fn paths(&self) -> &[PathBuf; 3] {
        match *self {}
    }

    pub fn open(&mut self, _: StreamSetup, _: &Limits) -> io::Result<ProcessStreams> {
        match *self {}
    }

    pub fn repeat_end_of_input(&self) {}

    pub fn close(&mut self) {}
}

pub struct Sampler {
    scratch: Option<PathBuf>,
}

impl Sampler {
    pub fn new(_: &Child, _: &Launch, scratch: Option<&Path>) -> Self {
        Self { scratch: scratch.map(Path::to_owned) }
    }

    /// Only the one that was started is known of.
    pub fn count_processes(&mut self, _expected: usize) -> usize {
        1
    }

    pub fn scratch_folder(&mut self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    pub fn sample(&mut self, _: u64) -> Option<ResourceUsage> {
        None
    }

    pub fn input_demand(&self, _: &PipeWriter) -> InputDemand {
        InputDemand::Unclear
    }
}
