//! Confinement of files by Landlock, for machines that block user namespaces.

use super::super::{Launch, Sandbox};
use super::visible;
use crate::error::{Context, Error, Result};
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use std::os::fd::OwnedFd;
use std::path::Path;

const NEWEST_USED: ABI = ABI::V6;
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// What runtimes read to size themselves. The rest of `/proc` would show other processes.
const MACHINE_FACTS: [&str; 4] =
    ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];

pub fn ruleset(sandbox: &Sandbox, launch: &Launch, scratch: Option<&Path>) -> Result<OwnedFd> {
    let build = || -> Result<RulesetCreated, RulesetError> {
        let read = AccessFs::from_read(NEWEST_USED);
        let write = AccessFs::from_all(NEWEST_USED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(ABI::V1))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(NEWEST_USED))?
            .handle_access(AccessNet::from_all(NEWEST_USED))?
            .scope(Scope::from_all(NEWEST_USED))?
            .create()?
            .add_rules(path_beneath_rules(visible::readable(sandbox, launch), read))?
            .add_rules(path_beneath_rules(MACHINE_FACTS, read))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
            .add_rules(path_beneath_rules(
                launch.output_folder.as_deref().into_iter().chain(scratch),
                write,
            ))
    };
    let descriptor: Option<OwnedFd> = build().or_fault("Landlock refused its rules")?.into();
    descriptor.ok_or_else(|| Error::toolchain("this kernel does not enforce Landlock"))
}

/// Whether Landlock itself keeps signals inside the sandbox, as it does from Linux 6.12.
pub fn scopes_signals() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal).is_ok()
}
