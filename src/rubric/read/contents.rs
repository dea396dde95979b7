//! What `stdin`, `stdout`, `stderr`, `files` and `writes` hold: a text, or `{ from = "path" }`.

use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::checks::compile_regex;
use super::loader::RubricLoader;
use super::tables::cases::{ContentValue, FilesTable};
use crate::rubric::content::FileContent;
use crate::rubric::document::with_final_newline;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::case::ExpectedOutput;
use crate::rubric::model::group::Compare;
use crate::rubric::spanned::Spanned;
use crate::sandbox::InputFile;
use std::collections::{BTreeMap, BTreeSet};

pub fn read_input(
    loader: &mut RubricLoader,
    key: &Spanned<ContentValue>,
    defaults: &CaseDefaults,
) -> SpannedResult<FileContent> {
    match key.value() {
        ContentValue::Text(text) => Ok(FileContent::Text(text.clone())),
        ContentValue::File { from } => key.attach_span(loader.read_linked(defaults.file, from)),
    }
}

pub fn read_expected(
    loader: &mut RubricLoader,
    key: &Spanned<ContentValue>,
    defaults: &CaseDefaults,
) -> SpannedResult<ExpectedOutput> {
    if let ContentValue::File { from } = key.value()
        && !loader.path_beside(defaults.file, from).exists()
    {
        if loader.is_blessing() {
            return Ok(ExpectedOutput::Unblessed);
        }
        let missing = loader.read_linked(defaults.file, from).map_err(|error| RubricError {
            help: error.help.or(Some(RUN_BLESS.to_owned())),
            ..error
        });
        key.attach_span(missing)?;
    }
    let mut content = read_input(loader, key, defaults)?;
    if matches!(key.value(), ContentValue::File { .. }) {
        content = as_answer(content, defaults.compare);
    }
    if let (FileContent::Text(text), Compare::Regex) = (&content, defaults.compare) {
        key.attach_span(compile_regex(text))?;
    }
    Ok(content.into_expected())
}

/// Editors add and drop a file's final newline unasked, so only an exact comparison heeds it.
pub fn as_answer(content: FileContent, compare: &Compare) -> FileContent {
    match content {
        FileContent::Text(text) if *compare != Compare::Exact => {
            FileContent::Text(with_final_newline(text))
        }
        _ => content,
    }
}

pub fn read_files(
    loader: &mut RubricLoader,
    table: &FilesTable,
    defaults: &CaseDefaults,
) -> SpannedResult<Vec<InputFile>> {
    check_names(table)?;
    let mut files = Vec::new();
    for (name, key) in table {
        files.push(InputFile::new(name, read_input(loader, key, defaults)?.bytes()));
    }
    Ok(files)
}

pub fn read_writes(
    loader: &mut RubricLoader,
    table: &FilesTable,
    defaults: &CaseDefaults,
) -> SpannedResult<BTreeMap<String, ExpectedOutput>> {
    check_names(table)?;
    let mut writes = BTreeMap::new();
    for (name, key) in table {
        writes.insert(name.clone(), read_expected(loader, key, defaults)?);
    }
    Ok(writes)
}

fn check_names(table: &FilesTable) -> SpannedResult<()> {
    let mut earlier = BTreeSet::new();
    for (name, key) in table {
        // The grader opens this file itself, so `../x`, `/x` or `C:x` would lie outside the sandbox.
        let has_odd_part = name.split('/').any(|part| matches!(part, "" | "." | ".."));
        if has_odd_part || name.contains(['\\', ':', '\0']) {
            let cause = format!("`{name}` is not a name inside the program's working folder");
            return Err(key.error(cause).help("write it like \"data.txt\" or \"data/a.txt\""));
        }
        let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        if let Some(folder) = folders.find(|folder| earlier.contains(folder)) {
            return Err(key.error(format!("`{folder}` cannot be both a file and a folder")));
        }
        earlier.insert(name.as_str());
    }
    Ok(())
}
