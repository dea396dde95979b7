//! Finds the installed Python, and lays a plan's files out for the driver or the launcher.
//!
//! No student code is compiled here: a syntax error comes back as the answer to the first case.

use super::interpreter::{self, REMEDY, running};
use super::{coding_comment, outline, suite};
use crate::error::Result;
use crate::language::plan::{Plan, Product};
use crate::language::script::ScriptStep;
use crate::language::shared::discover;
use crate::language::shared::embedded::{DriverSources, EmbeddedDriver, UnpackedDriver};
use crate::language::shared::naming::WantedName;
use crate::language::shared::{self, Workspace};
use crate::language::spec::Language;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::sandbox::{Launch, Sandbox};
use include_dir::include_dir;
use lazy_regex::regex;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const PRINT_VERSION_AND_FOLDERS: &str = "import sys; \
    assert sys.version_info >= (3, 9), 'it is older than 3.9'; \
    print(sys.version.split()[0], sys.prefix, sys.base_prefix, sep='\\n')";
/// The driver's folder takes the place of the working folder, where a case's files lie.
const START: &str = "import sys;sys.path[0]=sys.argv.pop(1);import fairmark_start as m;m.main()";
/// What the starter, the driver and a case's process take up before any student code is loaded.
const RUNTIME_MB: u64 = 32;
const FRAMEWORK_MB: u64 = 32;

/// The modules' names all start with `fairmark_`, to keep clear of any of a student's.
static DRIVER_SOURCES: DriverSources = DriverSources {
    name: "python",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/language/python/driver"),
    extensions: &["py", "txt"],
    subfolder: "",
    remedy: REMEDY,
};

struct PythonTools {
    interpreter: Launch,
    version: String,
    driver: EmbeddedDriver,
    /// Looked for when a suite first needs it. `None` inside where this interpreter has pytest.
    for_pytest: OnceLock<Result<Option<Box<Self>>>>,
    language: Language,
}

pub fn find(language: &Language, _: &Sandbox) -> Result<Box<dyn Toolchain>> {
    Ok(Box::new(tools_of(&interpreter::find()?, language)?))
}

fn tools_of(program: &Path, language: &Language) -> Result<PythonTools> {
    let description = discover::ask(program, &running(PRINT_VERSION_AND_FOLDERS))?;
    let mut lines = description.lines();
    let version = format!("Python {}", lines.next().unwrap_or_default());
    let mut interpreter = Launch::new(program)
        .args(["-s", "-B"])
        .args(language.flags.iter().flatten())
        .env("PYTHONHASHSEED", "0")
        .env("PYTHONUTF8", "1")
        .env("PYTHONINTMAXSTRDIGITS", "0")
        // NumPy would start a thread for each core, and pass the limit on processes.
        .env("OMP_NUM_THREADS", "1")
        // Otherwise every forked process would look up the same library functions for itself.
        .env("LD_BIND_NOW", "1")
        .runtime_mb(RUNTIME_MB);
    interpreter.readable.extend(lines.map(PathBuf::from));
    let driver = EmbeddedDriver::new(&DRIVER_SOURCES, program, &version);
    let (language, for_pytest) = (language.clone(), OnceLock::new());
    Ok(PythonTools { interpreter, version, driver, for_pytest, language })
}

impl Toolchain for PythonTools {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        let mut suites = request.plans.iter().filter_map(|plan| plan.suite.as_deref());
        let tools = if suites.any(suite::needs_pytest) { self.with_pytest()? } else { self };
        let driver = tools.driver.folder(|unpacked| tools.compile_driver(unpacked))?;
        shared::build_apart(request, self.language.spec.extensions, |plan, workspace, _| {
            tools.build_one(plan, workspace, driver)
        })
    }
}

impl PythonTools {
    fn with_pytest(&self) -> Result<&Self> {
        let found = self.for_pytest.get_or_init(|| {
            let program = interpreter::with_pytest(&self.interpreter.program)?;
            let other =
                (program != self.interpreter.program).then(|| tools_of(program, &self.language));
            Ok(other.transpose()?.map(Box::new))
        });
        found.as_ref().map(|other| other.as_deref().unwrap_or(self)).map_err(Clone::clone)
    }

    /// The sandbox lets Python write no bytecode, so it would compile the driver for every case.
    fn compile_driver(&self, unpacked: &UnpackedDriver) -> Result<()> {
        let compile = ["-I", "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash"];
        unpacked.run(Launch::new(&self.interpreter.program).args(compile).arg(unpacked.folder))?;
        Ok(())
    }

    fn build_one(&self, plan: &Plan, workspace: &Workspace, driver: &Path) -> BuildResult<Entry> {
        for file in &workspace.files {
            workspace.save(&file.path, coding_comment::bytes_for_python(&file.source))?;
        }
        let mut interpreter = self.interpreter.clone();
        interpreter.needs_one_core = !may_work_in_parallel(plan, workspace);
        let launch = interpreter
            .args(["-c", START])
            .arg(driver)
            .reading(driver)
            .reading(&workspace.readable)
            .forking_here()
            .env("FAIRMARK_FILES", file_list(workspace))
            .env("FAIRMARK_PROBES", probe_kinds(plan));
        if let Some(suite) = &plan.suite {
            let target = suite::lay_out(suite, plan, workspace)?;
            let launch = launch.with_files(&suite::working_files(suite, workspace));
            let launch = launch.arg("suite").runtime_mb(RUNTIME_MB + FRAMEWORK_MB);
            return Ok(Entry::Driver { launch, target });
        }
        Ok(match plan.product {
            Product::Calls => {
                Entry::Driver { launch: launch.arg("calls"), target: self.target(plan) }
            }
            Product::Scenarios => {
                let target = json!({ "modules": plan.modules, "words": words_in_steps(plan) });
                Entry::Driver { launch: launch.arg("scenarios"), target }
            }
            Product::Program => {
                let launch = launch.arg("program").arg(main_file(workspace));
                Entry::Process { launch, prompts_visible: true }
            }
        })
    }

    /// What the driver is to look for. Only it can tell whether an import or a decorator supplies it.
    fn target(&self, plan: &Plan) -> serde_json::Value {
        let Some(function) = &plan.function else { return json!({ "names": [], "classes": [] }) };
        let wanted = WantedName::new(&function.name, &self.language.spec.conventions);
        json!({ "names": wanted.spellings(), "classes": plan.modules })
    }
}

/// On one core, a race between threads or processes would seldom show. A test may start those too.
fn may_work_in_parallel(plan: &Plan, workspace: &Workspace) -> bool {
    let starts_workers = regex!(r"concurrent|fork|multiprocessing|subprocess|thread");
    plan.suite.is_some()
        || !plan.scripts.is_empty()
        || workspace.files.iter().any(|file| starts_workers.is_match(&file.source.text))
}

/// To call a function that any case uses is only to try it out, whichever case is being run.
fn words_in_steps(plan: &Plan) -> BTreeSet<&str> {
    let steps = plan.scripts.iter().flat_map(|script| &script.steps);
    steps.flat_map(ScriptStep::names).filter(|word| !word.starts_with(char::is_numeric)).collect()
}

fn probe_kinds(plan: &Plan) -> String {
    let kinds = [(plan.is_traced(), "recursion "), (plan.variant.counts_steps, "steps")];
    kinds.into_iter().filter_map(|(is_wanted, kind)| is_wanted.then_some(kind)).collect()
}

/// A line for each file: whose it is, where its copy lies and what its author calls it.
fn file_list(workspace: &Workspace) -> String {
    let mut lines = String::new();
    for file in &workspace.files {
        let owner = match (file.is_helper, file.source.is_provided) {
            (true, _) => "helper",
            (false, true) => "provided",
            (false, false) => "student",
        };
        let copy = workspace.folder.join(&file.path);
        lines += &format!("{owner}\t{}\t{}\n", copy.display(), file.source.file_name().shown());
    }
    lines
}

/// The first file holds the function, and the program that uses it may be in another.
fn main_file(workspace: &Workspace) -> PathBuf {
    let mut main = workspace.files.first();
    if workspace.files.len() > 1 {
        let mut students = workspace.files.iter().filter(|file| !file.is_helper);
        main = students.find(|file| outline::read(&file.source).has_main).or(main);
    }
    workspace.folder.join(main.map_or("", |file| &file.path))
}
