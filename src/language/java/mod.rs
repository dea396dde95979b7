//! Java, through a real JDK.
//!
//! One warm compiler serves the class. Its output is rewritten here to count steps and follow
//! calls, and each submission then runs in a JVM of its own.

mod build;
mod bundle;
mod bytecode;
mod classes;
mod compilation;
mod compiler;
mod copying;
mod design;
mod facts;
mod inputs;
mod jdk;
mod junit;
mod jvm;
mod libraries;
mod mending;
mod misspelt_override;
mod naming;
mod newer;
mod outline;
mod remedies;
mod scenario;
mod signature;
mod syntax;
mod tokens;
mod tracing;
mod types;

use crate::language::spec::{Capability, FailureRules, LanguageSpec, SystemPackage};

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "java",
    extensions: &["java"],
    clean_cells: None,
    library_extensions: &["jar"],
    capabilities: &[
        Capability::Calls,
        Capability::Scenarios,
        Capability::ScriptDraws,
        Capability::WatchRecursion,
        Capability::CountSteps,
        // As in `driver/Probe.java`.
        Capability::LimitDepth { least: 0, most: 100_000 },
        Capability::Throw,
        Capability::TakeFlags,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 32,
    conventions: naming::CONVENTIONS,
    failures: FailureRules {
        slips: &["LinkageError"],
        stub_signs: &["UnsupportedOperationException"],
        slips_of_a_caller: &["NullPointerException", "ClassCastException"],
        ..FailureRules::PLAIN
    },
    outline: |source| outline::read_named(&source.text, Some(source.file_name().module())),
    syntax: Some(&syntax::SYNTAX),
    suites: Some(&junit::RULES),
    find_toolchain: build::find_toolchain,
    newer_features: newer::features,
    packages: &[SystemPackage { program: "javac", packages: &["openjdk-17-jdk-headless"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/template")),
};
