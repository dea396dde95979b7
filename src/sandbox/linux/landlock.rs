//! Confinement of files by Landlock, for machines that block user namespaces. A ruleset denies each
//! kind of access that it handles, except beneath the paths that it lists. What Landlock cannot
//! see is left to `seccomp`.

use super::visible;
use crate::error::{Context, Error, Result};
use crate::sandbox::launch::Launch;
use crate::sandbox::policy::SandboxPolicy;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use std::os::fd::OwnedFd;
use std::path::PathBuf;

/// Linux 6.12's. It is fixed so that a newer kernel denies nothing that has not been tested.
const NEWEST_USED: ABI = ABI::V6;
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// What runtimes read to size themselves. The rest of `/proc` would show other processes.
const MACHINE_FACTS: [&str; 4] =
    ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];

/// The rules as a descriptor, for the new process to enter.
pub fn ruleset(policy: &SandboxPolicy, launch: &Launch, writable: &[PathBuf]) -> Result<OwnedFd> {
    let readable = visible::readable(policy, launch);
    let rules = allow_only(&readable, writable, launch.pipe_folder.as_slice())
        .or_fault("Landlock refused its rules")?;
    let descriptor: Option<OwnedFd> = rules.into();
    descriptor.ok_or_else(|| Error::toolchain("this kernel does not enforce Landlock"))
}

fn allow_only(
    readable: &[PathBuf],
    writable: &[PathBuf],
    pipe_folders: &[PathBuf],
) -> Result<RulesetCreated, RulesetError> {
    // Reading includes running.
    let read = AccessFs::from_read(NEWEST_USED);
    // A device file of its own making could open a whole disk.
    let write = AccessFs::from_all(NEWEST_USED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    deny_everything()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(MACHINE_FACTS, read))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(pipe_folders, AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(writable, write))
}

fn deny_everything() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        // Without the first version's rules there is no confinement at all.
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        // `seccomp` stands in for the later ones on a kernel that lacks them.
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST_USED))?
        // TCP, for which no port is then allowed.
        .handle_access(AccessNet::from_all(NEWEST_USED))?
        // Signals and abstract Unix sockets that lead outside the sandbox.
        .scope(Scope::from_all(NEWEST_USED))?
        .create()
}

/// Whether Landlock itself keeps signals inside the sandbox, as it does from Linux 6.12.
pub fn scopes_signals() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal).is_ok()
}

/// Landlock's first version, before Linux 5.19, lets no file move from one folder to another.
pub fn allows_moves() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(AccessFs::Refer).is_ok()
}
