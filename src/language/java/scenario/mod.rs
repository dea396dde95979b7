//! Scenarios: each set of cases becomes one more source file, compiled with the student's.

mod errors;
mod file_level;
mod generated;
mod nested;
mod packages;
mod steps;
mod strangers;

pub use errors::{obstacle_to_test, script_errors};
pub use generated::{SCENARIO_PREFIX, ScenarioSource, TAKE_STEPS, steps_declaration};
pub use nested::{NestedClasses, flag_out_of_reach, out_of_reach};
pub use packages::ClassPlaces;
pub use strangers::{flag_hidden_library_classes, refuse_strangers};
