//! Rust, built with `rustc` alone, from single files or a Cargo-style `src/` tree.

mod build;
mod glue;
mod items;
mod layout;

use super::shared::{self, discover, naming};
use super::{Build, Grammar, Language, Outline, Source, Toolchain, Unit, assets};
use crate::error::{Error, Result};
use crate::rubric::LanguageChoice;
use crate::sandbox::{self, Launch, Sandbox};
use crate::syntax::Dialect;
use crate::text::SafeText;
use crate::{files, text};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const REMEDY: &str = "Install Rust 1.82 or later from https://rustup.rs.";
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

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &str {
        "rust"
    }

    fn extensions(&self) -> Vec<&str> {
        vec!["rs"]
    }

    fn outline(&self, source: &Source) -> Outline {
        items::outline(source)
    }

    fn spell(&self, function: &str) -> String {
        naming::snake_case(function)
    }

    fn grammar(&self) -> Option<Grammar> {
        let highlights = tree_sitter_rust::HIGHLIGHTS_QUERY;
        Some(Grammar { parser: Dialect::Rust.grammar(), highlights })
    }

    fn toolchain(&self, choice: &LanguageChoice, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
        let shim = discover::program(&["rustc"], REMEDY)?;
        let in_sysroot =
            |root: &str| Path::new(root).join("bin").join(format!("rustc{EXE_SUFFIX}"));
        let program = discover::behind(&shim, &["--print", "sysroot"], in_sysroot)?;
        let version = discover::ask(&program, &["--version"])?.trim().to_owned();
        let mut launch = Launch::new(&program);
        launch.readable.extend(discover::prefix(&program));
        Ok(Box::new(Compiler {
            launch,
            version,
            flags: choice.flags.clone(),
            sandbox: sandbox.clone(),
            runtime: OnceLock::new(),
        }))
    }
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

    fn build(&self, build: &Build) -> Result<Vec<Unit>> {
        let prepare = || {
            let stamp = discover::stamp(&self.launch.program);
            let key =
                [&[self.version.as_str(), &stamp][..], &RUNTIME.map(|(_, text)| text)].concat();
            assets::prepare("rust", &key, |folder| self.build_runtime(folder))
        };
        let runtime = self.runtime.get_or_init(prepare).clone()?.join(RUNTIME_LIBRARY);
        shared::build_apart(build, &["rs"], |plan, files| build::unit(self, &runtime, plan, files))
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
