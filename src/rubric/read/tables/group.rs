//! A `[[problem.group]]`.

use super::shared::{ExitCodeValue, LimitsTable, PathByLanguage, StringOrList};
use super::suite::{StudentTestsTable, SuiteValue};
use crate::rubric::spanned::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[problem.group]] table")]
#[schemars(rename = "Group")]
pub struct GroupTable {
    /// Made from the title when left out.
    pub id: Option<Spanned<String>>,
    pub title: Option<String>,
    pub points: Spanned<f64>,
    /// A case file, a transcript, or a folder of NAME.in files or transcripts. Or a .scenario file,
    /// which takes a table by language if the rubric has several.
    pub cases: Option<Spanned<PathByLanguage>>,
    /// In place of `cases`: files or folders of JUnit, pytest, unittest, doctest or RackUnit tests.
    pub suite: Option<Spanned<SuiteValue>>,
    /// Patterns for the suite's tests that count. `*` stands for any text.
    pub only: Option<Spanned<StringOrList>>,
    /// The weight of the suite's tests that match each pattern.
    pub weights: Option<Spanned<BTreeMap<String, f64>>>,
    /// In place of `cases`: marks the student's own tests by the wrong solutions that they catch.
    pub student_tests: Option<Spanned<StudentTestsTable>>,
    /// Repeat the calls of this earlier group, to check `unchanged`.
    pub calls_of: Option<Spanned<String>>,
    /// Written by `pack` in place of `cases`.
    pub withheld: Option<bool>,
    /// In place of the problem's.
    pub module: Option<Spanned<StringOrList>>,
    /// In place of the problem's.
    pub function: Option<Spanned<String>>,
    /// In place of the problem's.
    pub helpers: Option<Spanned<StringOrList>>,
    pub limits: Option<LimitsTable>,
    pub scoring: Option<ScoringWord>,
    /// Parameters that each call must leave as it found them.
    pub unchanged: Option<Spanned<StringOrList>>,
    pub needs: Option<NeedsTable>,
    /// Counted, but neither packed for students nor detailed in their feedback.
    pub hidden: Option<bool>,
    /// How a program's output is held against the expected text.
    pub compare: Option<Spanned<CompareWord>>,
    /// A command that judges output, as a Kattis output validator does.
    pub checker: Option<Spanned<StringOrList>>,
    /// With compare = "tokens".
    pub ignore_case: Option<Spanned<bool>>,
    /// How far a number may be off. One number sets both bounds.
    pub tolerance: Option<Spanned<ToleranceValue>>,
    pub exit_code: Option<Spanned<ExitCodeValue>>,
    /// Scripted random numbers, for each case that has none of its own.
    pub draws: Option<Spanned<Vec<f64>>>,
    /// Run each case with this many seeds, unless it says otherwise.
    pub seeds: Option<Spanned<u32>>,
    /// Shown when any of its cases fails.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Scoring")]
pub enum ScoringWord {
    /// Each case earns its share.
    Each,
    /// All or nothing.
    All,
}

/// The group earns nothing unless enough cases of an earlier group pass.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `group` and `percent`")]
#[schemars(rename = "Needs")]
pub struct NeedsTable {
    pub group: Spanned<String>,
    /// 100 when left out.
    pub percent: Option<Spanned<u32>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Compare")]
pub enum CompareWord {
    Exact,
    Lines,
    IgnoreCase,
    Tokens,
    Regex,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a number, or a table with `absolute` or `relative`")]
#[schemars(rename = "Tolerance")]
pub enum ToleranceValue {
    Both(f64),
    Each { absolute: Option<f64>, relative: Option<f64> },
}
