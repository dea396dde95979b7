//! Looks through the cases that were stopped for something that might be mended.

use super::mend::Mend;
use super::{near_miss, slip};
use crate::error::Result;
use crate::groups::{GroupRun, ProblemRun};
use crate::observation::ObstacleKind;
use crate::results::Cause;
use crate::run::Runner;
use std::sync::Arc;

/// Of a group's failures, each at another line.
const MOST_LOOKED_AT: usize = 5;

/// Something that stopped a case, and might be mended.
pub struct Trouble {
    /// The group and the case, by their positions.
    pub case: (usize, usize),
    /// The likeliest first.
    pub mends: Vec<Mend>,
}

/// The first trouble that has a mend. Visible cases come first, since a student is told of it.
pub fn first_trouble(
    runner: &mut Runner,
    run: &ProblemRun,
    tries_slips: bool,
) -> Result<Option<Trouble>> {
    let mut groups: Vec<(usize, &GroupRun)> = run.groups.iter().enumerate().collect();
    groups.sort_by_key(|(_, own)| own.group.hidden);
    let code = Arc::clone(runner.code());
    for (position, group) in groups {
        let Some(located) = code.code_of(&group.group.target) else { continue };
        let Some(syntax) = located.language.spec.syntax else { continue };
        // Cases that fail alike would only bring the same mends.
        let mut seen = Vec::new();
        for (case, verdict) in group.verdicts().enumerate() {
            let Some(failure) = verdict.failure() else { continue };
            let is_stopped = verdict.obstacle().is_some() || failure.cause == Cause::Exception;
            if !is_stopped || seen.len() == MOST_LOOKED_AT || seen.contains(&&failure.at) {
                continue;
            }
            seen.push(&failure.at);
            let mut mends = match verdict.obstacle() {
                Some(ObstacleKind::NearMiss) => near_miss::mends(syntax, located, verdict, failure),
                _ if tries_slips => slip::mends(runner, syntax, located, verdict, failure)?,
                _ => Vec::new(),
            };
            mends.dedup();
            if !mends.is_empty() {
                return Ok(Some(Trouble { case: (position, case), mends }));
            }
        }
    }
    Ok(None)
}
