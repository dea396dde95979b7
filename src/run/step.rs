//! One step that is about to be run, with all that running it and reading its reply need.

use super::builds::BuiltPlan;
use super::engine::Engine;
use super::stimulus::{Stimulus, Task};
use crate::limits::Limits;
use crate::rubric::Action;

pub struct StepToRun<'a> {
    pub engine: &'a Engine,
    pub code: BuiltPlan<'a>,
    pub stimulus: &'a Stimulus<'a>,
    pub limits: &'a Limits,
    /// Whether to report the arguments after a call.
    pub watch: bool,
}

impl StepToRun<'_> {
    /// The name and content of each file that the step finds in its working folder.
    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let Task::Step(Action::Program(input)) = self.stimulus.task else { return Vec::new() };
        input.files.iter().map(|file| (file.name.as_str(), file.text.as_bytes())).collect()
    }
}
