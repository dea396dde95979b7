//! The compiler's command lines: for the driver, for the preprocessor and for a student's binary.

use super::outline::is_header;
use crate::error::Result;
use crate::language::c_family::compiler::{LINE_FLAGS, dropping_flags, in_english, link_flags};
use crate::language::c_family::includes::{PROVIDED_HEADERS, QUOTED_HEADERS};
use crate::language::c_family::tools::BuildTools;
use crate::language::c_family::warnings;
use crate::language::inspection::CompilerWarning;
use crate::language::plan::Product;
use crate::language::shared::Workspace;
use crate::language::shared::native::NativeCompiler;
use crate::language::source_limits::MOST_SOURCE_BYTES;
use crate::language::spec::Language;
use crate::sandbox::{Finished, Launch};
use std::cell::RefCell;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::path::Path;

/// The same on every system, and as forgiving as the compilers that courses have long used.
const DEFAULT_FLAGS: [&str; 12] = [
    "-O2",
    "-w",
    "-fwrapv",
    "-fcommon",
    "-fno-strict-aliasing",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
];
/// Tried in turn. Strict C frees names such as `y1` and `getline`; C89 gives `inline` a body.
const STANDARDS: [StandardFlags; 4] = [
    &["-std=gnu17"],
    &["-std=c17", "-fgnu89-inline", "-DM_PI=3.14159265358979323846"],
    &["-std=gnu89"],
    &["-std=gnu2x"],
];
/// The analyser follows each path, and so sees an array that is read before it is set.
const FOR_WARNINGS: [&str; 2] = ["-O0", "-fanalyzer"];
pub const BRIDGE: &str = "fairmark_bridge.c";
pub const SCENARIOS: &str = "fairmark_scenarios.c";
const QUESTION: &str = "question.i";
const ASSEMBLY: &str = "answer.s";
const PREPROCESSED: &str = "preprocessed.i";
/// The system's headers and the markers come on top of the student's own text.
const LONGEST_PREPROCESSED: u64 = 2 * MOST_SOURCE_BYTES as u64;

/// The flags that choose a standard. Empty where the rubric's flags do.
pub type StandardFlags = &'static [&'static str];

/// One way of compiling a plan's files.
#[derive(Clone, PartialEq)]
pub struct CRecipe {
    pub standard: StandardFlags,
    /// The positions of the files that are named to the compiler.
    pub units: Vec<usize>,
    /// Whether [`BRIDGE`] is compiled with them.
    pub with_bridge: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Warnings {
    /// Whatever the rubric's flags say, `-Werror` included.
    AsFlagged,
    /// Never fatal, and including those of a missing `return`.
    OfMissingReturns,
    /// Fatal only where a pragma says so.
    ByPragma,
    Off,
}

/// The compiler, at work in one plan's folder.
pub struct CCommands<'a> {
    pub compiler: &'a NativeCompiler,
    pub driver_folder: &'a Path,
    pub workspace: &'a Workspace,
    pub product: Product,
    pub tools: &'a BuildTools<'a>,
    /// Of the builds that worked.
    pub warnings: RefCell<Vec<CompilerWarning>>,
}

impl CCommands<'_> {
    /// The usual one first. Never empty.
    pub fn standards(&self) -> &'static [StandardFlags] {
        if self.compiler.language.flags.is_some() { &[&[]] } else { &STANDARDS }
    }

    pub fn output_name(&self) -> String {
        match self.product {
            Product::Program => format!("program{EXE_SUFFIX}"),
            Product::Calls | Product::Scenarios => format!("calls{DLL_SUFFIX}"),
        }
    }

    /// Compiles the copies as they were last saved, and links them unless they are for scenarios.
    pub fn compile(&self, recipe: &CRecipe, warnings: Warnings) -> Result<Finished> {
        if self.product == Product::Scenarios {
            return self.compile_objects(recipe, warnings);
        }
        // The runtime comes first, so that an array that overflows runs into nothing of ours.
        let mut launch = self.launch().arg(self.driver_folder.join("runtime.o")).args(["-x", "c"]);
        for &unit in &recipe.units {
            launch = launch.arg(&self.workspace.files[unit].path);
        }
        let launch = launch
            .args(recipe.with_bridge.then_some(BRIDGE))
            .args(["-x", "none", "-o", &self.output_name()])
            .args(self.flags(recipe.standard, warnings))
            .arg("-lm");
        self.run(launch, warnings)
    }

    fn run(&self, launch: Launch, asked: Warnings) -> Result<Finished> {
        let mut launch = self.tools.adjusted(launch, &FOR_WARNINGS);
        let sandbox = &self.compiler.sandbox;
        if self.tools.is_watched() {
            // The sanitizer cannot guard a global that several files may define.
            let sources = self.workspace.files.iter().filter(|file| !is_header(&file.path));
            launch = launch.args((sources.count() == 1).then_some("-fno-common"));
            launch = launch.args(self.tools.exclusions(self.workspace));
        } else if asked == Warnings::AsFlagged {
            let found = &mut self.warnings.borrow_mut();
            return warnings::compile(self.workspace, sandbox, launch, found);
        }
        self.workspace.compile(sandbox, launch)
    }

    fn compile_objects(&self, recipe: &CRecipe, warnings: Warnings) -> Result<Finished> {
        let mut launch = self.launch().arg("-c");
        for &unit in &recipe.units {
            // An object is named after its file, and two copies may have one name.
            let name = format!("unit{unit}.c");
            let path = &self.workspace.files[unit].path;
            self.workspace.save(&name, format!("#include \"{path}\"\n"))?;
            launch = launch.arg(name);
        }
        let launch = launch.args(self.flags(recipe.standard, warnings));
        self.run(launch, warnings)
    }

    /// Compiles [`SCENARIOS`], and links it with the objects of the recipe's units.
    pub fn link_scenarios(
        &self,
        recipe: &CRecipe,
        more_flags: Vec<String>,
        library: &str,
    ) -> Result<Finished> {
        let launch = self
            .launch()
            .arg("-include")
            .arg(self.driver_folder.join("steps.h"))
            .arg(self.driver_folder.join("runtime.o"))
            .args([SCENARIOS, "-o", library])
            .args(recipe.units.iter().map(|unit| format!("unit{unit}.o")))
            .args(recipe.with_bridge.then_some(BRIDGE))
            .args(self.flags(recipe.standard, Warnings::ByPragma))
            .args(more_flags)
            .arg("-lm");
        self.run(launch, Warnings::ByPragma)
    }

    /// Preprocesses one copy with the flags that it is compiled with. The text is collected as a
    /// file, since the system's headers alone can pass the limit on what a compiler prints.
    pub fn preprocess(&self, unit: usize, standard: StandardFlags) -> Result<Finished> {
        let mut launch = self
            .launch()
            .args(["-E", "-x", "c", &self.workspace.files[unit].path, "-o", PREPROCESSED])
            .args(self.flags(standard, Warnings::Off))
            .collecting(PREPROCESSED);
        launch.most_collected = Some(LONGEST_PREPROCESSED);
        self.workspace.compile(&self.compiler.sandbox, launch)
    }

    /// Of text that has been preprocessed. `None` if it does not compile.
    pub fn assembly_of(&self, text: &[u8], standard: StandardFlags) -> Result<Option<Vec<u8>>> {
        self.workspace.save(QUESTION, text)?;
        let mut launch = in_english(self.compiler)
            .args(["-S", QUESTION, "-o", ASSEMBLY])
            .args(self.flags(standard, Warnings::Off))
            .args(["-O0", "-g0", "-fno-lto"])
            .collecting(ASSEMBLY);
        launch.most_collected = Some(4 * LONGEST_PREPROCESSED);
        let mut finished = self.workspace.compile(&self.compiler.sandbox, launch)?;
        let assembly = finished.collected.pop().filter(|_| finished.succeeded());
        Ok(assembly.and_then(|file| file.bytes.ok()))
    }

    fn launch(&self) -> Launch {
        in_english(self.compiler)
            .reading(self.driver_folder)
            .args(["-iquote", ".", "-iquote", QUOTED_HEADERS, "-I", PROVIDED_HEADERS, "-include"])
            .arg(self.driver_folder.join("fairmark.h"))
    }

    fn flags(&self, standard: StandardFlags, warnings: Warnings) -> Vec<&str> {
        let mut flags = link_flags(self.product).to_vec();
        flags.extend(self.compiler.flags_or(&DEFAULT_FLAGS));
        flags.extend(standard);
        if self.product != Product::Program {
            flags.retain(|flag| *flag != "-static");
        }
        if self.product == Product::Scenarios {
            flags.extend(LINE_FLAGS);
            flags.extend(["-ffunction-sections", "-fdata-sections"]);
            flags.extend(dropping_flags());
        }
        match warnings {
            Warnings::AsFlagged => {}
            Warnings::Off => flags.push("-w"),
            Warnings::ByPragma => flags.retain(|flag| !sets_warnings(flag)),
            Warnings::OfMissingReturns => {
                // No later flag can undo `-w`.
                flags.retain(|flag| *flag != "-w");
                flags.extend(["-Wno-error", "-Wreturn-type"]);
            }
        }
        flags
    }
}

/// The names in `-DNAME=VALUE` and `-D NAME=VALUE`.
pub fn flag_macros(language: &Language) -> Vec<&str> {
    let mut names = Vec::new();
    let mut flags = language.flags.iter().flatten();
    while let Some(flag) = flags.next() {
        let definition = match flag.strip_prefix("-D") {
            Some("") => flags.next().map(String::as_str),
            attached => attached,
        };
        names.extend(definition.and_then(|definition| definition.split(['=', '(']).next()));
    }
    names
}

/// Whether it asks for warnings, makes them fatal, or silences even those that a pragma asks for.
fn sets_warnings(flag: &str) -> bool {
    let is_other = flag.starts_with("-Wno-") || flag.contains(',');
    flag == "-w" || flag.starts_with("-pedantic") || (flag.starts_with("-W") && !is_other)
}
