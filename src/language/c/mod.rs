//! C. A program is linked and run as it is; a function is called in a shared library.
//!
//! `scan` reads each file twice. The text as written says where to add code, and the text from the
//! preprocessor says which functions exist. The compiler is asked about any type that is not plain.

mod binding;
mod bridge;
mod build;
mod call;
mod commands;
mod copies;
mod exact_types;
mod facts;
mod glue;
mod helpers;
mod newer;
mod outline;
mod preprocessed;
mod probes;
mod returns;
mod scan;
mod scenarios;
mod shape;
mod syntax;
mod types;

use crate::error::Result;
use crate::language::c_family::compiler;
use crate::language::shared::naming;
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::Toolchain;
use crate::sandbox::Sandbox;
use crate::value::Conventions;
use include_dir::include_dir;

const REMEDY: &str = "Install it with `sudo apt-get install gcc`, or `xcode-select --install` on macOS. On Windows, \
     use fairmark within WSL 2.";

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "c",
    extensions: &["c", "h"],
    library_extensions: &[],
    clean_cells: None,
    capabilities: &[
        Capability::Calls,
        Capability::Scenarios,
        Capability::WatchRecursion,
        Capability::ANY_DEPTH,
        Capability::TakeFlags,
        Capability::ReadSyntax,
        Capability::Sanitize,
    ],
    least_memory_mb: 8,
    conventions: Conventions { number_passes_for_truth: true, ..naming::SNAKE_CASE },
    failures: FailureRules::PLAIN,
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    suites: None,
    find_toolchain,
    newer_features: newer::features,
    packages: &[SystemPackage { program: "gcc", packages: &["gcc", "libc6-dev"] }],
    template: Some(&include_dir!("$CARGO_MANIFEST_DIR/src/language/c/template")),
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    compiler::find(&["gcc", "clang", "cc"], REMEDY, language, sandbox, build::build_plans)
}
