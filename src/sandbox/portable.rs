//! macOS and Windows: no confinement, and no view of a running process.

use super::meter::Usage;
use super::unconfined::{self, Prepared};
use super::{Confinement, Launch, Sandbox};
use crate::error::{Error, Result};
use crate::limits::Limits;
use std::io::{self, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::Child;

pub use std::io::pipe;

pub fn confine(
    sandbox: &Sandbox,
    launch: &Launch,
    _: &Limits,
    files: &[(&str, &[u8])],
) -> Result<Prepared> {
    if sandbox.confinement != Confinement::None || sandbox.drops_root || sandbox.refuses_root {
        return Err(Error::toolchain("this system has no such confinement"));
    }
    unconfined::prepare(sandbox, launch, files).map(in_own_group)
}

#[cfg(unix)]
fn in_own_group(mut prepared: Prepared) -> Prepared {
    std::os::unix::process::CommandExt::process_group(&mut prepared.command, 0);
    prepared
}

#[cfg(not(unix))]
fn in_own_group(prepared: Prepared) -> Prepared {
    prepared
}

pub fn trivial_launch() -> Launch {
    if cfg!(windows) {
        Launch::new("cmd").args(["/C", "exit"])
    } else {
        Launch::new("/usr/bin/true")
    }
}

pub fn is_root() -> bool {
    false
}

pub fn is_setup_failure(_stderr: &[u8]) -> bool {
    false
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

    pub fn sample(&mut self) -> Option<Usage> {
        None
    }

    pub fn wants_input(&self, _: &PipeWriter) -> Option<bool> {
        None
    }
}
