//! Case files as they would be after blessing.

use super::edit;
use crate::author::shown;
use crate::error::Result;
use crate::rubric::{ExitCode, ExpectedOutput, Group, Step, answer_path, is_case_file, transcript};
use crate::text::SafeText;
use crate::{files, text};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// Why a case cannot be written down.
pub type Drafted<T> = Result<T, String>;

#[derive(Default)]
pub struct Drafts {
    tables: BTreeMap<PathBuf, DocumentMut>,
    texts: BTreeMap<PathBuf, String>,
    /// The keys of `tables` that were edited.
    edited: BTreeSet<PathBuf>,
}

impl Drafts {
    /// Adds a generated case that the file lacks, and says whether it did.
    pub fn list(&mut self, group: &Group, index: usize) -> Drafted<bool> {
        let Some(path) = case_file(group) else { return Ok(false) };
        let document = self.table(path)?;
        if edit::case_at(document, index).is_some() {
            return Ok(false);
        }
        edit::append(document, edit::input_of(step_at(group, index)?, group)?);
        self.edited.insert(path.to_owned());
        Ok(true)
    }

    pub fn change(&mut self, group: &Group, index: usize, new: &Step) -> Drafted<()> {
        let old = step_at(group, index)?;
        let Some(path) = case_file(group) else { return self.change_text(group, index, new) };
        self.list(group, index)?;
        self.edited.insert(path.to_owned());
        let table =
            edit::case_at(self.table(path)?, index).ok_or("an earlier case is in trouble")?;
        edit::expect(table, group, Some(old), new)
    }

    fn table(&mut self, path: &Path) -> Drafted<&mut DocumentMut> {
        Ok(match self.tables.entry(path.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let document = read(path).text.parse();
                entry.insert(document.map_err(|cause| format!("{}: {cause}", path.display()))?)
            }
        })
    }

    fn change_text(&mut self, group: &Group, index: usize, new: &Step) -> Drafted<()> {
        let (Some(source), Some(name), Some(input)) =
            (group.source(), &group.cases()[index].name, new.action.program())
        else {
            return Err("it has no file to write to".to_owned());
        };
        if let Some(ExitCode::Is(wanted)) = step_at(group, index)?.expected.exit_code()
            && let Some(ExitCode::Is(code)) = new.expected.exit_code()
            && wanted != code
        {
            return Err(format!(
                "the reference ends with code {code}, and the group asks for {wanted}"
            ));
        }
        let file = |ending| {
            if source.is_dir() {
                source.join(format!("{name}.{ending}"))
            } else {
                source.to_owned()
            }
        };
        match &new.expected.output {
            Some(ExpectedOutput::Text(text)) => {
                self.texts.insert(answer_path(&file("in")), text.clone())
            }
            Some(ExpectedOutput::Transcript(printed))
                if printed.iter().any(|part| !part.trim().is_empty()) =>
            {
                self.texts.insert(file("transcript"), transcript::write(&input.stdin, printed))
            }
            _ => return Err("the reference prints nothing".to_owned()),
        };
        Ok(())
    }

    fn files(&self) -> BTreeMap<&Path, String> {
        let tables = self.tables.iter().filter(|(path, _)| self.edited.contains(*path));
        let tables = tables.map(|(path, document)| (path.as_path(), document.to_string()));
        tables.chain(self.texts.iter().map(|(path, text)| (path.as_path(), text.clone()))).collect()
    }

    pub fn diff(&self, rubric: &Path) -> String {
        let diff = |(path, new): (&Path, String)| {
            let (name, old) = (shown(rubric, path), read(path).text);
            let diff = similar::TextDiff::from_lines(&old, &new);
            let hunks = diff.unified_diff().context_radius(1).to_string();
            format!("--- {name}\n+++ {name}\n{}", SafeText::block(&hunks, usize::MAX))
        };
        self.files().into_iter().map(diff).collect()
    }

    /// As UTF-8, with the line ends that each file had.
    pub fn save(&self) -> Result<()> {
        self.files().into_iter().try_for_each(|(path, text)| {
            let had_crlf = read(path).line_ends == text::LineEnds::Crlf;
            files::save_durably(path, if had_crlf { text.replace('\n', "\r\n") } else { text })
        })
    }
}

fn step_at(group: &Group, index: usize) -> Drafted<&Step> {
    group.cases()[index].only_step().ok_or_else(|| "a case file holds cases of one step".to_owned())
}

fn case_file(group: &Group) -> Option<&Path> {
    group.source().filter(|source| is_case_file(source))
}

/// An answer that has yet to be written reads as empty.
fn read(path: &Path) -> text::Decoded {
    text::decode(&std::fs::read(path).unwrap_or_default())
}
