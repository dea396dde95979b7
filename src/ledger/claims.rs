//! Who is looking at what, so that no two markers are handed the same work. It is on disk because
//! each may run a process of their own. Losing it loses no mark.

use super::lock::{FolderLock, PATIENCE};
use super::stored;
use crate::error::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Of its own, since saves sweep the drafts out of the output folder itself.
const FOLDER: &str = ".claims";
const FILE: &str = "claims.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    /// One browser tab or terminal, which holds one claim at most.
    pub seat: String,
    pub marker: String,
    /// The least id in the team.
    pub team: String,
    pub problem: Option<String>,
    pub until: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct StoredClaims {
    format: u32,
    claims: Vec<Claim>,
}

/// Other markers wait while this lives.
pub struct ClaimBook {
    path: PathBuf,
    stored: StoredClaims,
    _lock: FolderLock,
}

impl ClaimBook {
    /// With the claims of `seat` given up, and those that have run out.
    pub fn open_for(output: &Path, seat: &str) -> Result<Self> {
        let folder = output.join(FOLDER);
        // If it cannot be made, the lock says so.
        let _ = std::fs::create_dir(&folder);
        let lock = FolderLock::take_named(&folder, "lock", PATIENCE)?;
        let path = folder.join(FILE);
        let earlier: Option<StoredClaims> = stored::read_if_sound(&path, FORMAT)?;
        let mut claims = earlier.map(|stored| stored.claims).unwrap_or_default();
        let now = Timestamp::now();
        claims.retain(|claim| claim.seat != seat && claim.until > now);
        Ok(Self { path, stored: StoredClaims { format: FORMAT, claims }, _lock: lock })
    }

    pub fn holder(&self, team: &str, problem: Option<&str>) -> Option<&str> {
        let mut claims = self.stored.claims.iter();
        let claim = claims.find(|it| it.team == team && it.problem.as_deref() == problem)?;
        Some(&claim.marker)
    }

    pub fn close(mut self, claim: Option<Claim>) -> Result<()> {
        self.stored.claims.extend(claim);
        stored::save(&self.path, &self.stored)
    }
}
