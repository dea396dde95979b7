//! A folder of `NAME.in` files with their answers, or of transcripts. One transcript by itself is
//! read as such a folder.
//!
//! An error about the folder points at the rubric's `cases`. One about a file names that file.

use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::case_paths::{
    answer_path, entries_beside, files_under, may_hold_cases, may_hold_kattis_cases,
};
use super::checks::compile_regex;
use super::kattis::{self, KattisPackage};
use super::loader::RubricLoader;
use super::unread_files;
use crate::error::Result;
use crate::files::{self, has_ending};
use crate::rubric::document::{Document, with_final_newline};
use crate::rubric::errors::{RubricError, SpannedError, SpannedResult};
use crate::rubric::model::case::{Case, ExitCode, ExpectedOutput, ProgramInput, Step};
use crate::rubric::model::group::{Compare, Comparison};
use crate::rubric::spanned::Spanned;
use crate::rubric::transcript;
use crate::sandbox::InputFile;
use std::path::{Path, PathBuf};

/// A folder's cases, and what it says about them.
pub struct CaseFolder {
    /// The folder that was named, or a Kattis package's `data`.
    pub source: PathBuf,
    pub cases: Vec<Case>,
    /// How a Kattis package compares, where the rubric leaves that open.
    pub comparison: Option<Comparison>,
}

/// `key` is the group's `cases`.
pub fn read(
    loader: &mut RubricLoader,
    key: &Spanned<String>,
    defaults: &CaseDefaults,
) -> SpannedResult<CaseFolder> {
    let mut root = loader.user_path(key);
    let mut source = loader.absolute_path(key);
    let package = KattisPackage::around(&root);
    if package.is_some() && root.join("data").is_dir() {
        root.push("data");
        source.push("data");
    }
    let enters = if package.is_some() { may_hold_kattis_cases } else { may_hold_cases };
    let files = key.attach_span(files_under(&root, enters))?;
    for warning in unread_files::warnings(&entries_beside(&root, &files)) {
        // Several groups may name one folder.
        if !loader.unread_files.contains(&warning) {
            loader.unread_files.push(warning);
        }
    }
    key.attach_span(check_answers_have_inputs(&files))?;

    let mut comparison = None;
    if let Some(package) = package
        && !defaults.is_compare_stated
    {
        let inputs: Vec<_> = files.iter().filter(|path| has_ending(path, "in")).collect();
        if !inputs.is_empty() {
            comparison = Some(key.attach_span(package.comparison(loader, &inputs))?);
        }
    }
    let compare = comparison.as_ref().map_or(defaults.compare, |own| &own.output);

    let mut cases = Vec::new();
    for path in &files {
        let step = if has_ending(path, "in") {
            read_input_and_answer(loader, path, compare, defaults.exit_code)?
        } else if has_ending(path, "transcript") {
            read_transcript(loader, path, defaults.exit_code)?
        } else {
            continue;
        };
        let name = case_name(&root, path);
        loader.add_to_hash(&name);
        let hint = key.attach_span(loader.read_if_present(&path.with_extension("hint")))?;
        let hint = hint.map(|file| file.text.trim().into());
        cases.push(Case { name: Some(name), hint, ..Case::of_step(step, defaults.limits) });
    }
    Ok(CaseFolder { source, cases, comparison })
}

/// An answer whose input is misnamed would silently not be tested.
fn check_answers_have_inputs(files: &[PathBuf]) -> Result<(), RubricError> {
    for path in files {
        if !has_ending(path, "ans") && !has_ending(path, "out") {
            continue;
        }
        // A Kattis sample may have an `.interaction` in place of its input.
        if !path.with_extension("in").exists() && !path.with_extension("interaction").exists() {
            let help = "add one, empty if the program reads nothing, or remove the answer";
            return Err(RubricError::new(format!("{} has no .in beside it", path.display()), help));
        }
    }
    Ok(())
}

/// Its path inside the folder, without the ending.
fn case_name(root: &Path, path: &Path) -> String {
    let is_lone_transcript = root == path;
    let folder = if is_lone_transcript { root.parent().unwrap_or(root) } else { root };
    files::name_within(folder, &path.with_extension(""))
}

fn read_input_and_answer(
    loader: &mut RubricLoader,
    path: &Path,
    compare: &Compare,
    exit_code: ExitCode,
) -> Result<Step> {
    let input = ProgramInput {
        stdin: read_input(loader, path)?,
        typed: false,
        arguments: read_arguments(loader, path)?,
        stdin_bytes: None,
    };
    let files = read_input_files(loader, path)?;
    let mut step = Step::program(input, read_answer(loader, path, compare)?, exit_code);
    step.setting.files = files;
    Ok(step)
}

fn read_answer(
    loader: &mut RubricLoader,
    input: &Path,
    compare: &Compare,
) -> Result<ExpectedOutput> {
    let path = answer_path(input);
    if !path.exists() {
        return missing_answer(
            loader,
            format!("{} has no .out or .ans beside it", input.display()),
        );
    }
    let answer = read_case_text(loader, &path, compare)?;
    if *compare == Compare::Regex
        && let Err(error) = compile_regex(&answer.text)
    {
        return Err(answer.draw_error(SpannedError::new(0..answer.text.len(), error)));
    }
    Ok(ExpectedOutput::Text(answer.text))
}

fn read_transcript(loader: &mut RubricLoader, path: &Path, exit_code: ExitCode) -> Result<Step> {
    // A transcript is whole lines, whatever the group's comparison.
    let file = read_case_text(loader, path, &Compare::Lines)?;
    let transcript = transcript::parse(&file.text).map_err(|span| {
        let cause = "typed text must close with `>>` at the end of its line";
        let help = "write \\<< where the program prints <<";
        file.draw_error(SpannedError::new(span, cause).help(help))
    })?;
    let input = ProgramInput {
        stdin: transcript.stdin,
        typed: true,
        arguments: read_arguments(loader, path)?,
        stdin_bytes: None,
    };
    let files = read_input_files(loader, path)?;
    // An instructor may write only the typed lines, and leave the rest to `bless`.
    let output = if transcript::is_blank(&transcript.printed) {
        missing_answer(loader, format!("{} shows nothing printed", path.display()))?
    } else {
        ExpectedOutput::Transcript(transcript.printed)
    };
    let mut step = Step::program(input, output, exit_code);
    step.setting.files = files;
    Ok(step)
}

fn missing_answer(loader: &RubricLoader, cause: String) -> Result<ExpectedOutput> {
    if loader.is_blessing() {
        return Ok(ExpectedOutput::Unblessed);
    }
    Err(RubricError::new(cause, RUN_BLESS).into())
}

/// From `NAME.args`, or else from Kattis's settings.
fn read_arguments(loader: &mut RubricLoader, case: &Path) -> Result<Vec<String>> {
    let Some(file) = loader.read_if_present(&case.with_extension("args"))? else {
        return Ok(kattis::read_arguments(loader, case)?);
    };
    let Some(words) = shlex::split(&file.text) else {
        let error = SpannedError::new(0..file.text.len(), "a quotation mark is not closed");
        return Err(file.draw_error(error));
    };
    Ok(words)
}

/// From `NAME.files/`.
fn read_input_files(loader: &mut RubricLoader, case: &Path) -> Result<Vec<InputFile>> {
    let folder = case.with_extension("files");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for path in files_under(&folder, |_| true)? {
        let name = files::name_within(&folder, &path);
        loader.add_to_hash(&name);
        found.push(InputFile::new(&name, read_input(loader, &path)?));
    }
    Ok(found)
}

/// A program can tell whether its input ends in a newline, so none is added.
fn read_input(loader: &mut RubricLoader, path: &Path) -> Result<String> {
    Ok(read_case_text(loader, path, &Compare::Exact)?.text)
}

/// Editors add and drop a final newline unasked, so only an exact comparison heeds it.
fn read_case_text(loader: &mut RubricLoader, path: &Path, compare: &Compare) -> Result<Document> {
    let mut file = Document::read(path)?;
    if *compare != Compare::Exact {
        file.text = with_final_newline(file.text);
    }
    loader.add_to_hash(&file.text);
    Ok(file)
}
