//! `provided`: the course's own files, which a rubric and a problem may each list.

use super::case_paths::files_under;
use super::kattis::KattisPackage;
use super::loader::RubricLoader;
use super::tables::shared::StringOrList;
use crate::files;
use crate::language::SourceBudget;
use crate::rubric::content::FileContent;
use crate::rubric::document::read_bytes;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::target::ProvidedFile;
use crate::rubric::spanned::Spanned;
use crate::sandbox::InputFile;
use std::path::Path;

/// Both are of the rubric's and one problem's together.
const MOST_MB: u64 = 32;
const MOST_FILES: usize = 500;
/// Sources are read again with each submission, within the limits that the student's own have.
const MOST_SOURCE_MB: usize = 2;

/// `inherited`, and then the files that `key` lists.
pub fn read(
    loader: &mut RubricLoader,
    key: Option<&Spanned<StringOrList>>,
    inherited: &[ProvidedFile],
) -> SpannedResult<Vec<ProvidedFile>> {
    let mut provided = inherited.to_vec();
    let Some(key) = key else { return Ok(provided) };
    for written in key.to_vec() {
        loader.supporting_paths.push(loader.absolute_path(&written));
        key.attach_span(add_entry(loader, "provided", &written, &mut provided))?;
    }
    key.attach_span(check_sources(loader, &provided))?;
    Ok(provided)
}

/// Adds the `include` files of the Kattis package that holds these cases, if one does.
pub fn add_included(
    loader: &mut RubricLoader,
    cases: &str,
    provided: &mut Vec<ProvidedFile>,
) -> Result<(), RubricError> {
    let Some(package) = KattisPackage::around(&loader.absolute_path(cases)) else { return Ok(()) };
    for folder in package.included_folders(&loader.languages) {
        add_entry(loader, "include", &folder.to_string_lossy(), provided)?;
        loader.supporting_paths.push(folder);
    }
    check_sources(loader, provided)
}

/// Adds a file, or all those of a folder. `key` is the one that lists it.
pub fn add_entry(
    loader: &mut RubricLoader,
    key: &str,
    written: &str,
    provided: &mut Vec<ProvidedFile>,
) -> Result<(), RubricError> {
    let (root, absolute) = (loader.user_path(written), loader.absolute_path(written));
    if !absolute.is_dir() {
        return add_file(loader, key, &root, &files::last_part(&root), &absolute, provided);
    }
    if loader.lies_within(&absolute) {
        let cause = format!("the folder \"{written}\" holds the rubric, and so the answers");
        return Err(RubricError::new(cause, "list the files, or give them a folder of their own"));
    }
    let paths = files_under(&root, |name| name != "__pycache__")?;
    if paths.is_empty() {
        return Err(format!("the folder {} has no files", root.display()).into());
    }
    for path in paths {
        let name = files::name_within(&root, &path);
        add_file(loader, key, &path, &name, &absolute.join(&name), provided)?;
    }
    Ok(())
}

fn add_file(
    loader: &mut RubricLoader,
    key: &str,
    path: &Path,
    name: &str,
    absolute: &Path,
    provided: &mut Vec<ProvidedFile>,
) -> Result<(), RubricError> {
    let file = InputFile::new(name, read_bytes(path, MOST_MB << 20)?);
    if let Some(earlier) = provided.iter().find(|earlier| earlier.file.clashes_with(name)) {
        if earlier.file == file {
            return Ok(());
        }
        let cause = format!("two {key} files are called `{}`", earlier.file.name);
        return Err(RubricError::new(cause, "list the folder above them, to keep their paths"));
    }
    let before: usize = provided.iter().map(|earlier| earlier.file.bytes.len()).sum();
    if provided.len() == MOST_FILES || (before + file.bytes.len()) as u64 > MOST_MB << 20 {
        let limit = format!("the limit is {MOST_FILES} files and {MOST_MB} MB in all");
        return Err(format!("with {}, `{key}` is too large: {limit}", path.display()).into());
    }
    loader.add_to_hash(name);
    loader.add_to_hash(FileContent::of(file.bytes.to_vec()).bytes());
    provided.push(ProvidedFile { file, path: absolute.to_owned() });
    Ok(())
}

/// One that no submission could be built with would otherwise be blamed on every student.
pub fn check_sources(loader: &RubricLoader, provided: &[ProvidedFile]) -> Result<(), RubricError> {
    for language in &loader.languages {
        let is_source = |own: &&ProvidedFile| {
            language.extensions.iter().any(|ending| files::has_ending(&own.path, ending))
        };
        let (mut bytes, mut budget) = (0, SourceBudget::default());
        for ProvidedFile { file, .. } in provided.iter().filter(is_source) {
            bytes += file.bytes.len();
            let fits = bytes <= MOST_SOURCE_MB << 20
                && budget.admit(&crate::text::decode(&file.bytes).text).is_ok();
            if !fits {
                let limit = format!("the limit is {MOST_SOURCE_MB} MB and a million tokens in all");
                let cause =
                    format!("with {}, the provided source is too large: {limit}", file.name);
                return Err(RubricError::new(cause, "move its data to a file that the code reads"));
            }
        }
    }
    Ok(())
}
