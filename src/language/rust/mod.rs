//! Rust, built with `rustc` alone, from single files or a Cargo-style `src/` tree.
//!
//! One binary is both the student's program and the driver: `runtime/` takes over at the start of
//! `main` when it is asked to.

mod build;
mod commands;
mod copies;
mod copying;
mod crates;
mod design;
mod errors;
mod facts;
mod glue;
mod items;
mod layout;
mod newer;
mod opening;
mod outline;
mod probes;
mod scenarios;
mod syntax;

use crate::error::Result;
use crate::language::shared::discover::{self, VersionSettings};
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver};
use crate::language::shared::naming;
use crate::language::shared::native::NativeCompiler;
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::{Toolchain, WarnedBuild};
use crate::sandbox::Sandbox;
use include_dir::include_dir;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

const REMEDY: &str = "Install Rust 1.75 or later from https://rustup.rs.";
const RUSTUP: VersionSettings = VersionSettings {
    variables: &["RUSTUP_TOOLCHAIN", "RUSTUP_HOME"],
    files: &["rust-toolchain", "rust-toolchain.toml", ".rustup/settings.toml"],
};

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "rust",
    extensions: &["rs"],
    library_extensions: &[],
    clean_cells: None,
    capabilities: &[
        Capability::Calls,
        Capability::Scenarios,
        Capability::WatchRecursion,
        Capability::CountSteps,
        Capability::ANY_DEPTH,
        Capability::Throw,
        Capability::TakeFlags,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 8,
    conventions: naming::SNAKE_CASE,
    failures: FailureRules {
        stack_overflow_signs: &["has overflowed its stack"],
        out_of_memory_signs: &["memory allocation of"],
        stub_signs: &["not yet implemented", "not implemented"],
        slips_of_a_caller: &["panic"],
        ..FailureRules::PLAIN
    },
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    suites: None,
    find_toolchain,
    newer_features: newer::features,
    packages: &[
        SystemPackage { program: "gcc", packages: &["gcc", "libc6-dev"] },
        SystemPackage { program: "rustc", packages: &["rustc"] },
    ],
    template: Some(&include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/template")),
};

static RUNTIME: DriverSources = DriverSources {
    name: "rust",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/runtime"),
    extensions: &["rs"],
    subfolder: "",
    remedy: REMEDY,
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let shim = discover::program(&["rustc"], REMEDY)?;
    let in_sysroot = |root: &str| Path::new(root).join("bin").join(format!("rustc{EXE_SUFFIX}"));
    let program = discover::behind_shim(&shim, &RUSTUP, &["--print", "sysroot"], in_sysroot)?;
    let version = discover::ask(&program, &["--version"])?.trim().to_owned();
    let settings = format!("{version} {}", sandbox.allows_moves());
    Ok(Box::new(NativeCompiler {
        driver: EmbeddedDriver::new(&RUNTIME, &program, settings),
        program,
        version,
        language: language.clone(),
        sandbox: sandbox.clone(),
        empty_program: "fn main() {}\n",
        build_plans: |compiler, request| {
            build::build_plans(compiler, request).map(WarnedBuild::silent)
        },
        read_watched: |_| None,
    }))
}
