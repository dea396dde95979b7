//! Compiles one plan. The code as it was written decides whether it compiles; probes come after.

use super::scan::{self, Function, Scan};
use super::types::{Aliases, Declared};
use super::{Compiler, binding, glue, outline, returns};
use crate::error::Result;
use crate::language::plan::{Plan, Product};
use crate::language::shared::{Edits, Workspace, compiler_output, naming};
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Ending, Finished, Launch};
use crate::text;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX, OS};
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
const STANDARDS: [&[&str]; 4] = [
    &["-std=gnu17"],
    &["-std=c17", "-fgnu89-inline", "-DM_PI=3.14159265358979323846"],
    &["-std=gnu89"],
    &["-std=gnu2x"],
];
const RETURN_WARNING: &str = "-Wreturn-type";

struct Job<'a> {
    compiler: &'a Compiler,
    driver: &'a Path,
    plan: &'a Plan,
    workspace: &'a Workspace,
    texts: &'a [String],
    scans: Vec<Scan<'a>>,
    aliases: Aliases<'a>,
}

/// What is being made, and which file is at the heart of it.
#[derive(Clone, Copy)]
enum Binary {
    Program { main: usize },
    Library { holder: usize },
}

/// A way of compiling that works.
#[derive(Clone)]
struct Recipe {
    standard: &'static [&'static str],
    units: Vec<usize>,
}

pub fn unit(
    compiler: &Compiler,
    driver: &Path,
    plan: &Plan,
    workspace: &Workspace,
    repairs: &mut Vec<String>,
) -> BuildResult<Entry> {
    let texts: Vec<_> = workspace.files.iter().map(|f| outline::compiled_text(&f.source)).collect();
    let scans: Vec<_> = texts.iter().map(|text| Scan::new(text)).collect();
    let aliases = scans.iter().rev().flat_map(|scan| scan.aliases.clone()).collect();
    let job = Job { compiler, driver, plan, workspace, texts: &texts, scans, aliases };
    job.mend_includes()?;
    Ok(match plan.product {
        Product::Calls => job.library(repairs)??,
        Product::Program => job.program(repairs)??,
    })
}

impl Job<'_> {
    fn name_of(&self, file: usize) -> &str {
        &self.workspace.files[file].source.path
    }

    /// Lets an `#include` find a file that lies elsewhere, or has another letter case.
    fn mend_includes(&self) -> Result<()> {
        for wanted in self.scans.iter().flat_map(|scan| &scan.includes) {
            let is_plain = wanted.split('/').all(|part| {
                !matches!(part, "" | "." | "..")
                    && part.len() < 100
                    && !part.contains([':', '\\', '\0'])
            });
            let mut files = self.workspace.files.iter().rev();
            let found =
                files.find(|f| outline::include_name(&f.path) == outline::include_name(wanted));
            if let Some(file) = found.filter(|_| is_plain) {
                self.workspace
                    .save(&format!("include/{wanted}"), format!("#include \"{}\"\n", file.path))?;
            }
        }
        Ok(())
    }

    fn program(&self, repairs: &mut Vec<String>) -> Result<Result<Entry, Obstacle>> {
        let main = self.scans.iter().position(|scan| scan.function("main").is_some());
        let product = Binary::Program { main: main.unwrap_or(0) };
        Ok(match self.make(product, repairs)? {
            Ok(is_watched) => {
                let launch = marked(self.workspace.launch("program"), is_watched);
                Ok(Entry::Process { launch, prompts_visible: true })
            }
            Err(obstacle) if main.is_none() && obstacle.at.is_empty() => {
                Err(naming::no_main(self.name_of(0)))
            }
            Err(obstacle) => Err(obstacle),
        })
    }

    fn library(&self, repairs: &mut Vec<String>) -> Result<Result<Entry, Obstacle>> {
        let (holder, call) = match self.call()? {
            Ok(found) => found,
            // A file that does not compile may well have been misread.
            Err(obstacle) => {
                self.workspace.save("call.h", "")?;
                return Ok(self.make(Binary::Library { holder: 0 }, repairs)?.and(Err(obstacle)));
            }
        };
        self.workspace.save("call.h", call)?;
        let is_watched = match self.make(Binary::Library { holder }, repairs)? {
            Ok(is_watched) => is_watched,
            Err(obstacle) => {
                self.workspace.save("call.h", "")?;
                let message = format!(
                    "{} compiles, but its function could not be called.",
                    self.name_of(holder)
                );
                let alone = obstacle.at.is_empty()
                    && self.make(Binary::Library { holder }, repairs)?.is_ok();
                return Ok(Err(if alone {
                    Obstacle::new(ObstacleKind::Undecided, message)
                } else {
                    obstacle
                }));
            }
        };
        let launch = Launch::new(self.driver.join(format!("driver{EXE_SUFFIX}")));
        let launch = marked(launch.reading(&self.workspace.folder), is_watched);
        let library = self.workspace.folder.join(format!("calls{DLL_SUFFIX}"));
        Ok(Ok(Entry::Driver { launch, target: library.display().to_string().into() }))
    }

    /// The file that defines the graded function, and the code that calls it.
    fn call(&self) -> Result<Result<(usize, String), Obstacle>> {
        let Some(signature) = self.plan.function.as_ref() else {
            return Ok(Err(naming::calls_need_a_function("C")));
        };
        if let Some(kind) = binding::unsupported(signature) {
            let message = format!("The rubric's type {kind} has no form in C.");
            return Ok(Err(Obstacle::new(ObstacleKind::Undecided, message)));
        }
        let names = naming::spellings(&signature.name);
        let named =
            |file: usize| Some((file, names.iter().find_map(|n| self.scans[file].function(n))?));
        let Some((file, first)) = (0..self.scans.len()).find_map(named) else {
            let defined = outline::read(&self.workspace.files[0].source).functions;
            return Ok(Err(naming::missing(&signature.name, self.name_of(0), &defined)));
        };
        let function = self.live_definition(file, first.name.text)?.unwrap_or(first);
        let read = |words: &Vec<&str>| Declared::parameter(words, &self.aliases);
        let parameters: Vec<_> = function.parameters.iter().map(read).collect();
        let result = Declared::result(&function.returns, &self.aliases);
        let Some(binding) = binding::bind(signature, &parameters, &result) else {
            let wanted = binding::prototype(signature, function.name.text);
            let story = format!("defines {}, but it must be {wanted}.", header(function));
            return Ok(Err(naming::near_miss(
                crate::results::Location::new(self.name_of(file), function.line),
                &story,
            )));
        };
        Ok(Ok((file, glue::call(function.name.text, &parameters, &result, &binding))))
    }

    /// Of several definitions, the one that the preprocessor keeps. Flags and headers have a say
    /// in that, so each is made to raise an error of its own.
    fn live_definition(&self, file: usize, name: &str) -> Result<Option<&Function<'_>>> {
        let rivals: Vec<_> =
            self.scans[file].functions.iter().filter(|f| f.name.text == name).collect();
        if rivals.len() < 2 {
            return Ok(None);
        }
        let mark = |function: &Function| format!("fairmark_live_{}_", function.name.start);
        let mut edits = Edits::default();
        for rival in &rivals {
            let error = format!(r#" _Pragma("GCC error \"{}\"") "#, mark(rival));
            edits.insert(rival.name.start, error);
        }
        let product = Binary::Library { holder: file };
        self.workspace.save("call.h", "")?;
        self.write(product, |_| false)?;
        self.workspace.save(&self.workspace.files[file].path, edits.apply(&self.texts[file]))?;
        let recipe = Recipe { standard: &[], units: vec![file] };
        let said = text::from_output(&self.compile(product, &recipe, &["-E"])?.stderr);
        Ok(rivals.into_iter().find(|rival| said.contains(&format!("error: {}", mark(rival)))))
    }

    /// Leaves the product in the folder, and says whether all recursion in it will be seen.
    fn make(&self, product: Binary, repairs: &mut Vec<String>) -> Result<Result<bool, Obstacle>> {
        self.write(product, |_| false)?;
        let recipe = match self.find_recipe(product)? {
            Ok(recipe) => recipe,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        if let Some(standard) = recipe.standard.first().filter(|_| recipe.standard != STANDARDS[0])
        {
            repairs.push(format!("{}: compiled with {standard}", self.name_of(0)));
        }
        if !self.plan.is_traced() {
            return Ok(Ok(true));
        }
        if self.scans.iter().any(glue::defeats_probes) {
            return Ok(Ok(false));
        }
        if self.add_probes(product, &recipe)? {
            return Ok(Ok(self.scans.iter().all(|scan| !scan.is_partial)));
        }
        self.write(product, |_| false)?;
        let finished = self.compile(product, &recipe, &[])?;
        Ok(if finished.succeeded() {
            Ok(false)
        } else {
            Err(compiler_output::explain(&finished, self.workspace)?)
        })
    }

    /// Builds the product again with probes, unless they could change its answers or break it.
    fn add_probes(&self, product: Binary, recipe: &Recipe) -> Result<bool> {
        self.write(product, |_| true)?;
        let finished = self.compile(product, recipe, &["-Wno-error", RETURN_WARNING])?;
        let warnings = text::from_output(&finished.stderr);
        let files = self.workspace.files.iter().zip(&self.scans).filter(|(f, _)| !f.is_helper);
        let fragile: Vec<_> =
            files.flat_map(|(file, scan)| returns::missing(&warnings, &file.path, scan)).collect();
        if fragile.iter().any(|function| returns::may_recurse(function, &self.scans)) {
            return Ok(false);
        }
        if finished.succeeded() && fragile.is_empty() {
            return Ok(true);
        }
        self.write(product, |function| fragile.iter().all(|f| f.name.text != function.name.text))?;
        Ok(self.compile(product, recipe, &["-w"])?.succeeded())
    }

    fn find_recipe(&self, product: Binary) -> Result<Result<Recipe, Obstacle>> {
        let standards = if self.compiler.flags.is_some() { &[&[][..]][..] } else { &STANDARDS };
        let usual = Recipe { standard: standards[0], units: self.units(product) };
        let first = self.compile(product, &usual, &[])?;
        if first.succeeded() {
            return Ok(Ok(usual));
        }
        let obstacle = compiler_output::explain(&first, self.workspace)?;
        if matches!(first.ending, Ending::Stopped(_)) {
            return Ok(Err(obstacle));
        }
        let mut others: Vec<_> =
            standards[1..].iter().map(|standard| Recipe { standard, ..usual.clone() }).collect();
        // A header may have drawn in a broken file that this problem never calls.
        let is_broken =
            |file: &usize| obstacle.at.iter().any(|at| at.file.as_str() == self.name_of(*file));
        let mut sound = usual.clone();
        sound.units.retain(|file| *file == product.heart() || !is_broken(file));
        others.extend((sound.units != usual.units).then_some(sound));
        for recipe in others {
            if self.compile(product, &recipe, &[])?.succeeded() {
                return Ok(Ok(recipe));
            }
        }
        Ok(Err(obstacle))
    }

    /// The files to compile: no header, and none that another includes.
    fn units(&self, product: Binary) -> Vec<usize> {
        let included: Vec<_> =
            self.scans.iter().flat_map(|s| &s.includes).map(|n| outline::include_name(n)).collect();
        let is_unit = |file: &usize| {
            let path = &self.workspace.files[*file].path;
            *file == product.heart()
                || !(outline::is_header(path) || included.contains(&outline::include_name(path)))
        };
        (0..self.scans.len()).filter(is_unit).collect()
    }

    fn write(&self, product: Binary, is_probed: impl Fn(&Function) -> bool) -> Result<()> {
        for (index, (file, scan)) in self.workspace.files.iter().zip(&self.scans).enumerate() {
            let (mut edits, mut tail) = (Edits::default(), "");
            for function in scan.functions.iter().filter(|f| is_probed(f) && !file.is_helper) {
                glue::probe(&mut edits, function, &self.aliases, &file.source.path, index);
            }
            let main = scan.function("main");
            match (product, main) {
                (_, Some(main)) if index != product.heart() => {
                    edits.insert(main.name.start, format!("fairmark_{index}_"));
                }
                // Its exit code would be whatever was left in a register.
                (Binary::Program { .. }, Some(main)) if main.returns.contains(&"void") => {
                    let mentions = scan::tokens(&self.texts[index]).filter(|t| t.text == "main");
                    mentions.for_each(|token| edits.insert(token.start, "fairmark_"));
                    tail = "\n\n#include \"void_main.h\"\n";
                    self.workspace.save("void_main.h", void_main(main))?;
                }
                (Binary::Library { holder }, _) if holder == index => {
                    tail = "\n\n#include \"call.h\"\n"
                }
                _ => {}
            }
            self.workspace.save(&file.path, edits.apply(&self.texts[index]) + tail)?;
        }
        Ok(())
    }

    fn compile(&self, product: Binary, recipe: &Recipe, extra: &[&str]) -> Result<Finished> {
        let defaults = || DEFAULT_FLAGS.map(str::to_owned).to_vec();
        let mut flags = self.compiler.flags.clone().unwrap_or_else(defaults);
        if extra.contains(&RETURN_WARNING) {
            flags.retain(|flag| flag != "-w");
        }
        let output = match product {
            Binary::Program { .. } => format!("program{EXE_SUFFIX}"),
            Binary::Library { .. } => {
                flags.retain(|flag| flag != "-static");
                format!("calls{DLL_SUFFIX}")
            }
        };
        let sources = recipe.units.iter().map(|file| &self.workspace.files[*file].path);
        let launch = (self.compiler.launch.clone().reading(self.driver))
            .args(["-iquote", ".", "-iquote", "include", "-include"])
            .arg(self.driver.join("fairmark.h"))
            // First, so that an array that overflows runs into nothing of ours.
            .arg(self.driver.join("runtime.o"))
            .args(["-x", "c"])
            .args(sources)
            .args(["-x", "none", "-o", &output])
            .args(product.link_flags())
            .args(flags)
            .args(recipe.standard.iter().chain(extra))
            .arg("-lm");
        self.workspace.compile(&self.compiler.sandbox, launch)
    }
}

impl Binary {
    fn heart(self) -> usize {
        match self {
            Self::Program { main: file } | Self::Library { holder: file } => file,
        }
    }

    fn link_flags(self) -> &'static [&'static str] {
        match (self, OS) {
            // Low addresses survive a function that was never declared, and so returns `int`.
            (Self::Program { .. }, "linux") => &["-fno-pie", "-no-pie", "-pthread"],
            (Self::Program { .. }, "macos") => &["-Wl,-stack_size,0x8000000"],
            (Self::Program { .. }, "windows") => &["-Wl,--stack,134217728"],
            (Self::Program { .. }, _) => &[],
            // The student's own `read` or `index` must win over the C library's.
            (Self::Library { .. }, "linux") => &[
                "-shared",
                "-fPIC",
                "-fno-semantic-interposition",
                "-pthread",
                "-Wl,-Bsymbolic,-z,defs",
            ],
            (Self::Library { .. }, _) => &["-shared", "-fPIC"],
        }
    }
}

fn marked(launch: Launch, is_watched: bool) -> Launch {
    // Leaks are no failure, and checking for them needs rights that the sandbox withholds.
    let launch = launch.env("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1");
    if is_watched { launch } else { launch.env("FAIRMARK_UNTRACED", "1") }
}

/// A real `main` for a `void` one.
fn void_main(main: &Function) -> String {
    let arguments = ["fairmark_count", "fairmark_words", "0"];
    format!(
        "#pragma GCC system_header\n#undef int\n\
         int main(int fairmark_count, char **fairmark_words) {{ fairmark_main({}); return 0; }}\n",
        arguments[..main.parameters.len().min(3)].join(", ")
    )
}

fn header(function: &Function) -> String {
    let parameters: Vec<_> = function.parameters.iter().map(|words| words.join(" ")).collect();
    let name = [&function.returns[..], &[function.name.text]].concat().join(" ");
    let spaced = format!("{name}({})", parameters.join(", "));
    spaced.replace("* ", "*").replace(" [ ", "[").replace(" ]", "]")
}
