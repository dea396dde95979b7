//! Confinement on Linux.

mod bubblewrap;
mod child;
mod identity;
mod landlock;
mod sampler;
mod seccomp;
mod visible;

pub use bubblewrap::is_setup_failure;
pub use identity::{is_root, machine_cache, make_executable, pipe, seal, share};
pub use sampler::Sampler;

use super::unconfined::{self, Prepared};
use super::{Confinement, Launch, Sandbox};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use child::Restrictions;
use identity::Guest;

pub fn trivial_launch() -> Launch {
    Launch::new("/bin/true")
}

pub fn confine(
    sandbox: &Sandbox,
    launch: &Launch,
    limits: &Limits,
    files: &[(&str, &[u8])],
) -> Result<Prepared> {
    // Bubblewrap mounts paths while still root. Otherwise the guest has to walk to them.
    let reachable =
        sandbox.confinement == Confinement::Bubblewrap || identity::guests_reach(sandbox, launch);
    let guest = (sandbox.drops_root && reachable).then(Guest::next);
    if guest.is_none() && sandbox.refuses_root && is_root() {
        let program = launch.program.display();
        return Err(Error::fault(format_args!(
            "{program} cannot be started as an unprivileged user"
        )));
    }
    let mut restrictions = Restrictions::new(limits, launch.runtime_mb);
    let mut prepared = match sandbox.confinement {
        Confinement::Bubblewrap => {
            bubblewrap::prepare(sandbox, launch, limits, files, guest, &mut restrictions)?
        }
        Confinement::Landlock | Confinement::None => {
            restrictions.user = guest.map(|guest| guest.id);
            unconfined::prepare(sandbox, launch, files)?
        }
    };
    if guest.is_some_and(|guest| guest.is_sole_user) {
        (restrictions.tasks, prepared.caps_tasks) = (limits.processes.into(), true);
    }
    let scratch = prepared.scratch.as_ref().map(|folder| folder.path());
    if guest.is_some() {
        identity::admit_guest(sandbox, launch, scratch)
            .or_fault("cannot share a temporary folder")?;
    }
    if sandbox.confinement == Confinement::Landlock {
        restrictions.landlock = Some(landlock::ruleset(sandbox, launch, scratch)?);
        restrictions.filters = seccomp::beside_landlock(landlock::scopes_signals())?;
    }
    restrictions.apply_to(&mut prepared.command);
    Ok(prepared)
}
