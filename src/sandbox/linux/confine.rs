//! Turns a launch into a command that starts confined. This is the one place that decides who a
//! process runs as and which restrictions it gets; its neighbours each know one mechanism.

use super::bubblewrap::{self, BubblewrapUser};
use super::child::ChildRestrictions;
use super::guest::{self, GuestUser};
use super::permissions::is_root;
use super::{landlock, seccomp, visible};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::sandbox::command::{self, PreparedCommand};
use crate::sandbox::confinement::Confinement;
use crate::sandbox::launch::Launch;
use crate::sandbox::meter::WRAPPER_TASKS;
use crate::sandbox::policy::SandboxPolicy;
use std::path::PathBuf;

pub fn trivial_launch() -> Launch {
    Launch::new("/bin/true")
}

pub fn confine(
    policy: &SandboxPolicy,
    launch: &Launch,
    limits: &Limits,
) -> Result<(PreparedCommand, ChildRestrictions)> {
    let guest = choose_guest(policy, launch)?;
    let mut restrictions = ChildRestrictions::new(limits, launch);
    let mut own_wrappers = 0;
    let mut prepared = match policy.confinement {
        Confinement::Bubblewrap => {
            let readable = visible::readable(policy, launch);
            let user = choose_bubblewrap_user(policy, guest, &readable);
            if let BubblewrapUser::SoleGuest(guest) = user {
                restrictions.user = Some(guest.id);
                own_wrappers = WRAPPER_TASKS;
            }
            bubblewrap::prepare(policy, launch, &readable, limits, user, &mut restrictions)?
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
            restrictions.tasks = limits.processes.saturating_add(own_wrappers).into();
            prepared.kernel_limits_tasks = true;
        }
    }
    if policy.confinement == Confinement::Landlock {
        restrictions.landlock = Some(landlock::ruleset(policy, launch, &writable)?);
        restrictions.filters = seccomp::beside_landlock()?;
    }
    Ok((prepared, restrictions))
}

/// `None` where the process is to run as fairmark's own user.
fn choose_guest(policy: &SandboxPolicy, launch: &Launch) -> Result<Option<GuestUser>> {
    // Bubblewrap can mount paths while still root. Otherwise the guest has to walk to them.
    let is_mounted = policy.confinement == Confinement::Bubblewrap;
    let can_reach = || guest::can_reach(policy.workspace.root(), launch.paths_to_read());
    if policy.uses_guests && (is_mounted || can_reach()) {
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

fn choose_bubblewrap_user(
    policy: &SandboxPolicy,
    guest: Option<GuestUser>,
    readable: &[PathBuf],
) -> BubblewrapUser {
    let Some(guest) = guest else { return BubblewrapUser::Own };
    let can_mount = policy.guests_make_namespaces
        && guest::can_reach(policy.workspace.root(), readable.iter().map(PathBuf::as_path));
    if guest.is_sole_user && can_mount {
        BubblewrapUser::SoleGuest(guest)
    } else {
        BubblewrapUser::RootThenGuest(guest)
    }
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
