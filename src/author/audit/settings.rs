//! How an audit is run. Of these, only the number of mutants can change what it finds.

use crate::sandbox::Confinement;
use std::num::NonZeroUsize;
use std::thread;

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
        match self.jobs {
            Some(jobs) => jobs,
            None => thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
        }
    }
}
