//! What `os` needs on macOS and Windows, where there is no confinement and no view of a running
//! process. It is enough for students to check their own code.

use super::command::{self, InputFiles, PreparedCommand};
use super::confinement::Confinement;
use super::launch::Launch;
use super::open_folder::OpenFolder;
use super::policy::SandboxPolicy;
use super::usage::{InputDemand, ResourceUsage};
use crate::error::{Error, Result};
use crate::limits::Limits;
use std::io::{self, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub use std::io::pipe;

pub fn confine(
    policy: &SandboxPolicy,
    launch: &Launch,
    _: &Limits,
    files: InputFiles,
) -> Result<PreparedCommand> {
    if policy.confinement != Confinement::None || policy.uses_guests || policy.refuses_root {
        return Err(Error::toolchain("this system has no such confinement"));
    }
    let mut prepared = command::prepare(&policy.workspace, launch, files)?;
    start_own_group(&mut prepared.command);
    Ok(prepared)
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

pub struct Sampler;

impl Sampler {
    pub fn new(_: &Child, _: &Launch, _scratch: Option<&Path>) -> Self {
        Self
    }

    pub fn sample(&mut self) -> Option<ResourceUsage> {
        None
    }

    pub fn input_demand(&self, _: &PipeWriter) -> InputDemand {
        InputDemand::Unclear
    }
}
