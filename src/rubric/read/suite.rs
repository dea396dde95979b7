//! A group's `suite`, with its `only` and `weights` and the record that `bless` keeps of it.

use super::loader::RubricLoader;
use super::problem_so_far::ProblemSoFar;
use super::tables::group::GroupTable;
use super::tables::shared::StringOrList;
use super::tables::suite::SuiteValue;
use super::{limits, provided, suite_commands};
use crate::file_name::FileName;
use crate::files::TextFile;
use crate::language::{Language, TestSuite};
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::assignment::Rubric;
use crate::rubric::model::group::Group;
use crate::rubric::model::problem::Problem;
use crate::rubric::model::suite::{CountedTests, MOST_WEIGHT, SuiteGroup};
use crate::rubric::model::target::ProvidedFile;
use crate::rubric::model::test_pattern::TestPattern;
use crate::rubric::spanned::Spanned;
use crate::rubric::test_record;
use crate::text;
use std::sync::{Arc, OnceLock};

pub fn read(
    loader: &mut RubricLoader,
    table: &GroupTable,
    key: &Spanned<SuiteValue>,
    (problem, group): (&ProblemSoFar, &Group),
) -> SpannedResult<SuiteGroup> {
    let (listed, own_commands) = match key.value() {
        SuiteValue::Files(files) => (files.to_vec(), None),
        SuiteValue::Commands(own) => (own.files.to_vec(), Some(own)),
    };
    let mut files = Vec::new();
    for written in &listed {
        key.attach_span(provided::add_entry(loader, "suite", written, &mut files))?;
    }
    key.attach_span(provided::check_sources(loader, &files))?;
    let commands =
        own_commands.map(|own| suite_commands::read(loader, own, (&files, &group.target.provided)));
    let commands = key.attach_span(commands.transpose())?;
    let languages = key.attach_span(languages_for(loader, &files, commands.is_some()))?;
    let record = test_record::path_for(problem.id, &group.id);
    let mut suite = SuiteGroup {
        code: Arc::new(TestSuite { commands, ..sorted_out(files, &languages, &listed) }),
        languages: languages.iter().map(|language| language.name.clone()).collect(),
        paths: listed.iter().map(|written| loader.absolute_path(written)).collect(),
        record: loader.absolute_path(&record),
        only: table.only.as_ref().map(read_only).transpose()?.unwrap_or_default(),
        weights: read_weights(table)?,
        limits: limits::overlay(problem.limits, table.limits.as_ref(), &loader.languages)?,
        counted: Arc::default(),
        asked_for: Arc::default(),
    };
    if !loader.is_blessing() {
        add_recorded(loader, key, &record, &mut suite)?;
    }
    Ok(suite)
}

/// Commands may serve any language. Otherwise the suite is in the one whose files it has.
fn languages_for(
    loader: &RubricLoader,
    files: &[ProvidedFile],
    has_commands: bool,
) -> Result<Vec<Arc<Language>>, RubricError> {
    if has_commands {
        return Ok(loader.languages.clone());
    }
    let endings: Vec<String> =
        files.iter().map(|own| FileName::new(&own.file.name).extension()).collect();
    let has_source = |it: &&Arc<Language>| endings.iter().any(|own| it.extensions.contains(own));
    let has_others = |it: &&Arc<Language>| endings.iter().any(|own| is_other_test(it, own));
    let languages = || loader.languages.iter();
    let help = "for any other framework, write suite = { files, build, run, report }";
    match languages().find(has_source).or_else(|| languages().find(has_others)) {
        Some(language) if language.spec.suites.is_some() => Ok(vec![Arc::clone(language)]),
        Some(language) => Err(RubricError::new(
            format!("no test framework is built in for {}", language.name),
            help,
        )),
        None => Err(RubricError::new("the suite has no file in the rubric's `languages`", help)),
    }
}

fn is_other_test(language: &Language, ending: &str) -> bool {
    language.spec.suites.is_some_and(|rules| rules.other_extensions.contains(&ending))
}

/// A text file is both, if the rubric names it: it may hold tests, or be what they read.
fn sorted_out(
    files: Vec<ProvidedFile>,
    languages: &[Arc<Language>],
    listed: &[String],
) -> TestSuite {
    let mut suite = TestSuite::default();
    for ProvidedFile { file, .. } in files {
        let ending = FileName::new(&file.name).extension();
        let is_source = languages.iter().any(|language| language.extensions.contains(&ending));
        let is_named = listed.iter().any(|written| written.ends_with(&file.name));
        if is_source || (is_named && languages.iter().any(|it| is_other_test(it, &ending))) {
            let text = text::decode(&file.bytes).text;
            suite.sources.push(TextFile { name: file.name.clone(), text });
            suite.originals.push(file.clone());
        }
        if !is_source {
            suite.data.push(file);
        }
    }
    suite
}

fn read_only(key: &Spanned<StringOrList>) -> SpannedResult<Vec<TestPattern>> {
    if key.to_vec().is_empty() {
        return Err(key.error("`only` takes no test").help("leave it out to take them all"));
    }
    key.to_vec().iter().map(|written| key.attach_span(pattern(written))).collect()
}

fn read_weights(table: &GroupTable) -> SpannedResult<Vec<(TestPattern, f64)>> {
    let Some(key) = &table.weights else { return Ok(Vec::new()) };
    let mut weights = Vec::new();
    for (written, weight) in key.iter() {
        if !(0.0..=MOST_WEIGHT).contains(weight) {
            return Err(key.error(format!("a weight is from 0 to {MOST_WEIGHT}")));
        }
        weights.push((key.attach_span(pattern(written))?, *weight));
    }
    Ok(weights)
}

fn pattern(written: &str) -> Result<TestPattern, &'static str> {
    if written.trim().is_empty() {
        return Err("the pattern is empty");
    }
    TestPattern::new(written).map_err(|_| "the pattern is too long")
}

/// The record of another version of the suite is passed over, and the reference is run in its place.
fn add_recorded(
    loader: &mut RubricLoader,
    key: &Spanned<SuiteValue>,
    written: &str,
    suite: &mut SuiteGroup,
) -> SpannedResult<()> {
    let path = loader.user_path(written);
    let Some(file) = key.attach_span(loader.read_if_present(&path))? else { return Ok(()) };
    let record = test_record::read(&file).map_err(|error| file.draw_error(error))?;
    if record.suite_sha256 != suite.fingerprint() {
        loader
            .warn(format!("{written} is of an older suite, and is not used. Run `fairmark bless`"));
        return Ok(());
    }
    let cases = key.attach_span(suite.cases_for(&record.tests))?;
    suite.counted = Arc::new(OnceLock::from(Ok(CountedTests {
        passed: record.tests,
        cases,
        left_out: 0,
        is_proven: false,
    })));
    Ok(())
}

/// A sentence for each suite that may not work as its author expects.
pub fn warnings(rubric: &Rubric) -> Vec<String> {
    let mut warnings = Vec::new();
    for group in rubric.problems.iter().flat_map(Problem::groups) {
        let Some(suite) = group.suite() else { continue };
        if suite.counted.get().is_none() && rubric.reference.is_empty() {
            warnings.push(format!(
                "group `{}`: with no `reference`, the tests that count are those that run on each submission",
                group.id
            ));
        }
        if group.hidden && rubric.shows_tests_of(group) {
            warnings.push(format!(
                "group `{}` is hidden, but a visible group has its files, which code can read. Give its tests a file of their own",
                group.id
            ));
        }
    }
    warnings
}
