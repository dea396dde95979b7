//! How each language is read, built and started.
//!
//! A language is a folder that fills in a [`LanguageSpec`], and a line in `registry.rs`. Code
//! outside asks the specification and never the language's name, so it serves a new language
//! unchanged. `docs/architecture.md` walks through adding one.

mod c;
mod c_family;
mod command;
mod cpp;
mod custom;
pub mod driver;
mod inspection;
mod java;
mod newer;
pub mod notebook;
mod plan;
pub mod protocol;
mod python;
mod racket;
mod registry;
mod rust;
mod script;
mod shared;
mod source;
mod source_limits;
mod spec;
mod suite;
mod toolchain;
mod version;

pub use command::CourseCommand;
pub use custom::lint::{LintFinding, LintJob, LintReport, LintedFile, Linter};
pub use custom::suite::{CommandSuite, SuiteExit, SuiteFiles};
pub use inspection::{CompilerWarning, Inspection, LeakCount, RunFinding, WatchedRun};
pub use newer::{FeatureSign, NewerFeature};
pub use notebook::CellMap;
pub use plan::{Plan, Product, Variant};
pub use registry::{BUILT_IN, SUGGESTED, built_in, from_commands};
pub use script::{Script, ScriptStep};
pub use shared::compiler_output::COMPILER_STOPPED;
pub use shared::diagnostics::{Diagnostic, does_not_compile, does_not_compile_anywhere};
pub use shared::naming::{WantedName, near_miss, not_defined};
pub use shared::similar_names::Likeness;
pub use source::{Definition, Listing, Outline, Source};
pub use source_limits::{MOST_FILES, SourceBudget, SourceLimit, past_limit};
pub use spec::{Capability, Commands, Language};
pub use suite::{SuiteCommands, TestSuite};
pub use toolchain::{BuildError, BuildRequest, BuildResult, Built, Entry, Toolchain, WarnedBuild};
pub use version::is_at_least;
