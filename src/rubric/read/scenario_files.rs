//! A group whose `cases` is a `.scenario` file, or a table with one for each language.

use super::case_defaults::CaseDefaults;
use super::case_paths::is_scenario_file;
use super::loader::RubricLoader;
use super::tables::shared::PathByLanguage;
use crate::language::{Capability, Language};
use crate::rubric::document::Document;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::case::Case;
use crate::rubric::model::group::ScenarioFile;
use crate::rubric::scenario::{self, Dialect, MOST_FILE_BYTES};
use crate::rubric::spanned::Spanned;
use std::path::Path;
use std::sync::Arc;

pub fn are_named_by(cases: &PathByLanguage) -> bool {
    match cases {
        PathByLanguage::One(path) => is_scenario_file(Path::new(path)),
        PathByLanguage::ByLanguage(_) => true,
    }
}

/// In the order of `languages`. `key` is the group's `cases`.
pub fn read(
    loader: &mut RubricLoader,
    key: &Spanned<PathByLanguage>,
    defaults: &CaseDefaults,
) -> SpannedResult<Vec<ScenarioFile>> {
    key.attach_span(key.check_languages(&loader.language_names()))?;
    let mut files = Vec::new();
    for language in loader.languages.clone() {
        let written = key.attach_span(path_for(loader, key, &language))?;
        let path = loader.user_path(written);
        let mut file = key.attach_span(Document::read_at_most(&path, MOST_FILE_BYTES))?;
        file.text = scenario::without_trailing_blanks(&file.text);
        loader.add_to_hash(&file.text);
        let scenarios = scenario::parse(&file.text, dialect_of(&language));
        let mut cases = Vec::new();
        for scenario in scenarios.map_err(|error| file.draw_error(error))? {
            let case = defaults.case_of(scenario.step);
            cases.push(Arc::new(Case { name: Some(scenario.name), ..case }));
        }
        let source = loader.absolute_path(written);
        files.push(ScenarioFile { language: language.name.clone(), source, cases });
    }
    Ok(files)
}

fn path_for<'a>(
    loader: &RubricLoader,
    cases: &'a PathByLanguage,
    language: &Language,
) -> Result<&'a str, RubricError> {
    let name = &language.name;
    if !language.can(Capability::Scenarios) {
        let cause = format!("scenarios cannot be run in {name}");
        return Err(RubricError::new(cause, "test it as a program, with `stdin` and `stdout`"));
    }
    let entries =
        loader.language_names().into_iter().map(|own| format!("{own} = \"FILE.scenario\""));
    let help = format!("write cases = {{ {} }}", entries.collect::<Vec<_>>().join(", "));
    let cause = match cases {
        PathByLanguage::One(path) if loader.languages.len() == 1 => return Ok(path),
        PathByLanguage::One(_) => {
            "a scenario file is in one language, and the rubric has several".to_owned()
        }
        PathByLanguage::ByLanguage(paths) => match paths.get(name) {
            Some(path) if is_scenario_file(Path::new(path)) => return Ok(path),
            Some(path) => {
                let cause = format!("{path} is not a .scenario file");
                let help = "other cases serve every language: give `cases` their one path";
                return Err(RubricError::new(cause, help));
            }
            None => format!("the table has no scenarios for {name}"),
        },
    };
    Err(RubricError::new(cause, help))
}

fn dialect_of(language: &Language) -> Dialect<'_> {
    Dialect {
        language: &language.name,
        can_throw: language.can(Capability::Throw),
        // One that evaluates source text tells a statement from an expression by itself.
        ends_statements: !language.can(Capability::Expressions),
    }
}
