//! A group's `student_tests`.

use super::loader::RubricLoader;
use super::provided;
use super::tables::shared::StringOrList;
use super::tables::suite::StudentTestsTable;
use crate::limits::Limits;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::suite::StudentTestsGroup;
use crate::rubric::model::target::Target;
use crate::rubric::spanned::Spanned;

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
    // Marks depend on them, so they must be there and go into the rubric's hash.
    for written in wrong.iter().chain([&key.right]) {
        key.attach_span(provided::add_entry(loader, written, &mut Vec::new()))?;
    }
    let wrong = wrong.iter().map(|written| loader.absolute_path(written)).collect();
    Ok(StudentTestsGroup { right: loader.absolute_path(&key.right), wrong, limits })
}
