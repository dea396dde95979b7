//! Confinement by namespaces, through the `bwrap` program. The process gets an empty root, and sees
//! only what is mounted here. `bwrap` acts on its arguments in order, so a later mount covers an
//! earlier one.

use super::child::ChildRestrictions;
use super::guest::GuestUser;
use super::permissions::is_root;
use super::scratch_mount::SCRATCH;
use super::{empty_network, seccomp, visible};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::sandbox::command::{PreparedCommand, set_environment};
use crate::sandbox::input_file::InputFile;
use crate::sandbox::launch::Launch;
use crate::sandbox::meter::WRAPPER_TASKS;
use crate::sandbox::policy::SandboxPolicy;
use crate::sandbox::trusted::find_program;
use rustix::fs::{MemfdFlags, memfd_create};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// How `bwrap` and the programs that it runs before the launch's own open their complaints.
const WRAPPER_PREFIXES: [&str; 4] = ["bwrap: ", "setpriv: ", "setarch: ", "prlimit: "];

/// Who runs `bwrap`, and who runs the program inside it.
#[derive(Clone, Copy)]
pub enum BubblewrapUser {
    /// fairmark's own user runs both.
    Own,
    /// A guest with an id to itself runs both, as an ordinary user would.
    SoleGuest(GuestUser),
    /// Root makes the mounts that a guest could not. That takes two more programs.
    RootThenGuest(GuestUser),
}

/// Adds to `restrictions` the network to start in, and the descriptors that the command names.
pub fn prepare(
    policy: &SandboxPolicy,
    launch: &Launch,
    readable: &[PathBuf],
    limits: &Limits,
    user: BubblewrapUser,
    restrictions: &mut ChildRestrictions,
) -> Result<PreparedCommand> {
    static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| find_program("bwrap"));
    let Some(program) = PROGRAM.as_ref() else {
        return Err(Error::toolchain("bwrap is not installed"));
    };
    let mut command = Command::new(program);
    set_environment(&mut command, launch, Path::new(SCRATCH));
    separate_from_machine(&mut command);
    restrictions.network = empty_network::namespace();
    if restrictions.network.is_none() {
        // Its loopback is its own, and it has no other interface.
        command.arg("--unshare-net");
    }
    let inherited = &mut restrictions.inherited;
    mount_readable(&mut command, readable, launch);
    let size = policy.sizes_scratch.then(|| limits.scratch_bytes());
    mount_scratch(&mut command, size, &launch.files, inherited)?;
    if let Some(folder) = &launch.output_folder {
        command.arg("--bind").args([folder, folder]);
    }
    command.arg("--chdir").arg(launch.output_folder.as_deref().unwrap_or(Path::new(SCRATCH)));
    // Both are file systems in memory with no size limit, so writing there would escape `scratch`.
    command.args(["--remount-ro", "/dev", "--remount-ro", "/"]);
    command.arg("--seccomp").arg(pass_content(seccomp::for_bubblewrap()?, inherited)?);
    let mut start_gate = None;
    // An output folder is the machine's own, and can be opened without the sandbox's help.
    if launch.has_folder_read() && launch.output_folder.is_none() {
        start_gate = Some(add_start_gate(&mut command, inherited)?);
    }
    match user {
        BubblewrapUser::Own => {
            enter_user_namespace(&mut command);
            limit_tasks(&mut command, limits);
        }
        BubblewrapUser::SoleGuest(_) => enter_user_namespace(&mut command),
        BubblewrapUser::RootThenGuest(guest) => run_as_guest(&mut command, guest),
    }
    command.arg("--").arg(&launch.program).args(&launch.arguments);
    // The kernel's limit on tasks never binds root, even inside a user namespace.
    Ok(PreparedCommand { command, scratch: None, kernel_limits_tasks: !is_root(), start_gate })
}

fn separate_from_machine(command: &mut Command) {
    // It can neither see nor signal other processes, and all of its own die with the first.
    command.arg("--unshare-pid");
    // The machine's System V queues, semaphores and shared memory are out of reach.
    command.arg("--unshare-ipc");
    // A program that prints the host's name prints the same on every machine.
    command.args(["--unshare-uts", "--hostname", "sandbox"]);
    // Started by root, it would otherwise keep root's capabilities.
    command.args(["--cap-drop", "ALL"]);
}

fn mount_readable(command: &mut Command, readable: &[PathBuf], launch: &Launch) {
    // Folders that bubblewrap makes unasked can be closed to a guest, so `--dir` asks for each.
    for path in readable {
        if let Some(parent) = path.parent()
            && parent != Path::new("/")
        {
            command.arg("--dir").arg(parent);
        }
        command.arg("--ro-bind").args([path, path]);
    }
    if let Some(parent) = launch.output_folder.as_deref().and_then(Path::parent) {
        command.arg("--dir").arg(parent);
    }
    // Programs name their loader by these, as in `/lib64/ld-linux-x86-64.so.2`.
    for link in visible::TOP_LEVEL {
        if let Ok(target) = fs::read_link(link) {
            command.arg("--symlink").arg(target).arg(link);
        }
    }
    // Runtimes read `/proc/self`. This one shows only the sandbox's processes.
    command.args(["--proc", "/proc"]);
    // A new `/dev`, with `null`, `urandom`, `stdin` and the like, and no disks.
    command.args(["--dev", "/dev"]);
}

fn mount_scratch(
    command: &mut Command,
    size: Option<u64>,
    files: &[InputFile],
    inherited: &mut Vec<OwnedFd>,
) -> Result<()> {
    // `--perms` and `--size` apply to the one mount or file that follows. The modes are open since
    // a guest owns neither, and the size makes the kernel itself hold the scratch limit.
    command.args(["--perms", "0777"]);
    if let Some(bytes) = size {
        command.args(["--size", &bytes.to_string()]);
    }
    command.args(["--tmpfs", SCRATCH]);
    let mut folders = BTreeSet::new();
    for InputFile { name, .. } in files {
        folders.extend(name.match_indices('/').map(|(end, _)| &name[..end]));
    }
    for folder in folders {
        command.args(["--perms", "0777", "--dir", &format!("{SCRATCH}/{folder}")]);
    }
    for InputFile { name, bytes } in files {
        let descriptor = pass_content(bytes, inherited)?;
        command.args(["--perms", "0666", "--file", &descriptor, &format!("{SCRATCH}/{name}")]);
    }
    Ok(())
}

/// With its mounts made, `bwrap` waits for a byte from this pipe before it starts the program.
fn add_start_gate(command: &mut Command, inherited: &mut Vec<OwnedFd>) -> Result<PipeWriter> {
    let (reader, writer) = io::pipe().or_fault("cannot make a pipe")?;
    command.arg("--block-fd").arg(reader.as_raw_fd().to_string());
    inherited.push(reader.into());
    Ok(writer)
}

/// `bwrap` cannot change to another user of the machine, so `setpriv` does that inside it.
fn run_as_guest(command: &mut Command, guest: GuestUser) {
    // `setpriv` needs these two, and loses them by leaving user 0.
    command.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]);
    command.args(["--", "/usr/bin/setpriv"]);
    command.args([format!("--reuid={}", guest.id), format!("--regid={}", guest.id)]);
    // Root's other groups and its inheritable capabilities would outlast the change.
    command.args(["--clear-groups", "--inh-caps=-all"]);
    // Starting a program as root turned address randomisation back on.
    command.args(["--", "/usr/bin/setarch", "--addr-no-randomize"]);
}

/// This is what lets an ordinary user make the other namespaces.
fn enter_user_namespace(command: &mut Command) {
    command.arg("--unshare-user");
}

fn limit_tasks(command: &mut Command, limits: &Limits) {
    // Set inside the user namespace, the limit counts this sandbox's tasks alone. One wrapper stays
    // outside it.
    let tasks = limits.processes + WRAPPER_TASKS - 1;
    command.args(["--", "/usr/bin/prlimit", &format!("--nproc={tasks}")]);
}

/// The number of a descriptor from which `bwrap` can read `content`.
fn pass_content(content: &[u8], inherited: &mut Vec<OwnedFd>) -> Result<String> {
    let file = file_in_memory(content).or_fault("cannot pass a file to the sandbox")?;
    let number = file.as_raw_fd().to_string();
    inherited.push(file.into());
    Ok(number)
}

fn file_in_memory(content: &[u8]) -> io::Result<File> {
    // Close-on-exec keeps it from the sandboxes that other threads are starting.
    let mut file = File::from(memfd_create("fairmark", MemfdFlags::CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// A wrapper complains before any student code has run, so its name is the first thing written.
pub fn is_setup_failure(stderr: &[u8]) -> bool {
    WRAPPER_PREFIXES.iter().any(|prefix| stderr.starts_with(prefix.as_bytes()))
}
