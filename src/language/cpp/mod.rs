//! C++. A program is linked and run as it is. Calls and scenarios are compiled with the student's
//! code into a shared library, which the driver in `c_family` loads.
//!
//! The syntax tree only says which file declares what. Types are left to the compiler, through the
//! templates in `runtime`.

mod build;
mod calls;
mod commands;
mod declarations;
mod declarator;
mod design;
mod errors;
mod facts;
mod files;
mod glue;
mod includes;
mod linking;
mod newer;
mod outline;
mod precompiled;
mod probes;
mod remedies;
mod roles;
mod scenario_file;
mod scenario_scope;
mod scenarios;
mod syntax;
mod types;

use crate::error::Result;
use crate::language::c_family::compiler;
use crate::language::shared::naming;
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::Toolchain;
use crate::sandbox::Sandbox;
use include_dir::include_dir;

const REMEDY: &str = "Install it with `sudo apt-get install g++`, or `xcode-select --install` on macOS. On Windows, \
     use fairmark within WSL 2.";

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "cpp",
    extensions: &includes::EXTENSIONS,
    library_extensions: &[],
    clean_cells: None,
    capabilities: &[
        Capability::Calls,
        Capability::Scenarios,
        Capability::Throw,
        Capability::WatchRecursion,
        Capability::ANY_DEPTH,
        Capability::TakeFlags,
        Capability::ReadSyntax,
        Capability::Sanitize,
    ],
    least_memory_mb: 16,
    conventions: naming::SNAKE_CASE,
    failures: FailureRules::PLAIN,
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    suites: None,
    find_toolchain,
    newer_features: newer::features,
    packages: &[SystemPackage { program: "g++", packages: &["g++"] }],
    template: Some(&include_dir!("$CARGO_MANIFEST_DIR/src/language/cpp/template")),
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    compiler::find(&["g++", "clang++", "c++"], REMEDY, language, sandbox, build::build_plans)
}
