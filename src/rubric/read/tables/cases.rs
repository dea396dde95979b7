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
    pub stdin: Option<String>,
    pub stdout: Option<Spanned<String>>,
    /// The program's command-line arguments.
    pub argv: Option<Spanned<StringOrList>>,
    /// Names and texts of files in the program's working folder.
    pub files: Option<BTreeMap<String, Spanned<String>>>,
    pub exit_code: Option<ExitCodeValue>,
}

/// The name of an exception, a list of names, or true for any.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the name of an exception, a list of names, or true")]
#[schemars(rename = "Throws")]
pub enum ThrowsValue {
    Any(bool),
    Named(StringOrList),
}
