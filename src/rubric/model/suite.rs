//! A group whose cases are the tests of a course's own suite, or whose tests a student writes.

use super::case::{Action, Case, ExpectedEnding, Pattern, Step, SuiteTest};
use super::test_pattern::TestPattern;
use crate::error::Result;
use crate::files;
use crate::language::{CourseCommand, TestSuite};
use crate::limits::Limits;
use crate::observation::TestHeading;
use crate::rubric::content::FileContent;
use crate::sandbox::InputFile;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Weights are kept as whole numbers of these parts.
const PARTS_OF_A_WEIGHT: f64 = 1e6;
pub const MOST_WEIGHT: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct SuiteGroup {
    pub code: Arc<TestSuite>,
    /// Those of the rubric's languages that it can test.
    pub languages: Vec<String>,
    /// The files and folders that the rubric lists. Absolute.
    pub paths: Vec<PathBuf>,
    /// Where `bless` records the tests that the reference passes. Absolute.
    pub record: PathBuf,
    /// Empty takes every test.
    pub only: Vec<TestPattern>,
    pub weights: Vec<(TestPattern, f64)>,
    /// For each test.
    pub limits: Limits,
    /// From the record, or else from the first run of the reference. Every copy of a rubric shares it.
    pub counted: Arc<OnceLock<Result<CountedTests>>>,
    /// The reference's functions and classes that the tests call with no import of that name.
    pub asked_for: Arc<OnceLock<Vec<String>>>,
}

#[derive(Debug, Clone, Default)]
pub struct CountedTests {
    /// All that the reference passes, whether or not `only` takes them.
    pub passed: Vec<TestHeading>,
    pub cases: Vec<Arc<Case>>,
    /// How many more would count if the reference passed them. `bless` names them, and then this is 0.
    pub left_out: usize,
    /// Whether this very run has seen the reference pass them, with no other test among them.
    pub is_proven: bool,
}

#[derive(Debug, Clone)]
pub struct StudentTestsGroup {
    pub right: Vec<InputFile>,
    /// The files of each solution that is to be caught. Mutants are made on first need.
    pub wrong: Arc<OnceLock<Result<WrongSolutions>>>,
    /// Of all that the rubric names, the right one first. Absolute.
    pub paths: Vec<PathBuf>,
    /// For each test.
    pub limits: Limits,
}

#[derive(Debug, Clone)]
pub struct WrongSolutions {
    pub each: Vec<Vec<InputFile>>,
    /// They are mutants that nothing of the course's has shown to be wrong.
    pub are_unproven: bool,
}

impl SuiteGroup {
    /// Empty until they are known.
    pub fn cases(&self) -> &[Arc<Case>] {
        self.counted.get().and_then(|known| known.as_ref().ok()).map_or(&[], |known| &known.cases)
    }

    /// Changes when a record of its tests may no longer hold, and not with how its text was saved.
    pub fn fingerprint(&self) -> String {
        let TestSuite { sources, data, commands, .. } = &*self.code;
        let texts = sources.iter().flat_map(|file| [&*file.name, file.text.trim_end()]);
        let words = commands.iter().flat_map(|own| own.build.iter().chain([&own.run]));
        let data = data
            .iter()
            .map(|file| files::hash(FileContent::of(file.bytes.to_vec()).bytes().trim_ascii_end()));
        let others: Vec<String> = words.map(CourseCommand::text).chain(data).collect();
        files::hash_parts(texts.chain(others.iter().map(String::as_str)))
    }

    /// Those of the tests that `only` takes.
    pub fn chosen<'a>(&self, tests: &'a [TestHeading]) -> Vec<&'a TestHeading> {
        let mut is_taken = vec![self.only.is_empty(); tests.len()];
        for position in self.only.iter().flat_map(|pattern| pattern.positions_in(tests)) {
            is_taken[position] = true;
        }
        tests.iter().zip(is_taken).filter_map(|(test, is_taken)| is_taken.then_some(test)).collect()
    }

    /// A case for each test that `only` takes, or why the rubric does not fit these tests.
    pub fn cases_for(&self, tests: &[TestHeading]) -> Result<Vec<Arc<Case>>, String> {
        let mut patterns = self.only.iter().chain(self.weights.iter().map(|(own, _)| own));
        if let Some(idle) = patterns.find(|pattern| pattern.positions_in(tests).is_empty()) {
            let example = tests.first().map_or("", |test| &test.key);
            return Err(format!("`{idle}` matches no test that counts. One is called `{example}`"));
        }
        let cases = self.weighed_cases(tests);
        if cases.iter().all(|case| case.weight() == 0) {
            return Err("no test has a weight above 0".to_owned());
        }
        Ok(cases)
    }

    /// As [`Self::cases_for`], of tests that may be only some of the suite's.
    pub fn weighed_cases(&self, tests: &[TestHeading]) -> Vec<Arc<Case>> {
        let chosen: Vec<TestHeading> = self.chosen(tests).into_iter().cloned().collect();
        // As on Gradescope, a test with no annotation earns nothing beside those that have one.
        let usual = if chosen.iter().any(|test| test.weight.is_some()) { 0.0 } else { 1.0 };
        let mut weights: Vec<f64> =
            chosen.iter().map(|test| test.weight.unwrap_or(usual)).collect();
        let mut by_length: Vec<_> = self.weights.iter().collect();
        by_length.sort_by_key(|(pattern, _)| pattern.letters());
        for (pattern, weight) in by_length {
            pattern.positions_in(&chosen).into_iter().for_each(|at| weights[at] = *weight);
        }
        let cases =
            chosen.iter().zip(weights).map(|(test, weight)| case_of(test, weight, self.limits));
        cases.map(Arc::new).collect()
    }
}

pub fn case_of(test: &TestHeading, weight: f64, limits: Limits) -> Case {
    let action = Action::Test(SuiteTest {
        key: test.key.clone(),
        weight: (weight.clamp(0.0, MOST_WEIGHT) * PARTS_OF_A_WEIGHT).round() as usize,
        is_discreet: test.hidden,
    });
    let step = Step::call(action, ExpectedEnding::Returns(Pattern::Anything));
    Case { name: Some(test.name.clone()), ..Case::of_step(step, limits) }
}
