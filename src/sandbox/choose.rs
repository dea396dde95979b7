//! Finds a confinement that works here, by starting a program under it. Looking is not enough:
//! Docker and Ubuntu have `bwrap` installed and then deny it namespaces.

use super::batch::{self, Feed};
use super::confinement::Confinement;
use super::os;
use super::policy::SandboxPolicy;
use super::workspace::SandboxWorkspace;
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use std::sync::Arc;

/// A policy for the forced confinement, or else for the strongest that works.
pub fn working_policy(forced: Option<Confinement>) -> Result<SandboxPolicy> {
    let workspace = new_workspace()?;
    if let Some(confinement) = forced {
        return try_confinement(confinement, &workspace).map_err(|cause| {
            let remedy = confinement.remedy();
            Error::toolchain(format_args!("{confinement} does not work here: {cause}\n{remedy}"))
        });
    }
    for confinement in [Confinement::Bubblewrap, Confinement::Landlock] {
        if let Ok(policy) = try_confinement(confinement, &workspace) {
            return Ok(policy);
        }
    }
    try_confinement(Confinement::None, &workspace)
}

fn new_workspace() -> Result<Arc<SandboxWorkspace>> {
    let folder = tempfile::Builder::new().prefix("fairmark-").tempdir();
    let folder = folder.or_fault("cannot make a temporary folder")?;
    os::seal(folder.path()).or_fault("cannot protect a temporary folder")?;
    Ok(Arc::new(SandboxWorkspace::new(folder)?))
}

fn try_confinement(
    confinement: Confinement,
    workspace: &Arc<SandboxWorkspace>,
) -> Result<SandboxPolicy> {
    let policy = SandboxPolicy {
        confinement,
        uses_guests: os::is_root(),
        guests_make_namespaces: false,
        sizes_scratch: true,
        refuses_root: false,
        secrets: Vec::new(),
        workspace: Arc::clone(workspace),
    };
    match try_users(policy.clone()) {
        Err(cause) if cause.to_string().contains("--size") => {
            try_users(SandboxPolicy { sizes_scratch: false, ..policy })
        }
        tried => tried,
    }
}

fn try_users(mut policy: SandboxPolicy) -> Result<SandboxPolicy> {
    if policy.uses_guests && run_trivial_program(&policy).is_ok() {
        let quicker = SandboxPolicy { guests_make_namespaces: true, ..policy.clone() };
        let suits = policy.confinement == Confinement::Bubblewrap;
        return Ok(if suits && run_trivial_program(&quicker).is_ok() { quicker } else { policy });
    }
    // Root cannot always become another user, as in a container that has only the one id.
    policy.uses_guests = false;
    run_trivial_program(&policy)?;
    Ok(policy)
}

fn run_trivial_program(policy: &SandboxPolicy) -> Result<()> {
    let finished = batch::run(policy, &os::trivial_launch(), &Limits::default(), &Feed::default())?;
    if !finished.succeeded() {
        return Err(Error::fault(String::from_utf8_lossy(&finished.stderr).trim()));
    }
    Ok(())
}
