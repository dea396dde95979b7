//! The compiler's command lines: for the runtime, for an object and for the linker.

use super::errors::{self, Complaint};
use super::precompiled;
use crate::error::Result;
use crate::language::c_family::compiler::{LINE_FLAGS, dropping_flags, in_english, link_flags};
use crate::language::c_family::includes::{PROVIDED_HEADERS, QUOTED_HEADERS};
use crate::language::c_family::tools::BuildTools;
use crate::language::c_family::warnings;
use crate::language::inspection::CompilerWarning;
use crate::language::plan::Product;
use crate::language::shared::Workspace;
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver};
use crate::language::shared::native::NativeCompiler;
use crate::language::toolchain::BuildResult;
use crate::limits::Limits;
use crate::sandbox::Launch;
use include_dir::include_dir;
use lazy_regex::regex_is_match;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

/// Not optimised, as students themselves compile: the optimiser takes a missing `return` or a bad
/// pointer as leave to do anything, and doubles the time.
const DEFAULT_FLAGS: [&str; 6] =
    ["-O0", "-w", "-fwrapv", "-fno-strict-aliasing", "-fno-stack-protector", "-U_FORTIFY_SOURCE"];
/// With a section for each function, what no case reaches is not linked, and so cannot fail to be.
const FOR_ANY_OBJECT: [&str; 6] = [
    "-fPIC",
    "-pthread",
    "-ffunction-sections",
    "-fdata-sections",
    "-fvisibility=hidden",
    "-fdiagnostics-color=never",
];
/// A variable that is never set shows only to the optimiser.
const FOR_WARNINGS: [&str; 1] = ["-O2"];
pub const USUAL_STANDARD: &str = "-std=gnu++17";

static RUNTIME: DriverSources = DriverSources {
    name: "cpp",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/language/cpp/runtime"),
    extensions: &["cpp", "hpp"],
    subfolder: "",
    remedy: "Install the compiler with `sudo apt-get install g++`.",
};

/// What a compiler or linker made, or why it refused.
pub type Made<T> = BuildResult<Result<T, Complaint>>;

/// The compiler, at work on one submission.
pub struct CppCommands<'a> {
    pub compiler: &'a NativeCompiler,
    pub driver_folder: &'a Path,
    pub tools: &'a BuildTools<'a>,
    /// Of the objects that were made since this was last emptied.
    pub warnings: RefCell<Vec<CompilerWarning>>,
    runtime_folder: PathBuf,
    limits: Limits,
    /// By all that each depends on. Several plans often have a file in common.
    pub objects: RefCell<BTreeMap<String, CppObject>>,
    outputs: Cell<usize>,
}

#[derive(Clone)]
pub struct CppObject {
    pub path: Result<PathBuf, Complaint>,
    pub warnings: Vec<CompilerWarning>,
}

/// One file to compile.
pub struct CppJob<'a> {
    pub path: &'a str,
    pub standard: &'static str,
    /// The standard headers that may be read first.
    pub first_headers: &'a [&'a str],
    /// It has code of fairmark's own.
    pub is_generated: bool,
}

impl<'a> CppCommands<'a> {
    pub fn new(tools: &'a BuildTools<'a>, limits: &Limits) -> Result<Self> {
        let (compiler, driver_folder) = (tools.compiler, tools.driver_folder.as_path());
        let mut flags = tools.machine_flags();
        flags.extend(compiler.flags_or(&[]).into_iter().filter(|it| it.starts_with("-stdlib=")));
        let settings = format!("{} {flags:?}", driver_folder.display());
        let runtime = EmbeddedDriver::new(&RUNTIME, &compiler.program, settings);
        let runtime_folder = runtime.folder(|sources| {
            let launch = in_english(compiler).args(["-std=gnu++11", "-O1", "-fPIC"]).args(&flags);
            let launch = launch.arg("-iquote").arg(driver_folder).arg("-c");
            sources.run(launch.args(["cases.cpp", "throwing.cpp", "program.cpp"])).map(drop)
        })?;
        Ok(Self {
            compiler,
            driver_folder,
            tools,
            warnings: RefCell::default(),
            runtime_folder: runtime_folder.to_owned(),
            limits: limits.for_building(),
            objects: RefCell::default(),
            outputs: Cell::new(0),
        })
    }

    pub fn has_own_flags(&self) -> bool {
        self.compiler.language.flags.is_some()
    }

    /// Gives the object's name in the workspace.
    pub fn compile(&self, workspace: &Workspace, job: &CppJob) -> Made<String> {
        let mut launch = self.launch().args(FOR_ANY_OBJECT).args(LINE_FLAGS);
        for folder in [self.driver_folder, &self.runtime_folder] {
            launch = launch.arg("-iquote").arg(folder);
        }
        let launch = launch.args(self.flags(job.standard, job.is_generated));
        let launch = self.tools.adjusted(launch, &FOR_WARNINGS);
        // Another standard is too rare to be worth the room.
        let first = if job.first_headers.is_empty() || job.standard != USUAL_STANDARD {
            self.runtime_folder.join("prelude.hpp")
        } else {
            precompiled::header(job.first_headers, self.compiler, &launch, &self.limits)?
        };
        let object = self.new_name(".o");
        let launch = launch
            .reading(first.parent().unwrap_or(&first))
            .args(self.brevity())
            .args(["-iquote", ".", "-iquote", QUOTED_HEADERS, "-I", PROVIDED_HEADERS, "-include"])
            .arg(&first)
            .args(["-c", "-x", "c++", job.path, "-o", &object]);
        if self.tools.is_watched() {
            return self.run(workspace, launch.args(self.tools.exclusions(workspace)), object);
        }
        let found = &mut self.warnings.borrow_mut();
        let finished = warnings::compile(workspace, &self.compiler.sandbox, launch, found)?;
        Ok(errors::complaint_in(&finished, workspace)?.map_or(Ok(object), Err))
    }

    /// Gives the name of the program or library in the workspace.
    pub fn link(
        &self,
        workspace: &Workspace,
        objects: &[String],
        product: Product,
    ) -> Made<String> {
        let is_program = product == Product::Program;
        let output = self.new_name(if is_program { EXE_SUFFIX } else { DLL_SUFFIX });
        // The runtime comes first, so that an array that overflows runs into nothing of ours.
        let mut launch = self.launch().arg(self.driver_folder.join("runtime.o"));
        let parts: &[&str] = if is_program { &["program.o"] } else { &["cases.o", "throwing.o"] };
        launch = launch.args(parts.iter().map(|part| self.runtime_folder.join(part)));
        launch = launch.args(objects).args(["-o", &output]).args(link_flags(product));
        // It takes a third of the time.
        if OS == "linux" && self.compiler.program.with_file_name("ld.gold").exists() {
            launch = launch.arg("-fuse-ld=gold");
        }
        let mut flags = self.flags(USUAL_STANDARD, false);
        if !is_program {
            flags.retain(|flag| !flag.starts_with("-static"));
            flags.extend(dropping_flags());
            flags.extend((OS == "linux").then_some("-ldl"));
        }
        self.run(workspace, self.tools.adjusted(launch.args(flags), &[]), output)
    }

    pub fn new_name(&self, suffix: &str) -> String {
        format!("built{}{suffix}", self.outputs.replace(self.outputs.get() + 1))
    }

    fn run(&self, workspace: &Workspace, launch: Launch, output: String) -> Made<String> {
        let finished = workspace.compile(&self.compiler.sandbox, launch)?;
        Ok(errors::complaint_in(&finished, workspace)?.map_or(Ok(output), Err))
    }

    fn launch(&self) -> Launch {
        in_english(self.compiler).reading(self.driver_folder).reading(&self.runtime_folder)
    }

    fn flags(&self, standard: &'static str, is_generated: bool) -> Vec<&str> {
        let mut flags = self.compiler.flags_or(&DEFAULT_FLAGS);
        flags.extend((!self.has_own_flags()).then_some(standard));
        let is_old = |flag: &&str| regex_is_match!(r"^-(ansi|std=\w+\+\+(98|03))$", flag);
        if is_generated && flags.iter().any(is_old) {
            flags.push("-std=gnu++11");
        }
        if is_generated && flags.contains(&"-fno-exceptions") {
            flags.push("-fexceptions");
        }
        flags
    }

    /// One bad `<<` lists fifty overloads, and a few such would pass the limit on output.
    fn brevity(&self) -> [&'static str; 2] {
        if self.compiler.version.contains("clang") {
            ["-ferror-limit=20", "-fno-caret-diagnostics"]
        } else {
            ["-fmax-errors=20", "-fno-diagnostics-show-caret"]
        }
    }
}
