//! Python. Calls go through a driver that forks for each case, and programs through a launcher.
//! Both are in `driver/`, and compile the student's files as they load them.

mod coding_comment;
mod copying;
mod design;
mod facts;
mod interpreter;
mod newer;
mod notation;
mod notebook;
mod outline;
mod remedies;
mod suite;
mod syntax;
mod toolchain;

use crate::language::shared::naming;
use crate::language::spec::{Capability, FailureRules, LanguageSpec, SystemPackage};
use crate::value::Conventions;

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "python",
    extensions: &["py"],
    library_extensions: &[],
    clean_cells: Some(notebook::clean_cells),
    capabilities: &[
        Capability::Calls,
        Capability::Expressions,
        Capability::Scenarios,
        Capability::ScriptDraws,
        Capability::OwnTests,
        Capability::WatchRecursion,
        Capability::CountSteps,
        Capability::Throw,
        Capability::TakeFlags,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 24,
    conventions: Conventions {
        notation: &notation::PythonNotation,
        list_passes_for_tuple: false,
        ..naming::SNAKE_CASE
    },
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    suites: Some(&suite::RULES),
    find_toolchain: toolchain::find,
    failures: FailureRules {
        slips: &["NameError", "SyntaxError", "ImportError", "AttributeError"],
        stub_signs: &["NotImplementedError"],
        slips_of_a_caller: &["TypeError"],
        ..FailureRules::PLAIN
    },
    newer_features: newer::features,
    packages: &[SystemPackage { program: "python3", packages: &["python3"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/python/template")),
};
