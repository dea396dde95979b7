//! A group's `student_tests`.

use super::loader::RubricLoader;
use super::provided;
use super::tables::shared::StringOrList;
use super::tables::suite::StudentTestsTable;
use crate::file_name::FileName;
use crate::limits::Limits;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::suite::{StudentTestsGroup, WrongSolutions};
use crate::rubric::model::target::Target;
use crate::rubric::spanned::Spanned;
use crate::sandbox::InputFile;
use std::sync::{Arc, OnceLock};

pub fn read(
    loader: &mut RubricLoader,
    key: &Spanned<StudentTestsTable>,
    target: &Target,
    limits: Limits,
) -> SpannedResult<StudentTestsGroup> {
    if let Some(language) = loader.languages.iter().find(|it| it.spec.suites.is_none()) {
        return Err(key.error(format!("no test framework is built in for {}", language.name)));
    }
    if target.modules.is_empty() {
        let help = "add module = \"NAME\", for the file or class that holds them";
        return Err(key.error("nothing says where the student's tests are").help(help));
    }
    let wrong = match &key.wrong {
        StringOrList::One(word) if word == "mutants" => Vec::new(),
        StringOrList::Many(paths) if paths.is_empty() => {
            return Err(key
                .error("there is no wrong solution")
                .help("list some, or write \"mutants\""));
        }
        paths => paths.to_vec(),
    };
    let paths = [&key.right].into_iter().chain(&wrong);
    let paths = paths.map(|written| loader.absolute_path(written)).collect();
    let right = key.attach_span(files_of(loader, &key.right))?;
    let mut each = Vec::new();
    for written in &wrong {
        let own = laid_over(&right, key.attach_span(files_of(loader, written))?);
        if own == right {
            return Err(key.error(format!("{written} is the same as the right solution")));
        }
        each.push(own);
    }
    let listed = (!each.is_empty()).then(|| Ok(WrongSolutions { each, are_unproven: false }));
    let wrong = Arc::new(listed.map_or_else(OnceLock::new, OnceLock::from));
    Ok(StudentTestsGroup { right, wrong, paths, limits })
}

fn files_of(loader: &mut RubricLoader, written: &str) -> Result<Vec<InputFile>, RubricError> {
    let mut files = Vec::new();
    provided::add_entry(loader, written, &mut files)?;
    Ok(files.into_iter().map(|own| own.file).collect())
}

/// A wrong solution may hold only the files that differ.
fn laid_over(right: &[InputFile], wrong: Vec<InputFile>) -> Vec<InputFile> {
    let name = |file: &InputFile| FileName::new(&file.name).name().to_owned();
    let mut whole = right.to_vec();
    for file in &wrong {
        let namesakes = || right.iter().enumerate().filter(|(_, own)| name(own) == name(file));
        let same = namesakes().find(|(_, own)| own.name == file.name).or(namesakes().next());
        let Some((position, _)) = same else { return wrong };
        whole[position].bytes = Arc::clone(&file.bytes);
    }
    whole
}
