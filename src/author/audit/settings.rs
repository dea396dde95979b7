//! How an audit is run. Of these, only the number of mutants can change what it finds.

use crate::parallel;
use crate::sandbox::Confinement;
use std::num::NonZeroUsize;

pub struct AuditSettings {
    /// The most to try for each reference.
    pub most_mutants: usize,
    /// `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// `None` is the strongest that works.
    pub confinement: Option<Confinement>,
}

impl AuditSettings {
    pub(super) fn threads(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(parallel::cores)
    }
}
