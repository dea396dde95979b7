//! Advice that never changes a mark.

use crate::error::Result;
use crate::judge::case::Verdict;
use crate::results::ProblemResult;
use crate::run::{Engine, Session};

/// Shared by all workers of a run.
#[derive(Default)]
pub struct Coach {}

impl Coach {
    /// Called for each automatic problem once it is marked, with its verdicts by group and case.
    pub fn advise(
        &self,
        _engine: &Engine,
        _session: &mut Session,
        _problem: usize,
        _verdicts: &[Vec<Verdict>],
        _result: &mut ProblemResult,
    ) -> Result<()> {
        Ok(())
    }
}
