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
use crate::text::fold;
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
        let own = laid_over(&right, target, key.attach_span(files_of(loader, written))?);
        if own == right {
            return Err(key.error(format!("{written} is the same as the right solution")));
        }
        each.push(own);
    }
    let listed = (!each.is_empty()).then_some(Ok(WrongSolutions { each, are_unproven: false }));
    let wrong = Arc::new(listed.map_or_else(OnceLock::new, OnceLock::from));
    Ok(StudentTestsGroup { right, wrong, paths, limits })
}

fn files_of(loader: &mut RubricLoader, written: &str) -> Result<Vec<InputFile>, RubricError> {
    let mut files = Vec::new();
    provided::add_entry(loader, "student_tests", written, &mut files)?;
    Ok(files.into_iter().map(|own| own.file).collect())
}

/// A wrong solution may hold only the files that differ, and a lone one may have any name.
fn laid_over(right: &[InputFile], tests: &Target, wrong: Vec<InputFile>) -> Vec<InputFile> {
    let mut whole = right.to_vec();
    for file in &wrong {
        let name = FileName::new(&file.name);
        let those = |fits: &dyn Fn(FileName) -> bool| -> Vec<usize> {
            (0..right.len()).filter(|at| fits(FileName::new(&right[*at].name))).collect()
        };
        let is_tests =
            |own: FileName| tests.modules.iter().any(|it| fold(it) == fold(own.module()));
        let alike = those(&|own| own.extension() == name.extension() && !is_tests(own));
        let lone = alike.first().copied().filter(|_| alike.len() == 1 && wrong.len() == 1);
        let exact = right.iter().position(|own| own.name == file.name);
        let same = exact.or(those(&|own| own.name() == name.name()).first().copied()).or(lone);
        let Some(position) = same else { return wrong };
        whole[position].bytes = Arc::clone(&file.bytes);
    }
    whole
}
