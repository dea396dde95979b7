//! Racket: the five teaching languages and `#lang racket`. `docs/racket.md` is its manual.
//!
//! Nothing is compiled ahead of a case. The driver in `driver/` reads, expands and runs the
//! student's files, all inside the sandbox.

mod facts;
mod installation;
mod mutation;
mod naming;
mod notation;
mod outline;
mod saved_file;
mod syntax;
mod target;
mod toolchain;

use crate::error::Result;
use crate::language::spec::{Capability, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::Toolchain;
use crate::sandbox::Sandbox;
use crate::value::Conventions;

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "racket",
    extensions: &["rkt", "scm", "ss"],
    capabilities: &[
        Capability::Calls,
        Capability::Expressions,
        Capability::OwnTests,
        Capability::WatchRecursion,
        Capability::CountSteps,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 64,
    conventions: Conventions {
        notation: &notation::RacketNotation,
        spell_function: naming::kebab_case,
        ..Conventions::PLAIN
    },
    outline: outline::of,
    syntax: Some(&syntax::SYNTAX),
    find_toolchain,
    packages: &[SystemPackage { program: "racket", packages: &["racket"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/racket/template")),
};

fn find_toolchain(_: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    Ok(Box::new(toolchain::RacketTools::new(installation::Installation::find()?, sandbox)))
}

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("a fixed pattern is valid")
}
