//! The choices of files, and the changes to their package lines, that are tried until one compiles.
//! Each takes a plan's inputs, of which the first holds the target.

use super::inputs::JavaInput;
use super::libraries::ClassPath;
use super::tokens::{file_clauses, package_of};
use crate::language::plan::Plan;
use lazy_regex::regex;
use regex::Captures;
use std::collections::BTreeSet;

/// Where files are put whose own package lines do not work.
const COMMON_PACKAGE: &str = "submission";

/// Only the target's own folder, since a `Map` or `Stack` from another lab would hide the library's.
pub fn first_choice(inputs: &[JavaInput]) -> Vec<JavaInput> {
    let folder = |index: usize| inputs[index].source.file_name().folder();
    keeping(inputs, |index| folder(index) == folder(0) || inputs[index].source.is_provided)
}

/// A broken file may have been taken only because a variable shares its class's name.
pub fn without_blamed(inputs: &[JavaInput], blamed: &BTreeSet<usize>) -> Vec<JavaInput> {
    keeping(inputs, |index| !blamed.contains(&index))
}

pub fn target_alone(inputs: &[JavaInput]) -> Vec<JavaInput> {
    keeping(inputs, |index| inputs[index].source.is_provided)
}

fn keeping(inputs: &[JavaInput], keep: impl Fn(usize) -> bool) -> Vec<JavaInput> {
    let mut kept = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        if input.is_needed || keep(index) {
            kept.push(input.clone());
        }
    }
    kept
}

/// A package under `java` compiles, but no JVM will load it.
pub fn loadable(inputs: Vec<JavaInput>, class_path: &ClassPath) -> Vec<JavaInput> {
    let is_reserved = inputs.iter().any(|input| {
        input.file.text.contains("package java.") || input.file.text.contains("package java;")
    });
    if is_reserved { in_one_package(&inputs, class_path) } else { inputs }
}

/// Moves every file to [`COMMON_PACKAGE`], or out of all packages if a jar's classes are in none.
/// Each line stays where it was.
pub fn in_one_package(inputs: &[JavaInput], class_path: &ClassPath) -> Vec<JavaInput> {
    let package = Some(COMMON_PACKAGE).filter(|_| !class_path.has_class_in_no_package());
    in_package(inputs, package, class_path)
}

pub fn in_package(
    inputs: &[JavaInput],
    package: Option<&str>,
    class_path: &ClassPath,
) -> Vec<JavaInput> {
    let clause = regex!(
        r"\bpackage[ \t]+[A-Za-z0-9_. -]+;|\bimport[ \t]+(static[ \t]+)?([A-Za-z0-9_.*-]+)[ \t]*;"
    );
    let heading = package.map(|package| format!("package {package}; ")).unwrap_or_default();
    let own_classes = inputs.iter().flat_map(JavaInput::classes).map(String::as_str).collect();
    let mut moved = inputs.to_vec();
    for input in &mut moved {
        let text = clause.replace_all(&input.source.text, |found: &Captures| {
            mended(found, &own_classes, package, class_path)
        });
        input.file.text = format!("{heading}{text}").into();
    }
    moved
}

/// What becomes of one `package` or `import` clause.
fn mended(
    clause: &Captures,
    own_classes: &BTreeSet<&str>,
    package: Option<&str>,
    class_path: &ClassPath,
) -> String {
    let Some(imported) = clause.get(2).map(|name| name.as_str()) else { return String::new() };
    if class_path.holds(imported) {
        return clause[0].to_owned();
    }
    // `Util.max` in `lab.one.Util.max`.
    let own: Vec<&str> =
        imported.split('.').skip_while(|part| !own_classes.contains(part)).collect();
    if !own.is_empty() {
        let kind = clause.get(1).map_or("", |kind| kind.as_str());
        let import = package.map(|package| format!("import {kind}{package}.{};", own.join(".")));
        import.unwrap_or_default()
    } else if imported.ends_with('*') {
        // One of the student's own packages, which is gone.
        String::new()
    } else {
        clause[0].to_owned()
    }
}

/// For javac's words about files that were moved.
pub fn without_common_package(message: &str) -> String {
    message.replace(&format!("{COMMON_PACKAGE}."), "")
}

/// What the student is told of their first file among those that `compiled`.
pub fn package_repair(plan: &Plan, compiled: &[JavaInput]) -> Option<String> {
    let own = compiled.iter().find(|input| input.is_own())?;
    let file = own.source.file_name().shown();
    if own.is_moved() {
        let has_provided = compiled.iter().any(|input| input.source.is_provided);
        let why = if has_provided { "do not fit the course's files" } else { "did not compile" };
        return Some(format!("{file}: package lines ignored, as they {why}"));
    }
    let package = package_of(&own.file.text);
    let provided = compiled.iter().filter(|input| input.source.is_provided);
    let tests = plan.suite.iter().flat_map(|suite| &suite.sources).map(|file| &*file.text);
    let preamble = plan.scripts.first().map(|script| &*script.preamble).into_iter().chain(tests);
    let is_expected = package.is_empty()
        || (provided.map(|input| &*input.file.text).chain(preamble).flat_map(file_clauses))
            .any(|clause| format!("{}.", clause.name).starts_with(&format!("{package}.")));
    (!is_expected).then(|| format!("{file}: found in package {package}"))
}
