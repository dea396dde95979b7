//! C. A program is linked and run as it is; a function is called in a shared library.

mod binding;
mod build;
mod facts;
mod glue;
mod outline;
mod returns;
mod scan;
mod syntax;
mod types;

use crate::error::{Error, Result};
use crate::language::shared::{self, assets, discover, naming};
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::{BuildRequest, Built, Toolchain};
use crate::sandbox::{self, Launch, Sandbox};
use crate::text::SafeText;
use crate::value::Conventions;
use crate::{files, text};
use std::env::consts::{EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const EXTENSIONS: [&str; 2] = ["c", "h"];
const REMEDY: &str =
    "Install it with `sudo apt-get install gcc`, or `xcode-select --install` on macOS.";
const DRIVER: [(&str, &str); 5] = [
    ("driver.c", include_str!("driver/driver.c")),
    ("fairmark.h", include_str!("driver/fairmark.h")),
    ("json.h", include_str!("driver/json.h")),
    ("runtime.c", include_str!("driver/runtime.c")),
    ("values.h", include_str!("driver/values.h")),
];

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "c",
    extensions: &EXTENSIONS,
    capabilities: &[Capability::Calls, Capability::WatchRecursion, Capability::ReadSyntax],
    least_memory_mb: 8,
    conventions: Conventions { spell_function: naming::snake_case, ..Conventions::PLAIN },
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    find_toolchain,
    failures: FailureRules::PLAIN,
    packages: &[SystemPackage { program: "gcc", packages: &["gcc", "libc6-dev"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/c/template")),
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let mut program = discover::program(&["gcc", "clang", "cc"], REMEDY)?;
    // ccache's stand-in needs a cache folder, which the sandbox does not have.
    if program.canonicalize().is_ok_and(|real| real.ends_with("ccache")) {
        program = discover::program(&["/usr/bin/gcc", "/usr/bin/cc"], REMEDY)?;
    }
    let version = discover::ask(&program, &["--version"])?;
    let mut launch = Launch::new(&program).env("LC_ALL", "C");
    launch.readable.extend(discover::prefix(&program));
    Ok(Box::new(Compiler {
        launch,
        version: version.lines().next().unwrap_or_default().to_owned(),
        flags: language.flags.clone(),
        sandbox: sandbox.clone(),
        driver: OnceLock::new(),
    }))
}

struct Compiler {
    launch: Launch,
    version: String,
    /// The rubric's, in place of the defaults.
    flags: Option<Vec<String>>,
    sandbox: Sandbox,
    driver: OnceLock<Result<PathBuf>>,
}

impl Toolchain for Compiler {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let prepare = || {
            let mut key = [&[self.version.as_str()][..], &DRIVER.map(|(_, text)| text)].concat();
            key.extend(self.machine_flags());
            assets::prepare("c", &key, |folder| self.build_driver(folder))
        };
        let driver = self.driver.get_or_init(prepare).clone()?;
        shared::build_apart(build, &EXTENSIONS, |plan, files, repairs| {
            build::unit(self, &driver, plan, files, repairs)
        })
    }
}

impl Compiler {
    /// The flags that the driver must share with the code that it loads.
    fn machine_flags(&self) -> impl Iterator<Item = &str> {
        let flags = self.flags.iter().flatten().map(String::as_str);
        flags.filter(|flag| flag.starts_with("-fsanitize=") || ["-m32", "-m64"].contains(flag))
    }

    fn build_driver(&self, folder: &Path) -> Result<()> {
        for (name, text) in DRIVER {
            files::save(&folder.join(name), text)?;
        }
        let driver = format!("driver{EXE_SUFFIX}");
        let loader: &[&str] = if OS == "linux" { &["-ldl"] } else { &[] };
        for arguments in [
            vec!["-fPIC", "-c", "runtime.c", "-o", "runtime.o"],
            [&["driver.c", "-o", &driver, "-lm"], loader].concat(),
        ] {
            let launch = self.launch.clone().args(["-std=gnu11", "-O1"]).args(self.machine_flags());
            let finished = sandbox::run_trusted(&launch.args(arguments).writing(folder), b"")?;
            if !finished.succeeded() {
                let said = SafeText::block(&text::from_output(&finished.stderr), 2000);
                return Err(Error::toolchain(format_args!("the C compiler does not work: {said}")));
            }
        }
        Ok(())
    }
}
