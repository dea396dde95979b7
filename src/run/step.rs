//! One step that is about to be run, with all that running it and reading its reply need.

use super::builds::BuiltPlan;
use super::engine::Engine;
use super::stimulus::Stimulus;
use crate::files::Binary;
use crate::limits::Limits;
use crate::observation::{Observation, Outcome};
use crate::rubric::KeptFiles;
use crate::sandbox::{InputFile, Launch, LeftFiles, WantedFiles};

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
        let setting = self.stimulus.setting;
        let mut data = self.code.plan.data.clone();
        let mut launch = launch.clone();
        launch.wanted_files = match &setting.kept_files {
            KeptFiles::None => None,
            KeptFiles::Named(names) => {
                // Students hand in what their last run wrote, and that must not pass for this one's.
                let is_to_be_written = |file: &InputFile| names.contains(&file.name);
                data.retain(|file| !is_to_be_written(file) || self.is_provided(file));
                let most_bytes = self.limits.answer_bytes() as u64;
                Some(WantedFiles { names: names.clone(), most_bytes })
            }
            KeptFiles::Changed => {
                Some(WantedFiles { names: Vec::new(), most_bytes: self.limits.scratch_bytes() })
            }
        };
        launch.with_files(&data).with_files(&setting.files)
    }

    fn is_provided(&self, file: &InputFile) -> bool {
        let mut provided = self.engine.uses.iter().flat_map(|used| &used.target.provided);
        provided.any(|own| own.file.bytes == file.bytes)
    }
}

/// The observation with the files that its step left.
pub fn with_written(mut seen: Observation, left: LeftFiles) -> Observation {
    if left.are_too_large && seen.has_answered() {
        seen.outcome = Outcome::TooLarge;
    }
    seen.written = left.contents.into_iter().map(|(name, bytes)| (name, Binary(bytes))).collect();
    seen
}
