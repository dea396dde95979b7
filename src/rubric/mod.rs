//! Rubric and case files in, a validated [`Rubric`] out. `docs/rubric.md` describes the files.
//!
//! Every mistake is reported here, with its file and line, so that the code above can trust what
//! it is given.

mod capabilities;
mod content;
mod document;
mod errors;
mod frameworks;
mod generate;
mod layout;
pub mod literal;
mod model;
mod read;
pub mod scenario;
mod signature;
mod space;
mod spanned;
pub mod test_record;
mod toml_errors;
pub mod transcript;
mod uses;

pub use capabilities::warnings;
pub use content::FileContent;
pub use frameworks::framework_packages;
pub use generate::SeededGenerator;
pub use model::assignment::{KnownSubmission, LatePolicy, Penalty, Rubric, Solution};
pub use model::case::{
    Action, ArgumentAfter, Case, ExitCode, Expected, ExpectedEnding, ExpectedOutput, KeptFiles,
    Pattern, ProgramInput, Setting, StatedResults, Step, SuiteTest,
};
pub use model::domain::Domain;
pub use model::group::{
    Compare, Comparison, Group, GroupKind, Needs, ScenarioFile, Scoring, Tolerance,
};
pub use model::problem::{
    Hint, Inheritance, LintRule, ManualMarking, Marking, Problem, Requirement,
};
pub use model::settlements::{Settlement, Settlements};
pub use model::suite::{
    CountedTests, StudentTestsGroup, SuiteGroup, WrongSolutions, case_of as case_of_test,
};
pub use model::target::{ProvidedFile, Target, TargetId};
pub use read::case_paths::{answer_path, is_case_file};
pub use read::checks::is_id;
pub use read::kattis::{KattisSettings, kattis_settings};
pub use read::loader::{MOST_LINKED_MB, linked_path};
pub use read::schema::{case_file_schema, rubric_schema};
pub use space::InputSpace;
pub use uses::{TargetUse, judged_targets, product_for, target_uses};
