//! A folder of `NAME.in` files with their answers, or of transcripts. One transcript by itself is
//! read as such a folder.
//!
//! An error about the folder points at the rubric's `cases`. One about a file names that file.

use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::case_paths::{
    answer_path, entries_beside, files_under, may_hold_cases, may_hold_kattis_cases,
};
use super::checks::compile_regex;
use super::contents::as_answer;
use super::kattis::{self, KattisPackage};
use super::loader::RubricLoader;
use super::unread_files;
use crate::error::Result;
use crate::files::{self, has_ending};
use crate::rubric::content::FileContent;
use crate::rubric::document::{Document, read_bytes, with_final_newline};
use crate::rubric::errors::{RubricError, SpannedError, SpannedResult};
use crate::rubric::model::case::{Case, ExitCode, ExpectedOutput, KeptFiles, ProgramInput, Step};
use crate::rubric::model::group::{Compare, Comparison};
use crate::rubric::spanned::Spanned;
use crate::rubric::transcript;
use crate::sandbox::InputFile;
use std::collections::BTreeMap;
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
        loader.warn(warning);
    }
    key.attach_span(check_answers_have_inputs(&files))?;

    let mut comparison = None;
    let checker = Some(defaults.compare).filter(|compare| matches!(compare, Compare::Checker(_)));
    if let Some(package) = package
        && (checker.is_some() || !defaults.is_compare_stated)
    {
        let inputs: Vec<_> = files.iter().filter(|path| has_ending(path, "in")).collect();
        if !inputs.is_empty() {
            comparison = Some(key.attach_span(package.comparison(loader, &inputs, checker))?);
        }
    }
    let compare = comparison.as_ref().map_or(defaults.compare, |own| &own.output);

    let mut cases = Vec::new();
    for path in &files {
        let mut step = if has_ending(path, "in") {
            read_input_and_answer(loader, path, compare, defaults.exit_code)?
        } else if has_ending(path, "transcript") {
            read_transcript(loader, path, defaults.exit_code)?
        } else {
            continue;
        };
        step.expected.writes = read_written_files(loader, path, compare)?;
        let name = case_name(&root, path);
        loader.add_to_hash(&name);
        let hint = key.attach_span(loader.read_if_present(&path.with_extension("hint")))?;
        let hint = hint.map(|file| file.text.trim().into());
        let asks_for_files =
            step.expected.writes.is_empty() && path.with_extension("writes").is_dir();
        let mut case = Case { name: Some(name), hint, ..defaults.case_of(step) };
        if asks_for_files && loader.is_blessing() {
            case.steps[0].setting.kept_files = KeptFiles::Changed;
        }
        cases.push(case);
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
    let stdin = read_input(loader, path)?.into_stdin();
    let input = ProgramInput { arguments: read_arguments(loader, path)?, ..stdin };
    let files = read_input_files(loader, path)?;
    let answer = answer_path(path);
    let output = if answer.exists() {
        Some(read_answer(loader, &answer, FileContent::of_folder_file, compare)?)
    } else {
        missing_answer(loader, path, format!("{} has no .out or .ans beside it", path.display()))?
    };
    Ok(program_step(input, files, output, exit_code))
}

fn read_answer(
    loader: &mut RubricLoader,
    path: &Path,
    content_of: fn(Vec<u8>) -> FileContent,
    compare: &Compare,
) -> Result<ExpectedOutput> {
    let content = as_answer(content_of(read_bytes(path, u64::MAX)?), compare);
    loader.add_to_hash(content.bytes());
    if let (FileContent::Text(text), Compare::Regex) = (&content, compare)
        && let Err(error) = compile_regex(text)
    {
        let file = Document { path: path.to_owned(), text: text.clone() };
        return Err(file.draw_error(SpannedError::new(0..text.len(), error)));
    }
    Ok(content.into_expected())
}

fn read_transcript(loader: &mut RubricLoader, path: &Path, exit_code: ExitCode) -> Result<Step> {
    let mut file = Document::read(path)?;
    // A transcript is whole lines, whatever the group's comparison.
    file.text = with_final_newline(file.text);
    loader.add_to_hash(&file.text);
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
        missing_answer(loader, path, format!("{} shows nothing printed", path.display()))?
    } else {
        Some(ExpectedOutput::Transcript(transcript.printed))
    };
    Ok(program_step(input, files, output, exit_code))
}

fn program_step(
    input: ProgramInput,
    files: Vec<InputFile>,
    output: Option<ExpectedOutput>,
    exit_code: ExitCode,
) -> Step {
    let mut step = Step::program(input, ExpectedOutput::Unblessed, exit_code);
    step.expected.output = output;
    step.setting.files = files;
    step
}

/// A case that is judged by the files that it writes need not say what is printed.
fn missing_answer(
    loader: &RubricLoader,
    case: &Path,
    cause: String,
) -> Result<Option<ExpectedOutput>> {
    if !files_beside(case, "writes")?.is_empty() {
        return Ok(None);
    }
    if loader.is_blessing() {
        return Ok(Some(ExpectedOutput::Unblessed));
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

/// The files of `NAME.ENDING/`, each with its name in there.
fn files_beside(case: &Path, ending: &str) -> Result<Vec<(String, PathBuf)>> {
    let folder = case.with_extension(ending);
    let paths = if folder.is_dir() { files_under(&folder, |_| true)? } else { Vec::new() };
    Ok(paths.into_iter().map(|path| (files::name_within(&folder, &path), path)).collect())
}

fn read_input_files(loader: &mut RubricLoader, case: &Path) -> Result<Vec<InputFile>> {
    let mut found = Vec::new();
    for (name, path) in files_beside(case, "files")? {
        loader.add_to_hash(&name);
        found.push(InputFile::new(&name, read_input(loader, &path)?.bytes()));
    }
    Ok(found)
}

fn read_written_files(
    loader: &mut RubricLoader,
    case: &Path,
    compare: &Compare,
) -> Result<BTreeMap<String, ExpectedOutput>> {
    let mut writes = BTreeMap::new();
    for (name, path) in files_beside(case, "writes")? {
        loader.add_to_hash(format!("writes {name}"));
        writes.insert(name, read_answer(loader, &path, FileContent::of, compare)?);
    }
    Ok(writes)
}

/// A program can tell whether its input ends in a newline, so none is added.
fn read_input(loader: &mut RubricLoader, path: &Path) -> Result<FileContent> {
    let content = FileContent::of_folder_file(read_bytes(path, u64::MAX)?);
    loader.add_to_hash(content.bytes());
    Ok(content)
}
