//! Turns a launch into a command that starts confined. This is the one place that decides who a
//! process runs as and which restrictions it gets; its neighbours each know one mechanism.

use super::child::ChildRestrictions;
use super::guest::{self, GuestUser};
use super::permissions::is_root;
use super::{bubblewrap, landlock, seccomp};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::sandbox::command::{self, PreparedCommand};
use crate::sandbox::confinement::Confinement;
use crate::sandbox::launch::Launch;
use crate::sandbox::policy::SandboxPolicy;
use std::path::PathBuf;

pub fn trivial_launch() -> Launch {
    Launch::new("/bin/true")
}

pub fn confine(
    policy: &SandboxPolicy,
    launch: &Launch,
    limits: &Limits,
) -> Result<PreparedCommand> {
    let guest = choose_guest(policy, launch)?;
    let mut restrictions = ChildRestrictions::new(limits, launch);
    let mut prepared = match policy.confinement {
        // Bubblewrap needs root to make its mounts, so it changes user itself afterwards.
        Confinement::Bubblewrap => {
            bubblewrap::prepare(policy, launch, limits, guest, &mut restrictions.inherited)?
        }
        Confinement::Landlock | Confinement::None => {
            restrictions.user = guest.map(|guest| guest.id);
            command::prepare(&policy.workspace, launch)?
        }
    };
    let writable = writable_folders(launch, &prepared);
    if let Some(guest) = guest {
        guest::admit(policy.workspace.root(), launch, &writable)
            .or_fault("cannot share a temporary folder")?;
        if guest.is_sole_user {
            restrictions.tasks = limits.processes.into();
            prepared.kernel_limits_tasks = true;
        }
    }
    if policy.confinement == Confinement::Landlock {
        restrictions.landlock = Some(landlock::ruleset(policy, launch, &writable)?);
        restrictions.filters = seccomp::beside_landlock()?;
    }
    restrictions.apply_to(&mut prepared.command);
    Ok(prepared)
}

/// `None` where the process is to run as fairmark's own user.
fn choose_guest(policy: &SandboxPolicy, launch: &Launch) -> Result<Option<GuestUser>> {
    // Bubblewrap mounts paths while still root. Otherwise the guest has to walk to them.
    let is_mounted = policy.confinement == Confinement::Bubblewrap;
    if policy.uses_guests && (is_mounted || guest::can_reach(policy.workspace.root(), launch)) {
        return Ok(Some(GuestUser::next()));
    }
    if policy.refuses_root && is_root() {
        let program = launch.program.display();
        return Err(Error::fault(format_args!(
            "{program} cannot be started as an unprivileged user"
        )));
    }
    Ok(None)
}

/// The folders on this machine's own disks that the process may write to.
fn writable_folders(launch: &Launch, prepared: &PreparedCommand) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(output_folder) = &launch.output_folder {
        folders.push(output_folder.clone());
    }
    if let Some(scratch) = &prepared.scratch {
        folders.push(scratch.path().to_owned());
    }
    folders
}
