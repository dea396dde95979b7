//! A folder of `NAME.in` files with their answers, or of transcripts.

use super::case_file::{BLESS, CaseSetting};
use super::kattis::{self, Package};
use super::loader::Loader;
use crate::error::{Error, Result};
use crate::files::TextFile;
use crate::rubric::document::{
    At, Checked, Document, Flaw, Mistake, compile_pattern, with_final_newline,
};
use crate::rubric::model::case::{Case, ExpectedOutput, ProgramInput, Step};
use crate::rubric::model::group::{Compare, Comparison};
use crate::rubric::transcript;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A folder's cases, and what it says about them.
pub struct CaseFolder {
    /// The folder that was named, or a Kattis package's `data`.
    pub source: PathBuf,
    pub cases: Vec<Case>,
    /// How a Kattis package compares, where the rubric leaves that open.
    pub comparison: Option<Comparison>,
}

/// `is_compare_stated` says that the rubric chose the comparison, so that a package cannot.
pub fn read(
    loader: &mut Loader,
    written: &At<String>,
    setting: &CaseSetting,
    is_compare_stated: bool,
) -> Checked<CaseFolder> {
    let mut root = loader.named(written);
    let mut folder =
        CaseFolder { source: loader.absolute(written), cases: Vec::new(), comparison: None };
    let package = Package::around(&root);
    if package.is_some() && root.join("data").is_dir() {
        root.push("data");
        folder.source.push("data");
    }
    let enter = if package.is_some() { holds_kattis_cases } else { holds_cases };
    let files = written.blame(files_under(&root, enter))?;
    written.blame(check_for_orphans(&files))?;
    let inputs: Vec<_> = files.iter().filter(|path| has_ending(path, "in")).collect();
    if let Some(package) = package.filter(|_| !is_compare_stated && !inputs.is_empty()) {
        folder.comparison = Some(written.blame(package.comparison(loader, &inputs))?);
    }
    let compare = folder.comparison.as_ref().map_or(setting.compare, |own| &own.output);
    for path in &files {
        let (input, output) = match path.extension().and_then(|ending| ending.to_str()) {
            Some("in") => input_and_answer(loader, path, compare)?,
            Some("transcript") => read_transcript(loader, path)?,
            _ => continue,
        };
        let name = case_name(&root, path);
        loader.record(&name);
        let hint = written.blame(loader.read_if_present(&path.with_extension("hint")))?;
        folder.cases.push(Case {
            name: Some(name),
            steps: vec![Step::program(input, output, setting.exit_code)],
            varies: None,
            limits: setting.limits,
            hint: hint.map(|hint| hint.text.trim().into()),
        });
    }
    Ok(folder)
}

/// Editors add and drop a final newline unasked, so only an exact comparison heeds it.
fn case_text(loader: &mut Loader, path: &Path, compare: &Compare) -> Result<Document, Flaw> {
    let mut file = Document::read(path)?;
    if *compare != Compare::Exact {
        file.text = with_final_newline(file.text);
    }
    loader.record(&file.text);
    Ok(file)
}

fn input_and_answer(
    loader: &mut Loader,
    path: &Path,
    compare: &Compare,
) -> Result<(ProgramInput, ExpectedOutput)> {
    let stdin = case_text(loader, path, compare)?.text;
    let input = program_input(loader, path, stdin, compare)?;
    let answer = answer_path(path);
    if !answer.exists() {
        let cause = format!("{} has no .out or .ans beside it", path.display());
        return unblessed(loader, cause).map(|output| (input, output));
    }
    let answer = case_text(loader, &answer, compare)?;
    if *compare == Compare::Regex {
        let placed = |flaw| answer.error(Mistake::Here { span: 0..answer.text.len(), flaw });
        compile_pattern(&answer.text).map_err(placed)?;
    }
    Ok((input, ExpectedOutput::Text(answer.text)))
}

fn read_transcript(loader: &mut Loader, path: &Path) -> Result<(ProgramInput, ExpectedOutput)> {
    let file = case_text(loader, path, &Compare::Lines)?;
    let parsed = transcript::parse(&file.text).map_err(|span| {
        let mistake = Mistake::at(span, "typed text must close with `>>` at the end of its line");
        file.error(mistake.help("write \\<< where the program prints <<"))
    })?;
    let input = program_input(loader, path, parsed.stdin, &Compare::Lines)?;
    let output = if parsed.printed.iter().all(|part| part.trim().is_empty()) {
        unblessed(loader, format!("{} shows nothing printed", path.display()))?
    } else {
        ExpectedOutput::Transcript(parsed.printed)
    };
    Ok((ProgramInput { typed: true, ..input }, output))
}

fn unblessed(loader: &Loader, cause: String) -> Result<ExpectedOutput, Error> {
    if loader.blessing {
        Ok(ExpectedOutput::Unblessed)
    } else {
        Err(Flaw::new(cause, BLESS).into())
    }
}

/// Adds the arguments and files that lie beside a case.
fn program_input(
    loader: &mut Loader,
    case: &Path,
    stdin: String,
    compare: &Compare,
) -> Result<ProgramInput> {
    let arguments = match loader.read_if_present(&case.with_extension("args"))? {
        Some(file) => shlex::split(&file.text).ok_or_else(|| {
            file.error(Mistake::at(0..file.text.len(), "a quotation mark is not closed"))
        })?,
        None => kattis::arguments(loader, case)?,
    };
    let folder = case.with_extension("files");
    let paths = if folder.is_dir() { files_under(&folder, |_| true)? } else { Vec::new() };
    let mut files = Vec::new();
    for path in paths {
        let name = relative_name(&folder, &path);
        loader.record(&name);
        files.push(TextFile { name, text: case_text(loader, &path, compare)?.text });
    }
    Ok(ProgramInput { stdin, typed: false, arguments, files })
}

/// Whether a group's `cases` is a TOML file, and not a folder or a transcript.
pub fn is_case_file(source: &Path) -> bool {
    !source.is_dir() && !has_ending(source, "transcript")
}

/// Where the expected output of `NAME.in` is, or would be written. Kattis keeps a `.out` for
/// display beside the `.ans` that counts.
pub fn answer_path(input: &Path) -> PathBuf {
    let (ans, out) = (input.with_extension("ans"), input.with_extension("out"));
    let in_package = || input.parent().and_then(Package::around).is_some();
    if ans.exists() || (!out.exists() && in_package()) { ans } else { out }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found == ending)
}

fn holds_cases(folder: &str) -> bool {
    !folder.ends_with(".files")
}

/// A Kattis package tests its own validators with these.
fn holds_kattis_cases(folder: &str) -> bool {
    holds_cases(folder) && !folder.starts_with("invalid_") && folder != "valid_output"
}

/// In the order of their names, without what file managers and editors leave behind.
fn files_under(root: &Path, enter: fn(&str) -> bool) -> Result<Vec<PathBuf>, Flaw> {
    let wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let clutter = name.starts_with('.') || name == "__MACOSX";
        entry.depth() == 0 || (!clutter && (!entry.file_type().is_dir() || enter(&name)))
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let entry = entry.map_err(|cause| format!("cannot read {}: {cause}", root.display()))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// An answer whose input is misnamed would silently not be tested.
fn check_for_orphans(files: &[PathBuf]) -> Result<(), Flaw> {
    let is_answer = |path: &&PathBuf| has_ending(path, "ans") || has_ending(path, "out");
    let has_case =
        |path: &PathBuf| ["in", "interaction"].iter().any(|e| path.with_extension(e).exists());
    files.iter().filter(is_answer).find(|path| !has_case(path)).map_or(Ok(()), |path| {
        let help = "add one, empty if the program reads nothing, or remove the answer";
        Err(Flaw::new(format!("{} has no .in beside it", path.display()), help))
    })
}

fn relative_name(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn case_name(root: &Path, path: &Path) -> String {
    let folder = if root == path { root.parent().unwrap_or(root) } else { root };
    relative_name(folder, &path.with_extension(""))
}
