//! Python. Calls go through a driver that forks for each case, and programs through a launcher.

mod facts;
mod notation;
mod outline;
mod syntax;

use crate::error::{Error, Result};
use crate::language::plan::{Plan, Product};
use crate::language::shared::{self, Workspace, assets, discover, naming};
use crate::language::source::Source;
use crate::language::spec::{Capability, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::sandbox::{self, Launch, Sandbox};
use crate::text::SafeText;
use crate::value::Conventions;
use crate::{files, text};
use regex::bytes::Regex;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

const REMEDY: &str = "Install Python 3.9 or later, as with `sudo apt-get install python3`.";
const DESCRIBE: &str = "import sys; assert sys.version_info >= (3, 9), 'it is older than 3.9'; \
    print(sys.version.split()[0], sys.prefix, sys.base_prefix, sep='\\n')";
/// What the interpreter and the driver take up before any student code is loaded.
const RUNTIME_MB: u64 = 24;
/// Their names keep clear of any that a student's module could have.
const DRIVER: [(&str, &str); 9] = [
    ("fairmark_calls.py", include_str!("driver/fairmark_calls.py")),
    ("fairmark_driver.py", include_str!("driver/fairmark_driver.py")),
    ("fairmark_loading.py", include_str!("driver/fairmark_loading.py")),
    ("fairmark_probes.py", include_str!("driver/fairmark_probes.py")),
    ("fairmark_program.py", include_str!("driver/fairmark_program.py")),
    ("fairmark_replies.py", include_str!("driver/fairmark_replies.py")),
    ("fairmark_tests.py", include_str!("driver/fairmark_tests.py")),
    ("fairmark_trials.py", include_str!("driver/fairmark_trials.py")),
    ("fairmark_values.py", include_str!("driver/fairmark_values.py")),
];

/// The comment by which a file names its own encoding.
static CODING: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?-u)\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)").ok());

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "python",
    extensions: &["py"],
    capabilities: &[
        Capability::Calls,
        Capability::Expressions,
        Capability::OwnTests,
        Capability::WatchRecursion,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 24,
    conventions: Conventions {
        notation: &notation::PythonNotation,
        spell_function: naming::snake_case,
        list_passes_for_tuple: false,
        ..Conventions::PLAIN
    },
    outline: outline::read,
    syntax: Some(&syntax::SYNTAX),
    find_toolchain,
    packages: &[SystemPackage { program: "python3", packages: &["python3"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/python/template")),
};

fn find_toolchain(language: &Language, _: &Sandbox) -> Result<Box<dyn Toolchain>> {
    // On Windows, `python3` is usually only an invitation to the store.
    let names = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
    let shim = discover::program(&names, REMEDY)?;
    let question = ["-I", "-X", "utf8", "-c", "import sys; print(sys.executable)"];
    let program = discover::behind(&shim, &question, |path| PathBuf::from(path))?;
    let description = discover::ask(&program, &["-I", "-X", "utf8", "-c", DESCRIBE])?;
    let mut lines = description.lines();
    let version = format!("Python {}", lines.next().unwrap_or_default());
    let mut interpreter = Launch::new(&program)
        .args(["-s", "-B"])
        .args(language.flags.iter().flatten())
        .env("PYTHONHASHSEED", "0")
        .env("PYTHONUTF8", "1")
        .env("PYTHONINTMAXSTRDIGITS", "0")
        .env("OMP_NUM_THREADS", "1")
        .runtime_mb(RUNTIME_MB);
    interpreter.readable.extend(lines.map(PathBuf::from));
    Ok(Box::new(Interpreter { interpreter, version, driver: OnceLock::new() }))
}

struct Interpreter {
    interpreter: Launch,
    version: String,
    driver: OnceLock<Result<PathBuf>>,
}

impl Toolchain for Interpreter {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let key = [&[self.version.as_str()][..], &DRIVER.map(|(_, text)| text)].concat();
        let prepare = || assets::prepare("python", &key, |folder| self.write_driver(folder));
        let driver = self.driver.get_or_init(prepare).clone()?;
        shared::build_apart(build, &["py"], |plan, files, _| self.build_one(plan, files, &driver))
    }
}

impl Interpreter {
    fn write_driver(&self, folder: &Path) -> Result<()> {
        for (name, text) in DRIVER {
            files::save(&folder.join(name), text)?;
        }
        let compile = ["-I", "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash"];
        let launch = Launch::new(&self.interpreter.program).args(compile).arg(folder);
        let finished = sandbox::run_trusted(&launch, b"")?;
        let said = text::from_output(&[&finished.stdout[..], &finished.stderr[..]].concat());
        let failure = || Error::fault(format_args!("cannot compile the Python driver: {said}"));
        finished.succeeded().then_some(()).ok_or_else(failure)
    }

    /// Nothing is compiled here: a syntax error comes back as the answer to the first case.
    fn build_one(&self, plan: &Plan, workspace: &Workspace, driver: &Path) -> BuildResult<Entry> {
        let full = |path: &str| workspace.folder.join(path).display().to_string();
        // Each line is one file: whose it is, where its copy lies and what its author calls it.
        let mut listed = String::new();
        for file in &workspace.files {
            workspace.save(&file.path, content(&file.source))?;
            let owner = if file.is_helper { "helper" } else { "student" };
            let name = SafeText::line(&file.source.path, 200);
            listed += &format!("{owner}\t{}\t{name}\n", full(&file.path));
        }
        let start = |module: &str| {
            let code =
                format!("import sys;sys.path[0]=sys.argv.pop(1);import {module} as m;m.main()");
            (self.interpreter.clone().args(["-c", &code]).arg(driver))
                .env("FAIRMARK_FILES", &listed)
                .env("FAIRMARK_TRACE", if plan.is_traced() { "1" } else { "0" })
                .reading(driver)
                .reading(&workspace.folder)
        };
        if plan.product == Product::Calls {
            return Ok(Entry::Driver { launch: start("fairmark_driver"), target: target(plan) });
        }
        let mut students = workspace.files.iter().filter(|file| !file.is_helper);
        let several = workspace.files.len() > 1;
        let main = students.find(|file| several && outline::read(&file.source).has_main);
        let main = main.or(workspace.files.first()).map_or("", |file| &file.path);
        let launch = start("fairmark_program").arg(full(main));
        Ok(Entry::Process { launch, prompts_visible: true })
    }
}

/// What the driver is to look for. Only it can tell whether an import or a decorator supplies it.
fn target(plan: &Plan) -> serde_json::Value {
    let (Some(function), Some(source)) = (&plan.function, plan.sources.first()) else {
        return json!({ "names": [], "classes": [] });
    };
    let defined =
        if plan.product == Product::Calls { outline::read(source).functions } else { Vec::new() };
    json!({
        "names": naming::spellings(&function.name),
        "classes": plan.modules,
        "signature": function,
        "missing": naming::missing(&function.name, &source.path, &defined),
    })
}

/// UTF-8, unless the file names another encoding, which Python will then go by.
fn content(source: &Source) -> &[u8] {
    let named = CODING.as_ref().and_then(|coding| coding.captures(&source.bytes)?.get(1));
    let is_other = |name: &[u8]| !name.to_ascii_lowercase().starts_with(b"utf");
    if named.is_some_and(|name| is_other(name.as_bytes())) {
        &source.bytes
    } else {
        source.text.as_bytes()
    }
}
