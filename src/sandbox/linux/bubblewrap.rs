//! Confinement by namespaces, through the `bwrap` program.

use super::super::meter::WRAPPER_TASKS;
use super::super::unconfined::{Prepared, set_environment};
use super::super::{Launch, Sandbox, find_program};
use super::child::Restrictions;
use super::identity::Guest;
use super::{seccomp, visible};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use rustix::fs::{MemfdFlags, memfd_create};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const SCRATCH: &str = "/scratch";

pub fn prepare(
    sandbox: &Sandbox,
    launch: &Launch,
    limits: &Limits,
    files: &[(&str, &[u8])],
    guest: Option<Guest>,
    restrictions: &mut Restrictions,
) -> Result<Prepared> {
    static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| find_program("bwrap"));
    let program = PROGRAM.as_ref().ok_or_else(|| Error::toolchain("bwrap is not installed"))?;
    let mut command = Command::new(program);
    set_environment(&mut command, launch, Path::new(SCRATCH));
    command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
    command.args(["--hostname", "sandbox", "--cap-drop", "ALL"]);
    mount_readable(&mut command, sandbox, launch);

    let mut pass = |content: &[u8]| -> Result<String> {
        let file = in_memory(content).or_fault("cannot pass a file to the sandbox")?;
        let descriptor = file.as_raw_fd().to_string();
        restrictions.inherited.push(file.into());
        Ok(descriptor)
    };
    command.args([
        "--perms",
        "0777",
        "--size",
        &(limits.scratch_mb << 20).to_string(),
        "--tmpfs",
        SCRATCH,
    ]);
    for (name, content) in files {
        command.args(["--perms", "0666", "--file", &pass(content)?, &format!("{SCRATCH}/{name}")]);
    }
    if let Some(folder) = &launch.output_folder {
        command.arg("--bind").args([folder, folder]);
    }
    command.arg("--chdir").arg(launch.output_folder.as_deref().unwrap_or(Path::new(SCRATCH)));
    command.args([
        "--remount-ro",
        "/dev",
        "--remount-ro",
        "/",
        "--seccomp",
        &pass(seccomp::for_bubblewrap()?)?,
    ]);

    if let Some(Guest { id, .. }) = guest {
        command.args([
            "--cap-add",
            "CAP_SETUID",
            "--cap-add",
            "CAP_SETGID",
            "--",
            "/usr/bin/setpriv",
        ]);
        command.args([format!("--reuid={id}"), format!("--regid={id}")]);
        command.args(["--clear-groups", "--inh-caps=-all"]);
        // Starting a program as root turned address randomisation back on.
        command.args(["--", "/usr/bin/setarch", "--addr-no-randomize"]);
    } else {
        // Inside a user namespace the limit counts this sandbox's tasks alone.
        let tasks = format!("--nproc={}", limits.processes + WRAPPER_TASKS - 1);
        command.args(["--unshare-user", "--", "/usr/bin/prlimit", &tasks]);
    }
    command.arg("--").arg(&launch.program).args(&launch.arguments);
    Ok(Prepared { command, scratch: None, caps_tasks: !super::is_root() })
}

fn mount_readable(command: &mut Command, sandbox: &Sandbox, launch: &Launch) {
    for path in visible::readable(sandbox, launch) {
        // Folders that bubblewrap makes unasked can be closed to a guest.
        if let Some(parent) = path.parent().filter(|parent| parent.parent().is_some()) {
            command.arg("--dir").arg(parent);
        }
        command.arg("--ro-bind").args([&path, &path]);
    }
    if let Some(parent) = launch.output_folder.as_deref().and_then(Path::parent) {
        command.arg("--dir").arg(parent);
    }
    for link in visible::TOP_LEVEL {
        if let Ok(target) = fs::read_link(link) {
            command.arg("--symlink").arg(target).arg(link);
        }
    }
    command.args(["--proc", "/proc", "--dev", "/dev"]);
}

fn in_memory(content: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("fairmark", MemfdFlags::CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// Each wrapper opens its complaints with its own name, before any student code has run.
pub fn is_setup_failure(stderr: &[u8]) -> bool {
    [&b"bwrap: "[..], b"setpriv: ", b"setarch: ", b"prlimit: "]
        .iter()
        .any(|name| stderr.starts_with(name))
}
