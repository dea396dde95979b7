//! A folder of `NAME.in` files with their answers, or of transcripts.

use super::case_file::BLESS;
use super::document::{At, Checked, Document, Flaw, Mistake, compile_pattern, with_final_newline};
use super::group::Setting;
use super::kattis::{self, Package};
use super::load::Loader;
use super::model::*;
use super::transcript;
use crate::error::{Error, Result};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

impl Loader {
    pub fn case_folder(
        &mut self,
        written: &At<String>,
        setting: &Setting,
        group: &mut Group,
    ) -> Checked<()> {
        let mut root = self.named(written);
        let package = Package::around(&root);
        if package.is_some() && root.join("data").is_dir() {
            root.push("data");
            group.source = group.source.take().map(|source| source.join("data"));
        }
        let enter = if package.is_some() { holds_kattis_cases } else { holds_cases };
        let files = written.blame(files_under(&root, enter))?;
        written.blame(check_for_orphans(&files))?;
        let inputs: Vec<_> = files.iter().filter(|path| has_ending(path, "in")).collect();
        if let Some(package) = package.filter(|_| !setting.compare_stated && !inputs.is_empty()) {
            let (compare, tolerance) = written.blame(package.comparison(self, &inputs))?;
            group.tolerance = group.tolerance.or(tolerance);
            group.compare = compare;
        }
        for path in &files {
            let (input, output) = match path.extension().and_then(|ending| ending.to_str()) {
                Some("in") => self.input_and_answer(path, &group.compare)?,
                Some("transcript") => self.transcript(path)?,
                _ => continue,
            };
            let name = case_name(&root, path);
            self.record(&name);
            let hint = written.blame(self.read_if_present(&path.with_extension("hint")))?;
            group.cases.push(Case {
                name: Some(name),
                check: Check::Program(ProgramCheck { input, output, exit_code: setting.exit_code }),
                limits: setting.limits,
                hint: hint.map(|hint| hint.text.trim().into()),
            });
        }
        Ok(())
    }

    pub fn read_if_present(&mut self, path: &Path) -> Result<Option<Document>, Flaw> {
        path.exists().then(|| self.read(path)).transpose()
    }

    /// Editors add and drop a final newline unasked, so only an exact comparison heeds it.
    fn case_text(&mut self, path: &Path, compare: &Compare) -> Result<Document, Flaw> {
        let mut file = Document::read(path)?;
        if *compare != Compare::Exact {
            file.text = with_final_newline(file.text);
        }
        self.record(&file.text);
        Ok(file)
    }

    fn input_and_answer(
        &mut self,
        path: &Path,
        compare: &Compare,
    ) -> Result<(ProgramInput, Output)> {
        let stdin = self.case_text(path, compare)?.text;
        let input = self.program_input(path, stdin, compare)?;
        let answer = answer_path(path);
        if !answer.exists() {
            let cause = format!("{} has no .out or .ans beside it", path.display());
            return self.unblessed(cause).map(|output| (input, output));
        }
        let answer = self.case_text(&answer, compare)?;
        if *compare == Compare::Regex {
            let placed = |flaw| answer.error(Mistake::Here { span: 0..answer.text.len(), flaw });
            compile_pattern(&answer.text).map_err(placed)?;
        }
        Ok((input, Output::Text(answer.text)))
    }

    fn transcript(&mut self, path: &Path) -> Result<(ProgramInput, Output)> {
        let file = self.case_text(path, &Compare::Lines)?;
        let parsed = transcript::parse(&file.text).map_err(|span| {
            let mistake =
                Mistake::at(span, "typed text must close with `>>` at the end of its line");
            file.error(mistake.help("write \\<< where the program prints <<"))
        })?;
        let input = self.program_input(path, parsed.stdin, &Compare::Lines)?;
        let output = if parsed.printed.iter().all(|part| part.trim().is_empty()) {
            self.unblessed(format!("{} shows nothing printed", path.display()))?
        } else {
            Output::Transcript(parsed.printed)
        };
        Ok((ProgramInput { typed: true, ..input }, output))
    }

    fn unblessed(&self, cause: String) -> Result<Output, Error> {
        if self.blessing { Ok(Output::Unblessed) } else { Err(Flaw::new(cause, BLESS).into()) }
    }

    /// Adds the arguments and files that lie beside a case.
    fn program_input(
        &mut self,
        case: &Path,
        stdin: String,
        compare: &Compare,
    ) -> Result<ProgramInput> {
        let arguments = match self.read_if_present(&case.with_extension("args"))? {
            Some(file) => shlex::split(&file.text).ok_or_else(|| {
                file.error(Mistake::at(0..file.text.len(), "a quotation mark is not closed"))
            })?,
            None => kattis::arguments(self, case)?,
        };
        let folder = case.with_extension("files");
        let paths = if folder.is_dir() { files_under(&folder, |_| true)? } else { Vec::new() };
        let mut files = Vec::new();
        for path in paths {
            let name = relative_name(&folder, &path);
            self.record(&name);
            files.push(TextFile { name, text: self.case_text(&path, compare)?.text });
        }
        Ok(ProgramInput { stdin, typed: false, arguments, files })
    }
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
