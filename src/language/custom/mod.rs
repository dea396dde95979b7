//! A language that the rubric defines by its build and run commands. It runs whole programs only.

mod outline;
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
    packages: &[],
    template: None,
};
