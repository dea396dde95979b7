//! Doubts a test that passed by calling a library's function, where the student was to write one of
//! that name. Under `#lang racket`, a test of `flatten` needs no `flatten` of theirs.

use super::counted_tests::reference_for;
use super::misnamed::OwnNames;
use super::runs::{GroupRun, Verdict};
use super::solution::read_solution;
use crate::files::TextFile;
use crate::language::Source;
use crate::results::{Flag, FlagKind};
use crate::rubric::{Group, SuiteGroup};
use crate::run::{Cache, Runner};
use lazy_regex::regex;

pub fn doubt_passes(runner: &Runner, run: &mut GroupRun, suite: &SuiteGroup, own: &OwnNames) {
    let asked = suite.asked_for.get_or_init(|| asked_for(runner, run.group, suite));
    let Some(located) = runner.code().code_of(&run.group.target) else { return };
    let Some(Ok(counted)) = suite.counted.get() else { return };
    let mut lacking: Vec<&String> = asked.iter().filter(|name| !own.has(name)).collect();
    // A test that found it missing shows that no library has it.
    for seen in run.verdicts().filter_map(Verdict::observation) {
        lacking.retain(|name| seen.lacks.as_ref() != Some(name));
    }
    if lacking.is_empty() {
        return;
    }
    let code_of = |file: &TextFile| located.language.code_in_tests(file);
    let texts: Vec<String> = suite.code.sources.iter().map(code_of).collect();
    for name in lacking {
        let mut callers = counted.passed.iter().filter(|test| {
            let mut texts = texts_of(&suite.code.sources, &texts, &test.key);
            texts.any(|text| called_in(&test_at(text, test.line)).any(|called| called == name))
        });
        let passed = callers.find_map(|test| {
            run.cases.iter().position(|own| {
                own.verdict.passed() && own.case.test().is_some_and(|it| it.key == test.key)
            })
        });
        if let Some(position) = passed {
            let reason = format!(
                "The submission defines no {name}. A test that calls it passed, perhaps with the library's"
            );
            run.cases[position].verdict.doubts.push(Flag::new(FlagKind::Undecided, reason));
        }
    }
}

/// What the reference defines and the suite calls, without defining or importing it by name.
fn asked_for(runner: &Runner, group: &Group, suite: &SuiteGroup) -> Vec<String> {
    let engine = runner.engine();
    let solution = reference_for(&engine.rubric, suite).map(|own| read_solution(&own.path));
    let Some(Ok(solution)) = solution else { return Vec::new() };
    let reference = Runner::new(engine, &solution, Cache::default());
    let Some(located) = reference.code().code_of(&group.target) else { return Vec::new() };
    let defined = OwnNames::of(&reference, group);
    let mut names = Vec::new();
    for file in &suite.code.sources {
        let outline = (located.language.spec.outline)(&Source::from(file));
        let imports = regex!(r"(?m)^\s*(?:import|from) .*").find_iter(&file.text);
        let mut bound: Vec<&str> =
            imports.flat_map(|it| it.as_str().split([' ', '.', ',', ';'])).collect();
        bound.extend(outline.functions.iter().map(|own| own.name.as_str()));
        bound.extend(outline.modules.iter().flatten().map(String::as_str));
        let called = called_in(&file.text).filter(|name| !bound.contains(name));
        names.extend(called.filter(|name| defined.has_callable(name)).map(str::to_owned));
    }
    names.sort();
    names.dedup();
    names
}

/// `f` of `f(x)`, `new f<T>()` or `(f x)`, but not of `a.f(x)`.
fn called_in(code: &str) -> impl Iterator<Item = &str> {
    let calls = regex!(r"(\.)?\b(\w+)[(<]|\(([\w?!*<>=/-]+)[\s)]").captures_iter(code);
    let bare = calls.filter(|call| call.get(1).is_none());
    bare.filter_map(|call| Some(call.get(2).or(call.get(3))?.as_str()))
}

/// A key opens with the name of its file, or of the class that the file is named for.
fn texts_of<'a>(
    files: &'a [TextFile],
    texts: &'a [String],
    key: &'a str,
) -> impl Iterator<Item = &'a String> {
    let owner = key.split("::").next().unwrap_or_default();
    let is_its = move |file: &TextFile| files.len() == 1 || file.name.contains(owner);
    files.iter().zip(texts).filter(move |(file, _)| is_its(file)).map(|(_, text)| text)
}

/// The line at which a test is written, and those that are indented under it.
fn test_at(text: &str, line: Option<u32>) -> String {
    let Some(line) = line else { return String::new() };
    let mut lines = text.lines().skip((line as usize).saturating_sub(1));
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some(first) = lines.find(|it| !it.trim_start().starts_with('@') || it.contains('{')) else {
        return String::new();
    };
    let body = lines.take_while(|it| it.trim().is_empty() || indent(it) > indent(first));
    [first].into_iter().chain(body).collect::<Vec<_>>().join("\n")
}
