//! The choices of files, and the changes to their package lines, that are tried until one compiles.
//! Each takes a plan's inputs, of which the first holds the target.

use super::inputs::JavaInput;
use super::outline;
use lazy_regex::regex;
use regex::Captures;
use std::collections::BTreeSet;

/// Where files are put whose own package lines do not work.
pub const COMMON_PACKAGE: &str = "submission";

/// Only the target's own folder, since a `Map` or `Stack` from another lab would hide the library's.
pub fn first_choice(inputs: &[JavaInput]) -> Vec<JavaInput> {
    let folder = |index: usize| inputs[index].source.file_name().folder();
    loadable(keeping(inputs, |index| folder(index) == folder(0)))
}

pub fn every_file(inputs: &[JavaInput]) -> Vec<JavaInput> {
    loadable(inputs.to_vec())
}

/// A broken file may have been taken only because a variable shares its class's name.
pub fn without_blamed(inputs: &[JavaInput], blamed: &BTreeSet<usize>) -> Vec<JavaInput> {
    keeping(inputs, |index| !blamed.contains(&index))
}

pub fn target_alone(inputs: &[JavaInput]) -> Vec<JavaInput> {
    loadable(keeping(inputs, |_| false))
}

/// The target's file and the instructor's helpers always stay.
fn keeping(inputs: &[JavaInput], keep: impl Fn(usize) -> bool) -> Vec<JavaInput> {
    let mut kept = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        if index == 0 || input.is_helper || keep(index) {
            kept.push(input.clone());
        }
    }
    kept
}

/// A package under `java` compiles, but no JVM will load it.
fn loadable(inputs: Vec<JavaInput>) -> Vec<JavaInput> {
    let is_reserved = inputs.iter().any(|input| {
        input.file.text.contains("package java.") || input.file.text.contains("package java;")
    });
    if is_reserved { in_one_package(&inputs) } else { inputs }
}

/// Moves every file to [`COMMON_PACKAGE`]. Each line stays where it was.
pub fn in_one_package(inputs: &[JavaInput]) -> Vec<JavaInput> {
    let clause = regex!(
        r"\bpackage[ \t]+[A-Za-z0-9_. -]+;|\bimport[ \t]+(static[ \t]+)?([A-Za-z0-9_.*-]+)[ \t]*;"
    );
    let mut own_classes = BTreeSet::new();
    for input in inputs {
        own_classes.extend(outline::read(&input.file.text).provides);
    }
    let mut moved = inputs.to_vec();
    for input in &mut moved {
        let text =
            clause.replace_all(&input.file.text, |found: &Captures| mended(found, &own_classes));
        input.file.text = format!("package {COMMON_PACKAGE}; {text}").into();
    }
    moved
}

/// What becomes of one `package` or `import` clause.
fn mended(clause: &Captures, own_classes: &BTreeSet<String>) -> String {
    let Some(imported) = clause.get(2).map(|name| name.as_str()) else { return String::new() };
    if imported.starts_with("java") {
        return clause[0].to_owned();
    }
    // `Util.max` in `lab.one.Util.max`.
    let own: Vec<&str> =
        imported.split('.').skip_while(|part| !own_classes.contains(*part)).collect();
    if !own.is_empty() {
        let kind = clause.get(1).map_or("", |kind| kind.as_str());
        format!("import {kind}{COMMON_PACKAGE}.{};", own.join("."))
    } else if imported.ends_with('*') {
        // One of the student's own packages, which is gone.
        String::new()
    } else {
        clause[0].to_owned()
    }
}
