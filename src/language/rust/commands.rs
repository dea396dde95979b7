//! `rustc`'s command lines: for the runtime, for a package's library and for a student's binary.

use crate::error::Result;
use crate::language::shared::Workspace;
use crate::language::shared::embedded::UnpackedDriver;
use crate::language::shared::native::NativeCompiler;
use crate::sandbox::{Finished, Launch};
use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

/// Fast, but an overflow panics as it does under `cargo run`.
const DEFAULT_FLAGS: [&str; 3] = ["-Copt-level=2", "-Coverflow-checks=on", "--cap-lints=allow"];
const RUNTIME_LIBRARY: &str = "libfairmark_runtime.rlib";
const MOVING_LIBRARY: &str = "libmoving.so";
/// A name by which scenarios reach the `lib.rs` beside a `main.rs`.
pub const PACKAGE: &str = "fairmark_package";
const PACKAGE_LIBRARY: &str = "libpackage.rlib";

/// The compiler, at work in one plan's folder. A root is a position among that folder's files.
pub struct RustCommands<'a> {
    pub compiler: &'a NativeCompiler,
    pub runtime_folder: &'a Path,
    pub workspace: &'a Workspace,
}

impl RustCommands<'_> {
    /// Compiles the `lib.rs` that stands beside a `main.rs`.
    pub fn compile_library(&self, root: usize, edition: &str) -> Result<Finished> {
        let mut launch = self.launch("package", edition);
        if !self.compiler.sandbox.allows_moves() {
            let mover = self.runtime_folder.join(MOVING_LIBRARY);
            launch = launch.env("LD_PRELOAD", mover.display().to_string());
        }
        self.run(launch.args(["--crate-type=rlib", "-o", PACKAGE_LIBRARY]), root)
    }

    /// Each of `library_names` stands for the library that was compiled last.
    pub fn compile_binary(
        &self,
        root: usize,
        edition: &str,
        library_names: &BTreeSet<String>,
        output: &str,
    ) -> Result<Finished> {
        let mut launch = self.launch("student", edition);
        for name in library_names {
            launch = launch.arg(format!("--extern={name}={PACKAGE_LIBRARY}"));
        }
        self.run(launch.arg(format!("-o{output}{EXE_SUFFIX}")), root)
    }

    fn launch(&self, crate_name: &str, edition: &str) -> Launch {
        let mut flags = self.compiler.flags_or(&DEFAULT_FLAGS);
        let edition = format!("--edition={edition}");
        if !flags.iter().any(|flag| flag.starts_with("--edition")) {
            flags.push(&edition);
        }
        let runtime = self.runtime_folder.join(RUNTIME_LIBRARY);
        self.compiler
            .launch()
            .reading(self.runtime_folder)
            .args(["--error-format=json", "-Ccodegen-units=1", "-Cstrip=symbols", "-L"])
            .arg(self.runtime_folder)
            .arg(format!("--crate-name={crate_name}"))
            .arg(format!("--extern=fairmark_runtime={}", runtime.display()))
            .args(flags)
    }

    fn run(&self, launch: Launch, root: usize) -> Result<Finished> {
        let launch = launch.arg(&self.workspace.files[root].path);
        self.workspace.compile(&self.compiler.sandbox, launch)
    }
}

pub fn compile_runtime(compiler: &NativeCompiler, runtime: &UnpackedDriver) -> Result<()> {
    let launch = compiler
        .launch()
        .args(["--edition=2021", "--crate-type=rlib", "--crate-name=fairmark_runtime"])
        .args(["-Copt-level=1", "lib.rs", "-o", RUNTIME_LIBRARY]);
    runtime.run(launch)?;
    if !compiler.sandbox.allows_moves() {
        let moving = ["--edition=2021", "--crate-type=cdylib", "moving.rs", "-o", MOVING_LIBRARY];
        runtime.run(compiler.launch().args(moving))?;
    }
    Ok(())
}
