//! The file in which `bless` records the tests of a suite that the reference passes.

use super::document::{Document, check_format};
use super::errors::SpannedResult;
use super::spanned::Spanned;
use crate::error::{Context, Result};
use crate::observation::TestHeading;
use serde::{Deserialize, Serialize};

const FORMAT: i64 = 1;
const OPENING: &str = "# The tests that count, as `fairmark bless` found them.\n";

#[derive(Serialize, Deserialize)]
pub struct TestRecord<F = Spanned<i64>> {
    format: F,
    /// The [fingerprint](super::SuiteGroup::fingerprint) of the suite that was run.
    pub suite_sha256: String,
    #[serde(default, rename = "test")]
    pub tests: Vec<TestHeading>,
}

/// Where a group's record lies, from the rubric's folder.
pub fn path_for(problem: &str, group: &str) -> String {
    // An id may hold marks that Windows refuses in a name.
    format!("blessed/{problem}.{group}.toml").replace('?', "%3F")
}

pub(super) fn read(file: &Document) -> SpannedResult<TestRecord> {
    let record: TestRecord = file.parse()?;
    check_format(&record.format)?;
    Ok(record)
}

pub fn text_of(suite_sha256: String, tests: &[TestHeading]) -> Result<String> {
    let tests = tests.iter().map(|test| TestHeading { line: None, ..test.clone() }).collect();
    let record = TestRecord { format: FORMAT, suite_sha256, tests };
    Ok(OPENING.to_owned() + &toml::to_string(&record).or_fault("cannot write a suite's record")?)
}
