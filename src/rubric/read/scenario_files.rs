//! A group whose `cases` is a `.scenario` file, or a table with one for each language.

use super::case::add_common_keys;
use super::case_defaults::{CaseDefaults, RUN_BLESS};
use super::case_paths::is_scenario_file;
use super::checks::compile_regex;
use super::loader::RubricLoader;
use super::tables::cases::CaseTable;
use super::tables::shared::PathByLanguage;
use crate::language::{Capability, Language, ScriptStep};
use crate::rubric::document::Document;
use crate::rubric::errors::{RubricError, SpannedError, SpannedResult};
use crate::rubric::model::case::{Case, Step};
use crate::rubric::model::group::{Compare, ScenarioFile};
use crate::rubric::scenario::{self, Dialect, MOST_FILE_BYTES, NamedScenario};
use crate::rubric::spanned::Spanned;
use std::path::Path;
use std::slice;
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
        let defaults = CaseDefaults { file: written, ..*defaults };
        let cases = read_cases(loader, &file, &language, &defaults);
        let cases = cases.map_err(|error| file.draw_error(error))?;
        let source = loader.absolute_path(written);
        files.push(ScenarioFile { language: language.name.clone(), source, cases });
    }
    Ok(files)
}

fn read_cases(
    loader: &mut RubricLoader,
    file: &Document,
    language: &Arc<Language>,
    defaults: &CaseDefaults,
) -> SpannedResult<Vec<Arc<Case>>> {
    let mut cases = Vec::new();
    for NamedScenario { name, step, keys } in scenario::parse(&file.text, dialect_of(language))? {
        if *defaults.compare == Compare::Regex {
            check_patterns(file, &step)?;
        }
        let mut case = Case { name: Some(name), ..defaults.case_of(step) };
        for span in keys {
            let line = Document { path: file.path.clone(), text: file.text[span.clone()].into() };
            let languages = slice::from_ref(language);
            line.parse::<CaseTable>()
                .and_then(|table| add_common_keys(loader, &table, defaults, languages, &mut case))
                .map_err(|error| error.moved_by(span.start))?;
        }
        cases.push(Arc::new(case));
    }
    if !loader.is_blessing() {
        check_results_are_stated(loader, file, &cases, dialect_of(language))?;
    }
    Ok(cases)
}

/// A case that awaits `bless` passes for any code that runs. Some are meant to test just that.
fn check_results_are_stated(
    loader: &mut RubricLoader,
    file: &Document,
    cases: &[Arc<Case>],
    dialect: Dialect,
) -> SpannedResult<()> {
    let steps = cases.iter().flat_map(|case| &case.steps);
    let mut bare: Vec<&Step> = steps.filter(|it| !it.expected.states_scenario_results()).collect();
    let first_line = |bare: &[&Step]| Some(bare.first()?.expected.stated.first()?.line);
    if bare.len() == cases.len() {
        let cause = "no step of the file states a result, so any code that runs would pass";
        let span = file.span_of_line(first_line(&bare).unwrap_or(1));
        return Err(SpannedError::new(span, cause).help(RUN_BLESS));
    }
    bare.retain(|step| {
        let last = step.action.script().and_then(|script| script.steps.last());
        !dialect.ends_statements || last.is_some_and(ScriptStep::is_expression)
    });
    if let Some(line) = first_line(&bare) {
        let place = format!("{}:{line}", file.path.display());
        loader.warn(format!(
            "{place}: the case states no result, so any code that runs passes it. Run `fairmark \
             bless`, or add a step that asks for one"
        ));
    }
    Ok(())
}

/// A step's `prints` lines are one regular expression.
fn check_patterns(file: &Document, step: &Step) -> SpannedResult<()> {
    for stated in &step.expected.stated {
        let Some((_, first)) = stated.prints.first() else { continue };
        let lines: Vec<&str> = stated.prints.iter().map(|(line, _)| line.as_str()).collect();
        compile_regex(&lines.join("\n"))
            .map_err(|error| SpannedError::new(file.span_of_line(*first), error))?;
    }
    Ok(())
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
