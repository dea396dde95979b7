//! The choices of files, and the changes to their package lines, that are tried until one compiles.

use super::build::Input;
use super::compiler::{CompileError, File};
use super::outline::outline;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// Where files are put whose own package lines do not work.
pub const COMMON_PACKAGE: &str = "submission";

/// From a plan's files, and the last attempt's files and errors, the next files to try.
type Mending = fn(&[Input], Option<(&[Input], &[CompileError])>) -> Vec<Input>;

pub const MENDINGS: [Mending; 5] = [
    |inputs, _| first_choice(inputs),
    |inputs, _| allowed(inputs.to_vec()),
    // A file may have been taken only because a variable shares its class's name.
    |inputs, last| {
        let (files, errors) = last.unwrap_or((inputs, &[]));
        keeping(files, |index, _| errors.iter().all(|error| error.source != index))
    },
    |inputs, _| in_one_package(inputs),
    |inputs, _| allowed(keeping(inputs, |_, _| false)),
];

/// Only the target's own folder, since a `Map` or `Stack` from another lab would hide the library's.
pub fn first_choice(inputs: &[Input]) -> Vec<Input> {
    fn folder(input: &Input) -> Option<&str> {
        Some(input.path.as_ref()?.rsplit_once('/')?.0)
    }
    allowed(keeping(inputs, |_, input| folder(input) == folder(&inputs[0])))
}

/// The target's file and the instructor's helpers always stay.
fn keeping(inputs: &[Input], keep: impl Fn(usize, &Input) -> bool) -> Vec<Input> {
    let stays = |(index, input): &(usize, &Input)| {
        *index == 0 || input.path.is_none() || keep(*index, input)
    };
    inputs.iter().enumerate().filter(stays).map(|(_, input)| input.clone()).collect()
}

/// A package under `java` compiles, but no JVM will load it.
fn allowed(inputs: Vec<Input>) -> Vec<Input> {
    let is_reserved = |input: &Input| {
        ["package java.", "package java;"].iter().any(|line| input.file.text.contains(line))
    };
    if inputs.iter().any(is_reserved) { in_one_package(&inputs) } else { inputs }
}

/// Each line stays where it was.
fn in_one_package(inputs: &[Input]) -> Vec<Input> {
    static CLAUSE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\bpackage[ \t]+[A-Za-z0-9_. -]+;|\bimport[ \t]+(static[ \t]+)?([A-Za-z0-9_.*-]+)[ \t]*;").ok()
    });
    let Some(clause) = &*CLAUSE else { return inputs.to_vec() };
    let declared: Vec<String> =
        inputs.iter().flat_map(|input| outline(&input.file.text).provides).collect();
    let mend = |found: &Captures| {
        let Some(name) = found.get(2).map(|name| name.as_str()) else { return String::new() };
        let kind = found.get(1).map_or("", |kind| kind.as_str());
        let own: Vec<&str> = name
            .split('.')
            .skip_while(|part| !declared.iter().any(|class| class == part))
            .collect();
        match own[..] {
            _ if name.starts_with("java") => found[0].to_owned(),
            [] if name.ends_with('*') => String::new(),
            [] => found[0].to_owned(),
            _ => format!("import {kind}{COMMON_PACKAGE}.{};", own.join(".")),
        }
    };
    let moved = |input: &Input| {
        let text =
            format!("package {COMMON_PACKAGE}; {}", clause.replace_all(&input.file.text, mend));
        Input { path: input.path.clone(), file: File { name: input.file.name.clone(), text } }
    };
    inputs.iter().map(moved).collect()
}
