//! Rust, built with `rustc` alone, from single files or a Cargo-style `src/` tree.

mod build;
mod facts;
mod glue;
mod items;
mod layout;
mod syntax;

use crate::error::{Error, Result};
use crate::language::shared::{self, assets, discover, naming};
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::{BuildRequest, Built, Toolchain};
use crate::sandbox::{self, Launch, Sandbox};
use crate::text::SafeText;
use crate::value::Conventions;
use crate::{files, text};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const REMEDY: &str = "Install Rust 1.82 or later from https://rustup.rs.";
const RUSTUP: discover::VersionSettings = discover::VersionSettings {
    variables: &["RUSTUP_TOOLCHAIN", "RUSTUP_HOME"],
    files: &["rust-toolchain", "rust-toolchain.toml", ".rustup/settings.toml"],
};
const RUNTIME_LIBRARY: &str = "libfairmark_runtime.rlib";
const RUNTIME: [(&str, &str); 7] = [
    ("call.rs", include_str!("runtime/call.rs")),
    ("convert.rs", include_str!("runtime/convert.rs")),
    ("driver.rs", include_str!("runtime/driver.rs")),
    ("lib.rs", include_str!("runtime/lib.rs")),
    ("probe.rs", include_str!("runtime/probe.rs")),
    ("report.rs", include_str!("runtime/report.rs")),
    ("value.rs", include_str!("runtime/value.rs")),
];

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "rust",
    extensions: &["rs"],
    capabilities: &[Capability::Calls, Capability::WatchRecursion, Capability::ReadSyntax],
    least_memory_mb: 8,
    conventions: Conventions { spell_function: naming::snake_case, ..Conventions::PLAIN },
    outline: items::outline,
    syntax: Some(&syntax::SYNTAX),
    find_toolchain,
    failures: FailureRules {
        stack_overflow_signs: &["has overflowed its stack"],
        out_of_memory_signs: &["memory allocation of"],
        ..FailureRules::PLAIN
    },
    packages: &[
        SystemPackage { program: "gcc", packages: &["gcc", "libc6-dev"] },
        SystemPackage { program: "rustc", packages: &["rustc"] },
    ],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/template")),
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let shim = discover::program(&["rustc"], REMEDY)?;
    let in_sysroot = |root: &str| Path::new(root).join("bin").join(format!("rustc{EXE_SUFFIX}"));
    let program = discover::behind_shim(&shim, &RUSTUP, &["--print", "sysroot"], in_sysroot)?;
    let version = discover::ask(&program, &["--version"])?.trim().to_owned();
    let mut launch = Launch::new(&program);
    launch.readable.extend(discover::prefix(&program));
    Ok(Box::new(Compiler {
        launch,
        version,
        flags: language.flags.clone(),
        sandbox: sandbox.clone(),
        runtime: OnceLock::new(),
    }))
}

struct Compiler {
    launch: Launch,
    version: String,
    /// The rubric's, in place of the defaults.
    flags: Option<Vec<String>>,
    sandbox: Sandbox,
    runtime: OnceLock<Result<PathBuf>>,
}

impl Toolchain for Compiler {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let prepare = || {
            let stamp = discover::stamp(&self.launch.program);
            let key =
                [&[self.version.as_str(), &stamp][..], &RUNTIME.map(|(_, text)| text)].concat();
            assets::prepare("rust", &key, |folder| self.build_runtime(folder))
        };
        let runtime = self.runtime.get_or_init(prepare).clone()?.join(RUNTIME_LIBRARY);
        let mut latest = None;
        shared::build_apart(build, &["rs"], |plan, files, _| {
            build::unit(self, &runtime, plan, files, &mut latest)
        })
    }
}

impl Compiler {
    fn build_runtime(&self, folder: &Path) -> Result<()> {
        for (name, text) in RUNTIME {
            files::save(&folder.join(name), text)?;
        }
        let launch = (self.launch.clone().writing(folder))
            .args(["--edition=2021", "--crate-type=rlib", "--crate-name=fairmark_runtime"])
            .args(["-Copt-level=1", "lib.rs", "-o", RUNTIME_LIBRARY]);
        let finished = sandbox::run_trusted(&launch, b"")?;
        let said = SafeText::block(&text::from_output(&finished.stderr), 2000);
        let failure = || Error::toolchain(format_args!("rustc does not work: {said}\n{REMEDY}"));
        finished.succeeded().then_some(()).ok_or_else(failure)
    }
}
