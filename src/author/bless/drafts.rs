//! Case files as they would be after blessing. They are held in memory, so that they can be shown
//! as a diff and then saved all together or not at all.

use super::case_keys::{self, DraftResult};
use super::toml_layout;
use crate::author::named_paths::shown_path;
use crate::error::Result;
use crate::files;
use crate::rubric::{
    ExitCode, ExpectedOutput, Group, Rubric, Step, answer_path, is_case_file, transcript,
};
use crate::text::{self, Decoded, LineEnds, SafeText};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// Each method takes a group as the rubric has it, and the position of one of its cases.
#[derive(Default)]
pub struct CaseDrafts {
    /// The TOML files that have been looked into.
    case_files: BTreeMap<PathBuf, DocumentMut>,
    /// The keys of `case_files` that were edited.
    edited: BTreeSet<PathBuf>,
    /// Answers and transcripts, which are replaced whole.
    text_files: BTreeMap<PathBuf, String>,
    pub changed_cases: usize,
}

impl CaseDrafts {
    /// For a case whose expectation stands. A generated one may still be missing from its file.
    pub fn keep(&mut self, group: &Group, index: usize) -> DraftResult<()> {
        let Some(path) = case_file_of(group) else { return Ok(()) };
        if self.append_if_missing(path, group, index)? {
            self.changed_cases += 1;
        }
        Ok(())
    }

    /// Makes the case expect what `new` does.
    pub fn replace(&mut self, group: &Group, index: usize, new: &Step) -> DraftResult<()> {
        match case_file_of(group) {
            Some(path) => self.replace_in_case_file(path, group, index, new)?,
            None => self.replace_text_file(group, index, new)?,
        }
        self.changed_cases += 1;
        Ok(())
    }

    fn replace_in_case_file(
        &mut self,
        path: &Path,
        group: &Group,
        index: usize,
        new: &Step,
    ) -> DraftResult<()> {
        let old = step_at(group, index)?;
        self.append_if_missing(path, group, index)?;
        self.edited.insert(path.to_owned());
        let document = self.open(path)?;
        // If a generated case before this one was refused, the file is still too short.
        let table = toml_layout::case_at(document, index).ok_or("an earlier case is in trouble")?;
        case_keys::set_expected(table, group, Some(old), new)
    }

    /// Adds the input of a generated case that the file lacks, and says whether it did. Loading
    /// puts generated cases after the listed ones, so each in turn belongs at the end.
    fn append_if_missing(&mut self, path: &Path, group: &Group, index: usize) -> DraftResult<bool> {
        let document = self.open(path)?;
        if toml_layout::case_at(document, index).is_some() {
            return Ok(false);
        }
        let keys = case_keys::input_keys(step_at(group, index)?, group)?;
        toml_layout::append_case(document, keys);
        self.edited.insert(path.to_owned());
        Ok(true)
    }

    fn open(&mut self, path: &Path) -> DraftResult<&mut DocumentMut> {
        match self.case_files.entry(path.to_owned()) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => match read_or_empty(path).text.parse() {
                Ok(document) => Ok(entry.insert(document)),
                Err(cause) => Err(format!("{}: {cause}", path.display())),
            },
        }
    }

    fn replace_text_file(&mut self, group: &Group, index: usize, new: &Step) -> DraftResult<()> {
        const NO_FILE: &str = "it has no file to write to";
        let source = group.source().ok_or(NO_FILE)?;
        let name = group.cases()[index].name.as_deref().ok_or(NO_FILE)?;
        let input = new.action.program().ok_or(NO_FILE)?;
        check_exit_code(step_at(group, index)?, new)?;
        match &new.expected.output {
            Some(ExpectedOutput::Text(text)) => {
                let path = answer_path(&file_of_case(source, name, "in"));
                self.text_files.insert(path, text.clone());
            }
            // With nothing printed, it would load as a transcript that has yet to be blessed.
            Some(ExpectedOutput::Transcript(printed)) if !transcript::is_blank(printed) => {
                let path = file_of_case(source, name, "transcript");
                self.text_files.insert(path, transcript::write(&input.stdin, printed));
            }
            _ => return Err("the reference prints nothing".to_owned()),
        }
        Ok(())
    }

    fn new_texts(&self) -> BTreeMap<&Path, String> {
        let mut texts = BTreeMap::new();
        for (path, document) in &self.case_files {
            if self.edited.contains(path) {
                texts.insert(path.as_path(), document.to_string());
            }
        }
        for (path, text) in &self.text_files {
            texts.insert(path.as_path(), text.clone());
        }
        texts
    }

    pub fn diff(&self, rubric: &Rubric) -> String {
        let mut shown = String::new();
        for (path, new) in self.new_texts() {
            let old = read_or_empty(path).text;
            let diff = similar::TextDiff::from_lines(&old, &new);
            let hunks = SafeText::from(diff.unified_diff().context_radius(1).to_string());
            let name = shown_path(rubric, path);
            shown += &format!("--- {name}\n+++ {name}\n{hunks}");
        }
        shown
    }

    /// As UTF-8, with the line ends that each file had.
    pub fn save(&self) -> Result<()> {
        for (path, mut text) in self.new_texts() {
            if read_or_empty(path).line_ends == LineEnds::Crlf {
                text = text.replace('\n', "\r\n");
            }
            files::save_durably(path, text)?;
        }
        Ok(())
    }
}

fn case_file_of(group: &Group) -> Option<&Path> {
    group.source().filter(|source| is_case_file(source))
}

fn step_at(group: &Group, index: usize) -> DraftResult<&Step> {
    group.cases()[index].only_step().ok_or_else(|| "a case file holds cases of one step".to_owned())
}

/// A folder has no place for one case's exit code, so the group's must be right as it is.
fn check_exit_code(old: &Step, new: &Step) -> DraftResult<()> {
    if let Some(ExitCode::Is(wanted)) = old.expected.exit_code()
        && let Some(ExitCode::Is(code)) = new.expected.exit_code()
        && wanted != code
    {
        return Err(format!(
            "the reference ends with code {code}, and the group asks for {wanted}"
        ));
    }
    Ok(())
}

/// `source` is a folder, or else it is one transcript by itself.
fn file_of_case(source: &Path, name: &str, ending: &str) -> PathBuf {
    if source.is_dir() { source.join(format!("{name}.{ending}")) } else { source.to_owned() }
}

/// An answer that has yet to be written reads as empty.
fn read_or_empty(path: &Path) -> Decoded {
    text::decode(&std::fs::read(path).unwrap_or_default())
}
