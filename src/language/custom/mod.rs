//! What a rubric's own commands do with a copy of a student's files: build and run whole programs in
//! a language that is not built in, lint them, or run a suite of any framework.

mod copies;
mod installed;
pub mod lint;
mod outline;
pub mod suite;
mod toolchain;

use crate::language::spec::{FailureRules, LanguageSpec};
use crate::value::Conventions;

/// The name and the extensions are the rubric's to give.
pub static SPEC: LanguageSpec = LanguageSpec {
    name: "",
    extensions: &[],
    library_extensions: &[],
    clean_cells: None,
    capabilities: &[],
    least_memory_mb: 8,
    conventions: Conventions::PLAIN,
    failures: FailureRules::PLAIN,
    outline: outline::read,
    syntax: None,
    suites: None,
    find_toolchain: toolchain::find,
    newer_features: Vec::new,
    packages: &[],
    template: None,
};
