//! Racket: the five teaching languages and `#lang racket`. `docs/racket.md` is its manual.
//!
//! Nothing is compiled ahead of a case. The driver in `driver/` reads, expands and runs the
//! student's files, all inside the sandbox.

mod copying;
mod facts;
mod installation;
mod mutation;
mod naming;
mod notation;
mod outline;
mod saved_file;
mod suite;
mod syntax;
mod target;
mod toolchain;

use crate::language::shared::similar_names::Likeness;
use crate::language::spec::{Capability, FailureRules, LanguageSpec, SystemPackage};
use crate::value::Conventions;

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "racket",
    extensions: &["rkt", "scm", "ss"],
    library_extensions: &[],
    clean_cells: None,
    capabilities: &[
        Capability::Calls,
        Capability::Expressions,
        Capability::Scenarios,
        Capability::ScriptDraws,
        Capability::OwnTests,
        Capability::WatchRecursion,
        Capability::CountSteps,
        // `driver/meter.rkt` looks at the depth only once in so many steps.
        Capability::LimitDepth { least: 1 << 19, most: u32::MAX },
        Capability::Throw,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 64,
    conventions: Conventions {
        notation: &notation::RacketNotation,
        spell_function: naming::kebab_case,
        ..Conventions::PLAIN
    },
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    suites: Some(&suite::RULES),
    find_toolchain: toolchain::find,
    // One file usually holds all of an assignment's exercises.
    failures: FailureRules {
        likeness: Likeness::Strict,
        slips: &[
            "exn:fail:contract:variable",
            "exn:fail:contract:arity",
            "exn:fail:syntax",
            "exn:fail:read",
        ],
        slips_of_a_caller: &["exn:fail:contract"],
        ..FailureRules::PLAIN
    },
    newer_features: Vec::new,
    packages: &[SystemPackage { program: "racket", packages: &["racket"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/racket/template")),
};
