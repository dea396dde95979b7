//! A TOML file of cases.

use super::shared::{ExitCodeValue, InputsTable, LimitsTable, StringOrList, UntypedValue};
use crate::rubric::spanned::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The cases of one group of a fairmark rubric.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "CaseFile")]
pub struct CaseFileTable {
    /// The version of this file's format: 1.
    pub format: Option<Spanned<i64>>,
    pub generate: Option<Spanned<GenerateTable>>,
    pub cases: Option<Vec<Spanned<CaseTable>>>,
}

/// Inputs for `fairmark bless` to add to `cases`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `count` and `seed`")]
#[schemars(rename = "Generate")]
pub struct GenerateTable {
    pub count: Spanned<usize>,
    /// The same seed always gives the same inputs.
    pub seed: Option<u64>,
    /// In place of the problem's inputs of the same names.
    pub inputs: Option<InputsTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { args = [5], returns = 42 }")]
#[schemars(rename = "Case")]
pub struct CaseTable {
    pub name: Option<String>,
    /// Shown when this case fails.
    pub hint: Option<String>,
    pub limits: Option<LimitsTable>,
    /// A value for each parameter.
    pub args: Option<Spanned<Vec<Spanned<UntypedValue>>>>,
    /// Racket or Python to evaluate, in place of `args`.
    pub expr: Option<Spanned<String>>,
    /// A value or a pattern.
    pub returns: Option<Spanned<UntypedValue>>,
    pub throws: Option<Spanned<ThrowsValue>>,
    /// What the named arguments must hold after the call.
    pub after: Option<BTreeMap<String, Spanned<UntypedValue>>>,
    /// Parameters that the call must leave as it found them.
    pub unchanged: Option<Spanned<StringOrList>>,
    /// Make the call this many times; the results must not all be equal.
    pub varies: Option<Spanned<u32>>,
    /// What the program or the call reads.
    pub stdin: Option<Spanned<ContentValue>>,
    /// What it must print.
    pub stdout: Option<Spanned<ContentValue>>,
    /// What a program must write to standard error. It is judged only when given.
    pub stderr: Option<Spanned<ContentValue>>,
    /// The program's command-line arguments.
    pub argv: Option<Spanned<StringOrList>>,
    /// Names and contents of files in the working folder.
    pub files: Option<FilesTable>,
    /// Names and contents of files that must be there afterwards.
    pub writes: Option<FilesTable>,
    pub exit_code: Option<ExitCodeValue>,
    /// Scripted random numbers: each draw lands at that fraction of the range that is asked for.
    pub draws: Option<Spanned<Vec<f64>>>,
    /// Run the case with this many seeds. Each run must pass.
    pub seeds: Option<Spanned<u32>>,
}

impl CaseTable {
    pub fn states_files(&self) -> bool {
        self.writes.as_ref().is_some_and(|writes| !writes.is_empty())
    }
}

pub type FilesTable = BTreeMap<String, Spanned<ContentValue>>;

/// A text, or the content of a file beside the case file, which may be binary.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a string or { from = \"path\" }. A file's name needs quotes")]
#[schemars(rename = "Content")]
pub enum ContentValue {
    Text(String),
    File { from: String },
}

/// The name of an exception, a list of names, or true for any.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the name of an exception, a list of names, or true")]
#[schemars(rename = "Throws")]
pub enum ThrowsValue {
    Any(bool),
    Named(StringOrList),
}
