//! A suite that the rubric's own commands build and run, and that reports in JUnit XML.

use super::engine::Engine;
use super::step::StepToRun;
use crate::error::{Error, Result};
use crate::language::{BuildRequest, Built, Language};
use crate::observation::Observation;
use crate::sandbox::Launch;

/// The request has one plan, whose suite has commands. Its entry is a process.
pub fn build(_: &Engine, _: &Language, _: &BuildRequest) -> Result<Vec<Built>> {
    Err(Error::fault("a suite's commands cannot be run yet"))
}

pub fn run(_: &StepToRun, _: &Launch) -> Result<Observation> {
    Err(Error::fault("a suite's commands cannot be run yet"))
}
