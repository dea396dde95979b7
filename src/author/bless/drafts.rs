//! Case files as they would be after blessing. They are held in memory, so that they can be shown
//! as a diff and then saved all together or not at all.

use super::case_keys::{self, DraftResult};
use super::scenario_layout::ScenarioDraft;
use super::toml_layout;
use super::whole_files::{CasePlace, WholeFiles};
use crate::error::Result;
use crate::files;
use crate::rubric::scenario::MOST_FILE_BYTES;
use crate::rubric::{
    ExitCode, ExpectedOutput, FileContent, Group, Rubric, Step, answer_path, is_case_file,
    transcript,
};
use crate::text::{self, Decoded, LineEnds, SafeText};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// Each method takes a group as the rubric has it, and the position of one of its cases.
pub struct CaseDrafts {
    /// The TOML files that have been looked into.
    case_files: BTreeMap<PathBuf, DocumentMut>,
    /// The keys of `case_files` that were edited.
    edited: BTreeSet<PathBuf>,
    scenario_files: BTreeMap<PathBuf, ScenarioDraft>,
    whole_files: WholeFiles,
    pub changed_cases: usize,
}

impl CaseDrafts {
    pub fn new(rubric: &Rubric) -> Self {
        Self {
            case_files: BTreeMap::new(),
            edited: BTreeSet::new(),
            scenario_files: BTreeMap::new(),
            whole_files: WholeFiles::new(rubric),
            changed_cases: 0,
        }
    }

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
            None => self.replace_in_folder(group, index, new)?,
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
        let document = open(&mut self.case_files, path)?;
        // If a generated case before this one was refused, the file is still too short.
        let table = toml_layout::case_at(document, index).ok_or("an earlier case is in trouble")?;
        let place = CasePlace { group, file: path, index };
        case_keys::set_expected(table, group, Some(old), new, &mut |key, from, output| {
            self.whole_files.value_for(place, key, from, output)
        })
    }

    /// `cases` is how many tests the record stands for.
    pub fn replace_record(&mut self, path: &Path, text: String, cases: usize) {
        if read_or_empty(path).text.trim_end() != text.trim_end() {
            self.whole_files.drafts.insert(path.to_owned(), FileContent::Text(text));
            self.changed_cases += cases;
        }
    }

    /// Makes the scenario state what `new` does.
    pub fn restate_scenario(
        &mut self,
        place: CasePlace,
        old: &Step,
        new: &Step,
    ) -> DraftResult<()> {
        let draft = self.scenario_files.entry(place.file.to_owned());
        let draft = draft.or_insert_with(|| ScenarioDraft::new(&read_or_empty(place.file).text));
        let mut has_changed = new.expected.writes != old.expected.writes;
        if has_changed {
            draft.restate_files(new, &mut |key, from, output| {
                self.whole_files.value_for(place, key, from, output)
            })?;
        }
        for (old, new) in old.expected.stated.iter().zip(&new.expected.stated) {
            has_changed |= draft.restate(old, new);
        }
        self.changed_cases += usize::from(has_changed);
        Ok(())
    }

    /// Adds the input of a generated case that the file lacks, and says whether it did. Loading
    /// puts generated cases after the listed ones, so each in turn belongs at the end.
    fn append_if_missing(&mut self, path: &Path, group: &Group, index: usize) -> DraftResult<bool> {
        let document = open(&mut self.case_files, path)?;
        if toml_layout::case_at(document, index).is_some() {
            return Ok(false);
        }
        let keys = case_keys::input_keys(step_at(group, index)?, group)?;
        toml_layout::append_case(document, keys);
        self.edited.insert(path.to_owned());
        Ok(true)
    }

    fn replace_in_folder(&mut self, group: &Group, index: usize, new: &Step) -> DraftResult<()> {
        const NO_FILE: &str = "it has no file to write to";
        let source = group.source().ok_or(NO_FILE)?;
        let name = group.cases()[index].name.as_deref().ok_or(NO_FILE)?;
        let input = new.action.program().ok_or(NO_FILE)?;
        check_exit_code(step_at(group, index)?, new)?;
        let case = file_of_case(source, name, if input.typed { "transcript" } else { "in" });
        for (name, content) in &new.expected.writes {
            let path = case.with_extension("writes").join(name);
            self.whole_files.store(path, content, group, FileContent::of)?;
        }
        match &new.expected.output {
            Some(ExpectedOutput::Transcript(printed)) if !transcript::is_blank(printed) => {
                let text = FileContent::Text(transcript::write(&input.stdin, printed));
                self.whole_files.drafts.insert(case, text);
            }
            // With nothing printed, it would load as a transcript that has yet to be blessed.
            Some(ExpectedOutput::Transcript(_)) if new.expected.writes.is_empty() => {
                return Err("the reference prints nothing".to_owned());
            }
            Some(output @ (ExpectedOutput::Text(_) | ExpectedOutput::Binary(_))) => {
                let path = answer_path(&case);
                if path.exists() || !case_keys::only_writes(new) {
                    self.whole_files.store(path, output, group, FileContent::of_folder_file)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn new_contents(&self) -> BTreeMap<&Path, FileContent> {
        let mut contents = BTreeMap::new();
        for (path, document) in &self.case_files {
            if self.edited.contains(path) {
                contents.insert(path.as_path(), FileContent::Text(document.to_string()));
            }
        }
        for (path, draft) in &self.scenario_files {
            contents.extend(draft.text().map(|text| (path.as_path(), FileContent::Text(text))));
        }
        for (path, content) in &self.whole_files.drafts {
            contents.insert(path.as_path(), content.clone());
        }
        contents
    }

    /// A sentence for each scenario file that would no longer load.
    pub fn oversized(&self, rubric: &Rubric) -> Vec<String> {
        let mut refusals = Vec::new();
        for (path, draft) in &self.scenario_files {
            if draft
                .text()
                .is_some_and(|text| as_it_was_saved(path, text).len() as u64 > MOST_FILE_BYTES)
            {
                let (name, most) = (rubric.shown_path(path), MOST_FILE_BYTES >> 20);
                refusals.push(format!(
                    "{name} would pass the limit of {most} MB. Ask for smaller results"
                ));
            }
        }
        refusals
    }

    pub fn diff(&self, rubric: &Rubric) -> String {
        let mut shown = String::new();
        for (path, new) in self.new_contents() {
            let hunks = match &new {
                FileContent::Text(new) => {
                    let old = read_or_empty(path).text;
                    let diff = similar::TextDiff::from_lines(&old, new);
                    SafeText::from(diff.unified_diff().context_radius(1).to_string())
                }
                FileContent::Binary(bytes) => {
                    format!("Binary content of {}\n", text::count(bytes.len(), "byte")).into()
                }
            };
            let name = rubric.shown_path(path);
            shown += &format!("--- {name}\n+++ {name}\n{hunks}");
        }
        shown
    }

    pub fn save(&self) -> Result<()> {
        for (path, content) in self.new_contents() {
            match content {
                FileContent::Text(text) => files::save_durably(path, as_it_was_saved(path, text))?,
                FileContent::Binary(bytes) => files::save_durably(path, bytes)?,
            }
        }
        Ok(())
    }
}

/// The text with the line ends and byte-order mark that the file has now. It is saved as UTF-8.
fn as_it_was_saved(path: &Path, text: String) -> String {
    let old = read_or_empty(path);
    let mark = if old.has_byte_order_mark { "\u{feff}" } else { "" };
    let is_crlf = old.line_ends == LineEnds::Crlf;
    format!("{mark}{}", if is_crlf { text.replace('\n', "\r\n") } else { text })
}

fn open<'a>(
    case_files: &'a mut BTreeMap<PathBuf, DocumentMut>,
    path: &Path,
) -> DraftResult<&'a mut DocumentMut> {
    match case_files.entry(path.to_owned()) {
        Entry::Occupied(entry) => Ok(entry.into_mut()),
        Entry::Vacant(entry) => match read_or_empty(path).text.parse() {
            Ok(document) => Ok(entry.insert(document)),
            Err(cause) => Err(format!("{}: {cause}", path.display())),
        },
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
