//! Tells which framework a suite is written for, and lays its files out for the driver.

use super::{coding_comment, interpreter};
use crate::error::Result;
use crate::file_name::FileName;
use crate::files::{self, TextFile};
use crate::language::plan::Plan;
use crate::language::shared::Workspace;
use crate::language::source::Source;
use crate::language::suite::{Framework, SuiteRules, TestSuite};
use crate::sandbox::InputFile;
use lazy_regex::{regex, regex_is_match};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

const PYTEST_PACKAGE: &str = "python3-pytest";
const CONFTEST: &str = "conftest.py";
/// In the order in which pytest looks for them.
const SETTINGS_FILES: [&str; 4] = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

pub static RULES: SuiteRules = SuiteRules {
    other_extensions: &["txt", "rst", "md", "doctest"],
    reserved_names: &["conftest", "pytest", "unittest", "doctest", "gradescope_utils"],
    code_in,
    frameworks: &[Framework {
        name: "pytest",
        package: PYTEST_PACKAGE,
        is_installed: interpreter::has_pytest_somewhere,
    }],
    packages_for: |suite| {
        Vec::from_iter((suite.is_students || needs_pytest(suite)).then_some(PYTEST_PACKAGE))
    },
};

fn is_python(file: &TextFile) -> bool {
    FileName::new(&file.name).extension() == "py"
}

fn is_conftest(path: &str) -> bool {
    FileName::new(path).name() == CONFTEST
}

fn has_examples(file: &TextFile) -> bool {
    regex_is_match!(r"(?m)^\s*>>> ", &file.text)
}

/// A function that is called `test_add` and holds only examples would pass for any code.
fn has_tests(file: &TextFile) -> bool {
    let names_tests = regex_is_match!(r"(?m)^\s*(?:async\s+)?def\s+test|\bTestCase\b", &file.text);
    let checks = regex_is_match!(r"(?m)^[^>#\n]*(?:assert|\.raises|\.fail)", &file.text);
    is_python(file) && !is_conftest(&file.name) && names_tests && (checks || !has_examples(file))
}

pub fn needs_pytest(suite: &TestSuite) -> bool {
    let is_for_pytest = |file: &TextFile| {
        let has_plain_tests = regex_is_match!(
            r"(?m)^(?:async\s+)?def\s+test|^class\s+Test\w*(?:\(\s*(?:object)?\s*\))?\s*:",
            &file.text
        );
        let has_cases = file.text.contains("TestCase");
        regex_is_match!(r"(?m)^\s*(?:import|from)\s+pytest\b", &file.text)
            || (has_plain_tests && (!has_cases || regex_is_match!(r"(?m)^\s+assert\s", &file.text)))
    };
    let has_conftest = suite.sources.iter().any(|file| is_conftest(&file.name));
    suite.sources.iter().any(|file| has_tests(file) && (has_conftest || is_for_pytest(file)))
}

/// With an import for each file that it names in a string, as a test that starts a program does.
fn code_in(file: &TextFile) -> String {
    let mut code = file.text.clone();
    if !is_python(file) || (has_examples(file) && !has_tests(file)) {
        let examples = regex!(r"(?m)^\s*(?:>>>|\.\.\.) (.*)$").captures_iter(&file.text);
        let imports = regex!(r"(?m)^(?:import|from) .*\w$").find_iter(&file.text);
        let mut lines: Vec<&str> = examples.map(|found| found.extract::<1>().1[0]).collect();
        let own = format!("import {}", FileName::new(&file.name).stem());
        if is_python(file) {
            lines.extend(imports.map(|found| found.as_str()).chain([own.as_str()]));
        }
        code = lines.join("\n");
    }
    named_scripts(&file.text).fold(code, |code, name| format!("{code}\nimport {name}"))
}

fn named_scripts(text: &str) -> impl Iterator<Item = &str> {
    let named = regex!(r#"(\w+)\.py["' ]|(?:import_module|run_module)\(\s*["'](\w+)"#);
    named.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// Writes the suite beside the student's first file, and gives the driver's target.
pub fn lay_out(suite: &TestSuite, plan: &Plan, workspace: &Workspace) -> Result<Json> {
    let root = workspace.home();
    let is_package = suite.sources.iter().any(|file| file.name == "__init__.py");
    let is_taken = |name: &str| {
        workspace.files.iter().any(|it| workspace.folder.join(&it.path) == root.join(name))
    };
    let is_apart = is_package
        || is_taken("__init__.py")
        || is_taken(CONFTEST)
        || suite.sources.iter().any(|it| is_taken(&it.name));
    let root = if is_apart { workspace.folder.join("suite") } else { root };
    let folder = if is_package { root.join("tests") } else { root.clone() };
    let has_framework = suite.sources.iter().any(has_tests);
    let (mut all, mut tests, mut examples) = (Vec::new(), Vec::new(), Vec::new());
    let mut words = BTreeSet::new();
    for file in &suite.sources {
        let holds_examples = has_examples(file) && !(has_framework && is_python(file));
        // It may have the name of the module that it tests, and must not be imported in its place.
        let path = if holds_examples { workspace.folder.join("examples") } else { folder.clone() };
        let path = files::under(&path, &file.name);
        files::save(&path, coding_comment::bytes_for_python(&Source::from(file)))?;
        words.extend(regex!(r"[^\W\d]\w*").find_iter(&file.text).map(|word| word.as_str()));
        tests.extend(has_tests(file).then(|| path.clone()));
        examples.extend(holds_examples.then(|| path.clone()));
        all.push(path);
    }
    for file in &suite.data {
        files::save(&folder.join(&file.name), &*file.bytes)?;
    }
    let is_given = |name: &&str| suite.data.iter().any(|file| file.name == *name);
    let framework = match (needs_pytest(suite), has_framework) {
        (true, _) => "fairmark_pytest",
        (false, true) => "fairmark_unittest",
        (false, false) => "fairmark_doctest",
    };
    Ok(json!({
        "framework": framework,
        "root": root,
        "settings": SETTINGS_FILES.into_iter().find(is_given).map(|name| folder.join(name)),
        "files": all,
        "tests": tests,
        "examples": examples,
        "modules": plan.modules,
        "words": words,
        "is_students": suite.is_students,
    }))
}

/// What the working folder holds: the suite's data, and any file that a test may start or read.
pub fn working_files(suite: &TestSuite, workspace: &Workspace) -> Vec<InputFile> {
    let mut laid = suite.data.clone();
    let named: BTreeSet<&str> =
        suite.sources.iter().flat_map(|it| named_scripts(&it.text)).collect();
    if named.is_empty() && !suite.sources.iter().any(|file| file.text.contains("subprocess")) {
        return laid;
    }
    let home = workspace.home();
    for (position, copy) in workspace.files.iter().enumerate() {
        let bytes = coding_comment::bytes_for_python(&copy.source);
        let path = workspace.folder.join(&copy.path);
        let mut name = files::name_within(&home, &path);
        if !path.starts_with(&home) {
            name = files::last_part(&path);
        }
        laid.push(InputFile::new(&name, bytes.to_vec()));
        let is_there = |stem: &&&str| {
            workspace.files.iter().any(|it| FileName::new(&it.path).stem() == **stem)
        };
        if position == 0 && !named.contains(FileName::new(&name).stem()) {
            let mut lacking = named
                .iter()
                .filter(|stem| !is_there(stem) && !suite.has_namesake(&format!("{stem}.py")));
            laid.extend(
                lacking.next().map(|stem| InputFile::new(&format!("{stem}.py"), bytes.to_vec())),
            );
        }
    }
    laid
}
