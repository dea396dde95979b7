//! One step that is about to be run, with all that running it and reading its reply need.

use super::builds::BuiltPlan;
use super::engine::Engine;
use super::stimulus::Stimulus;
use crate::limits::Limits;
use crate::sandbox::Launch;

pub struct StepToRun<'a> {
    pub engine: &'a Engine,
    pub code: BuiltPlan<'a>,
    pub stimulus: &'a Stimulus<'a>,
    pub limits: &'a Limits,
    /// Whether to report the arguments after a call.
    pub watch: bool,
}

impl StepToRun<'_> {
    /// The launch with the student's data in its working folder, and then the case's own files.
    pub fn with_files(&self, launch: &Launch) -> Launch {
        launch.clone().with_files(&self.code.plan.data).with_files(&self.stimulus.setting.files)
    }
}
