//! The top of a rubric, and the tables that apply to all its problems.

use super::problem::ProblemTable;
use super::shared::{LimitsTable, PathByLanguage, SettleTable, StringOrList, UntypedValue};
use crate::rubric::spanned::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// An assignment for fairmark. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Rubric")]
pub struct RubricTable {
    /// The version of this file's format: 1.
    pub format: Spanned<i64>,
    pub title: String,
    /// The sum of the problems' points, without extra credit.
    pub total: Spanned<f64>,
    /// java, racket, python, c, cpp, rust, or a name with commands under [language.NAME].
    pub languages: Spanned<Vec<Spanned<String>>>,
    /// A solution that earns full marks.
    pub reference: Option<Spanned<PathByLanguage>>,
    /// What students begin with.
    pub starter: Option<Spanned<PathByLanguage>>,
    /// The course's sources, headers, libraries and data, as files or folders. They replace a
    /// student's copy.
    pub provided: Option<Spanned<StringOrList>>,
    /// How many authors the opening comment must name.
    pub names: Option<usize>,
    pub limits: Option<LimitsTable>,
    /// Answers kinds of flags for everyone, as in { slow = "accept", near-miss = 1 }.
    pub settle: Option<SettleTable>,
    /// Compiler flags, or the commands of a language that is not built in.
    pub language: Option<BTreeMap<String, Spanned<LanguageTable>>>,
    pub late: Option<Spanned<LateTable>>,
    /// Submissions whose scores `audit` holds fixed.
    pub known: Option<Vec<KnownTable>>,
    pub problem: Spanned<Vec<Spanned<ProblemTable>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of flags or commands")]
#[schemars(rename = "Language")]
pub struct LanguageTable {
    /// Replace a built-in language's compiler flags.
    pub flags: Option<Spanned<StringOrList>>,
    /// The oldest version of the toolchain that will do, such as "3.10".
    pub version: Option<Spanned<VersionValue>>,
    /// Endings of the source files, such as "go".
    pub extensions: Option<Spanned<StringOrList>>,
    /// The command that compiles a submission.
    pub build: Option<Spanned<StringOrList>>,
    /// The command that runs it.
    pub run: Option<Spanned<StringOrList>>,
    /// Folders outside the system's own that the commands read.
    pub readable: Option<Spanned<StringOrList>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a version in quotes, such as \"3.10\"")]
#[schemars(rename = "Version")]
pub enum VersionValue {
    Dotted(String),
    Whole(u32),
}

/// What late work costs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `due`")]
#[schemars(rename = "Late")]
pub struct LateTable {
    /// Such as 2026-03-06T23:59:00. A date alone means the end of that day.
    pub due: Spanned<UntypedValue>,
    /// Such as "America/New_York". Needed unless `due` has an offset.
    pub zone: Option<Spanned<String>>,
    pub grace_minutes: Option<u32>,
    /// Points lost for each 24 hours begun.
    pub points_per_day: Option<Spanned<f64>>,
    /// Percent of the total lost for each 24 hours begun.
    pub percent_per_day: Option<Spanned<f64>>,
    /// Work later than this earns nothing.
    pub max_days: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `path` and `score`")]
#[schemars(rename = "Known")]
pub struct KnownTable {
    pub path: String,
    pub score: Spanned<f64>,
}
