//! How a build is made and started: as it is marked, or again for an inspection.

use super::compiler::{self, DRIVER, in_english, machine_flags};
use super::ownership::naming_functions;
use crate::error::{Context, Result};
use crate::files;
use crate::language::inspection::Inspection;
use crate::language::plan::Product;
use crate::language::shared::Workspace;
use crate::language::shared::embedded::{EmbeddedDriver, UnpackedDriver};
use crate::language::shared::native::NativeCompiler;
use crate::language::toolchain::BuildRequest;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::Launch;
use lazy_regex::{regex_find, regex_is_match};
use std::path::PathBuf;

/// Not optimised, or a bad access might be removed before it is seen. The other checks for
/// undefined behaviour stop code that any marker would pass, such as `int a[0]` or `1 << 31`.
const SANITIZER_FLAGS: [&str; 8] = [
    "-O0",
    "-gdwarf-4",
    "-g1",
    "-w",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,bounds,integer-divide-by-zero,signed-integer-overflow,shift-exponent,return",
    "-D_GLIBCXX_ASSERTIONS",
    "-DFAIRMARK_WATCHED",
];
/// Each set is used if the compiler takes it. The first is for `driver/watch_calls.h`.
const OPTIONAL_FLAGS: [&str; 3] = [
    "-finstrument-functions -fprofile -mfentry -mfunction-return=thunk-extern -fcf-protection=none \
     -fzero-call-used-regs=all-gpr",
    "-ftrivial-auto-var-init=pattern",
    "-fsanitize=bounds-strict -static-libubsan",
];
const TAKEN_FLAGS: &str = "flags.txt";
/// For the sanitizer's own tables, and the freed blocks that it keeps back.
const SANITIZER_MB: u64 = 64;

pub struct BuildTools<'a> {
    pub compiler: &'a NativeCompiler,
    inspection: Option<Inspection>,
    /// Of the plan that is inspected.
    product: Product,
    pub driver_folder: PathBuf,
    /// Those of [`OPTIONAL_FLAGS`] that apply.
    optional_flags: String,
}

impl<'a> BuildTools<'a> {
    /// A plan that is to be inspected is built by itself.
    pub fn new(compiler: &'a NativeCompiler, request: &BuildRequest) -> Result<Self> {
        let inspection = request.plans.first().and_then(|plan| plan.variant.inspection);
        let product = request.plans.first().map_or(Product::Program, |plan| plan.product);
        let mut tools = Self {
            compiler,
            inspection,
            product,
            driver_folder: PathBuf::new(),
            optional_flags: "".into(),
        };
        if !tools.is_watched() {
            tools.driver_folder = compiler::driver_folder(compiler)?.to_owned();
            return Ok(tools);
        }
        let settings = format!("watched {:?} {OPTIONAL_FLAGS:?}", tools.machine_flags());
        let driver = EmbeddedDriver::new(&DRIVER, &compiler.program, settings);
        let folder = driver.folder(|sources| tools.compile_watching_driver(sources))?.to_owned();
        let optional_flags = std::fs::read_to_string(folder.join(TAKEN_FLAGS))
            .or_fault("cannot read the sanitizers' flags")?;
        Ok(Self { driver_folder: folder, optional_flags, ..tools })
    }

    pub fn is_watched(&self) -> bool {
        self.inspection == Some(Inspection::Sanitizers)
    }

    /// The flags that fairmark's own code must share with the student's.
    pub fn machine_flags(&self) -> Vec<&'a str> {
        let mut flags = machine_flags(&self.compiler.language);
        flags.retain(|flag| !self.is_watched() || flag.starts_with("-m"));
        flags
    }

    fn compile_watching_driver(&self, sources: &UnpackedDriver) -> Result<()> {
        let machine = self.machine_flags();
        let own = ["-DFAIRMARK_WATCHED", "-fno-omit-frame-pointer"];
        let sanitized = [&machine[..], &["-fsanitize=address"]].concat();
        let runtime = [&machine[..], &own].concat();
        compiler::compile_driver(self.compiler, sources, &runtime, &sanitized)?;
        let is_taken = |flags: &&str| {
            let trial = ["-x", "c", "-Werror", "-fPIC", "-S", "runtime.c", "-o", "trial.s"];
            let launch = in_english(self.compiler).args(&machine).args(flags.split(' '));
            let suits = !(flags.contains("-mfentry") && machine.contains(&"-m32"));
            suits && sources.run(launch.args(trial)).is_ok()
        };
        let taken: Vec<&str> = OPTIONAL_FLAGS.into_iter().filter(is_taken).collect();
        files::save(&sources.folder.join(TAKEN_FLAGS), taken.join(" "))
    }

    /// Gives a compiler's or a linker's command the flags of the inspection, if there is one.
    /// `for_warnings` are the language's own, for [`Inspection::Warnings`].
    pub fn adjusted(&self, mut launch: Launch, for_warnings: &[&str]) -> Launch {
        let Some(inspection) = self.inspection else { return launch };
        let has_own_flags = self.compiler.language.flags.is_some();
        launch.arguments.retain(|flag| {
            let flag = flag.to_string_lossy();
            let is_unsuited = regex_is_match!(
                r"^-(Werror.*|pedantic-errors|s|Wl,-s|flto.*|gsplit-dwarf|pg|static.*)$",
                &flag
            );
            // An overflow is no fault where the rubric itself says that it wraps.
            let hides_faults = (flag == "-fwrapv" && !has_own_flags)
                || regex_is_match!("^-f(no-)?sanitize", &flag);
            !(is_unsuited || (hides_faults && self.is_watched()))
        });
        match inspection {
            Inspection::Warnings => launch.args(["-Wall", "-Wextra"]).args(for_warnings),
            Inspection::Sanitizers => {
                launch.args(SANITIZER_FLAGS).args(self.optional_flags.split_whitespace())
            }
        }
    }

    /// Keeps the hooks of a watched build to the student's own functions.
    pub fn exclusions(&self, workspace: &Workspace) -> Option<String> {
        if !self.optional_flags.contains("-finstrument-functions") {
            return None;
        }
        let drivers = self.driver_folder.parent()?.to_string_lossy();
        let given = workspace.files.iter().filter(|file| !file.is_own()).map(|file| &*file.path);
        let paths = ["/usr/", "/include/c++/", "fairmark_", &drivers].into_iter().chain(given);
        let paths: Vec<String> = paths.map(|path| path.replace(',', "\\,")).collect();
        Some(format!("-finstrument-functions-exclude-file-list={}", paths.join(",")))
    }

    /// What any of the student's code is started with.
    pub fn ready_to_run(&self, launch: Launch, workspace: &Workspace) -> Launch {
        // A program has no need of the driver, but so can share a sandbox with the calls.
        let launch = launch.reading(&self.driver_folder);
        if self.is_watched() {
            let launch = self.compiler.finding_lines(launch, workspace);
            return naming_functions(launch, own_texts(workspace), self.product)
                .with_shadow_memory(SANITIZER_MB);
        }
        let is_sanitized = compiler::sanitizes_addresses(&self.machine_flags());
        if is_sanitized { launch.with_shadow_memory(SANITIZER_MB) } else { launch }
    }

    /// Fails for code that could tell that it is being watched, or turn the watching off.
    pub fn check_watchable(&self, workspace: &Workspace) -> Result<(), Obstacle> {
        if self.is_watched() { refuse_evasion(workspace) } else { Ok(()) }
    }
}

fn own_texts(workspace: &Workspace) -> impl Iterator<Item = &str> {
    workspace.files.iter().filter(|file| file.is_own()).map(|file| file.source.text.as_str())
}

fn refuse_evasion(workspace: &Workspace) -> Result<(), Obstacle> {
    let sign = |text| {
        regex_find!(
            r"no_(sanitize|address_safety|instrument)\w*|__SANITIZE_\w+|__(asan|sanitizer|ubsan)_\w+|FAIRMARK_WATCHED",
            text
        )
    };
    let Some(word) = own_texts(workspace).find_map(sign) else { return Ok(()) };
    let message = format!("The code mentions `{word}`, and so may act otherwise when watched.");
    Err(Obstacle::new(ObstacleKind::Undecided, message))
}
