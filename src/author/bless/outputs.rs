//! What a step should print and write, given what the references did.

use crate::observation::Observation;
use crate::rubric::{Action, ExpectedOutput, FileContent, KeptFiles, Step};
use crate::text::{self, SafeText};
use std::collections::BTreeMap;

const MOST_FILES_NAMED: usize = 3;

/// Whether `bless` is to find out which files the step writes, and for a call whether it prints.
pub fn is_explored(step: &Step) -> bool {
    step.setting.kept_files == KeptFiles::Changed
}

pub fn explore(step: &mut Step) {
    step.setting.kept_files = KeptFiles::Changed;
    step.setting.keeps_stdout = step.action.program().is_none();
}

/// Whether code that did nothing at all would pass, but for its exit code.
pub fn expects_nothing(step: &Step, returns_nothing: bool) -> bool {
    let is_blank = |output: &ExpectedOutput| match output {
        ExpectedOutput::Text(text) => text.trim().is_empty(),
        ExpectedOutput::Unblessed => true,
        ExpectedOutput::Binary(_) | ExpectedOutput::Transcript(_) => false,
    };
    let (expected, arguments) = (&step.expected, step.action.arguments());
    let is_void_call = returns_nothing
        && matches!(step.action, Action::Call(_))
        && expected.returns().is_some()
        && expected.after.iter().all(|after| arguments.get(after.position) == Some(&after.value));
    let is_silent_program = step.action.program().is_some() && expected.output.is_some();
    (is_void_call || is_silent_program)
        && expected.writes.is_empty()
        && expected.outputs().all(is_blank)
}

/// `seen` has an observation for each reference, here and below.
pub fn all_print(seen: &[Observation]) -> bool {
    seen.iter().all(|own| !own.stdout.trim().is_empty())
}

/// The files that every reference wrote, but for hidden ones and those that no case could name.
pub fn written_by_all(seen: &[Observation]) -> Vec<&String> {
    let can_be_named = |name: &str| {
        !name.contains(['\\', ':'])
            && !name.split('/').any(|part| part.starts_with('.') || part == "__pycache__")
    };
    let names = seen.iter().take(1).flat_map(|first| first.written.keys());
    let is_in_all = |name: &str| seen.iter().all(|own| own.written.contains_key(name));
    names.filter(|name| can_be_named(name) && is_in_all(name)).collect()
}

/// The files that the step names or, where it is explored, those that were written. `None` if one
/// that it names was not.
pub fn expected_files(
    step: &Step,
    seen: &[Observation],
) -> Option<BTreeMap<String, ExpectedOutput>> {
    let named = step.expected.writes.keys();
    let names = if is_explored(step) { written_by_all(seen) } else { named.collect() };
    let mut files = BTreeMap::new();
    for name in names {
        files.insert(
            name.clone(),
            as_expected(&seen.first()?.written.get(name)?.0, FileContent::of),
        );
    }
    Some(files)
}

/// Text is written down as the judge will see it, which is not as a saved file is decoded.
pub fn as_expected(bytes: &[u8], content_of: fn(Vec<u8>) -> FileContent) -> ExpectedOutput {
    match content_of(bytes.to_vec()) {
        FileContent::Text(_) => ExpectedOutput::Text(text::from_output(bytes)),
        FileContent::Binary(bytes) => ExpectedOutput::Binary(bytes),
    }
}

/// Whether what a program printed must be seen as bytes to tell if it is text.
pub fn may_be_binary(stdout: &str) -> bool {
    stdout.contains("\\x") || matches!(FileContent::of(stdout.into()), FileContent::Binary(_))
}

/// What the references do, in a case that they pass, and the case does not judge.
pub fn unjudged(step: &Step, seen: &[Observation]) -> Option<String> {
    let mut names = written_by_all(seen);
    if step.expected.writes.is_empty() && !names.is_empty() {
        names.truncate(MOST_FILES_NAMED);
        let names: Vec<&str> = names.into_iter().map(String::as_str).collect();
        return Some(format!(
            "the reference writes {}, which is not judged. To record files, give a case \
             `writes = {{}}` or an empty NAME.writes folder",
            SafeText::line(&names.join(", "), 200)
        ));
    }
    let is_call = step.action.program().is_none();
    let note =
        "the reference prints, which is not judged. To record it, give a case `stdout = \"\"`";
    (is_call && step.expected.output.is_none() && all_print(seen)).then(|| note.to_owned())
}
