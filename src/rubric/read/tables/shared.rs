//! What several tables hold, in rubrics and in case files alike.

use crate::language::CourseCommand;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::model::case::ExitCode;
use crate::rubric::spanned::Spanned;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
#[schemars(rename = "Strings")]
pub enum StringOrList {
    One(String),
    Many(Vec<String>),
}

impl StringOrList {
    pub fn to_vec(&self) -> Vec<String> {
        match self {
            Self::One(one) => vec![one.clone()],
            Self::Many(many) => many.clone(),
        }
    }

    /// As [`Self::words`], but a string may be any line for a shell.
    pub fn command(&self) -> Result<CourseCommand, &'static str> {
        match self {
            Self::Many(words) => CourseCommand::from_words(words.clone()),
            Self::One(line) => CourseCommand::from_line(line),
        }
    }

    /// A list as it is, or one string split as a shell would split it.
    pub fn words(&self) -> Result<Vec<String>, &'static str> {
        match self {
            Self::Many(words) => Ok(words.clone()),
            Self::One(line) => shlex::split(line).ok_or("a quotation mark is not closed"),
        }
    }
}

impl Spanned<StringOrList> {
    pub fn words(&self) -> SpannedResult<Vec<String>> {
        self.attach_span(self.value().words())
    }
}

/// A path, or a table with a path for each language.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path, or a table with a path for each language")]
#[schemars(rename = "Solutions")]
pub enum PathByLanguage {
    One(String),
    ByLanguage(BTreeMap<String, String>),
}

impl PathByLanguage {
    /// `listed` is the rubric's `languages`.
    pub fn check_languages(&self, listed: &[&str]) -> Result<(), RubricError> {
        let Self::ByLanguage(paths) = self else { return Ok(()) };
        match paths.keys().find(|name| !listed.contains(&name.as_str())) {
            Some(name) => Err(RubricError::unknown("entry of `languages`", name, listed)),
            None => Ok(()),
        }
    }
}

/// What one case may use.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
#[schemars(rename = "Limits")]
pub struct LimitsTable {
    /// Seconds of processor time.
    pub cpu: Option<Spanned<f64>>,
    /// Seconds working or asleep. Left out, it rises to three times `cpu`.
    pub wall: Option<Spanned<f64>>,
    /// Seconds of processor time for compiling.
    pub build: Option<Spanned<f64>>,
    /// Calls and loop iterations.
    pub steps: Option<Spanned<u64>>,
    /// Calls unfinished at once.
    pub depth: Option<Spanned<u32>>,
    /// Processes and threads.
    pub processes: Option<Spanned<u32>>,
    /// Megabytes of memory.
    pub memory: Option<Spanned<u64>>,
    /// Megabytes of files written.
    pub scratch: Option<Spanned<u64>>,
    /// Kilobytes printed.
    pub output: Option<Spanned<u64>>,
    /// Kilobytes returned. It rises by itself to fit a case's arguments and expected answer.
    pub answer: Option<Spanned<u64>>,
}

pub type SettleTable = BTreeMap<String, Spanned<SettlementValue>>;

/// "accept" keeps the automatic score. A number gives the suggested score less that many points.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected \"accept\", or the points to take off the suggested score")]
#[schemars(rename = "Settlement")]
pub enum SettlementValue {
    Cost(f64),
    Word(AcceptWord),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Accept")]
pub enum AcceptWord {
    Accept,
}

pub type InputsTable = BTreeMap<String, Spanned<DomainTable>>;

/// One of `range`, `one_of`, `alphabet` with `length`, and `items` with `length`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { range = [0, 9] }")]
#[schemars(rename = "Domain")]
pub struct DomainTable {
    /// The least and the greatest number.
    pub range: Option<Spanned<Vec<UntypedValue>>>,
    /// Every value, simplest first.
    pub one_of: Option<Spanned<Vec<UntypedValue>>>,
    /// The characters of a string, simplest first.
    pub alphabet: Option<Spanned<String>>,
    /// The items of a list.
    pub items: Option<Box<Spanned<DomainTable>>>,
    /// The least and the greatest length.
    pub length: Option<Spanned<Vec<usize>>>,
}

/// The code that a program must end with, "nonzero" or "any".
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number from 0 to 255, \"nonzero\" or \"any\"")]
#[schemars(rename = "ExitCode")]
pub enum ExitCodeValue {
    Is(u8),
    Word(ExitWord),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Any")]
pub enum ExitWord {
    Any,
    Nonzero,
}

impl ExitCodeValue {
    pub fn to_exit_code(&self) -> ExitCode {
        match self {
            Self::Is(code) => ExitCode::Is(i32::from(*code)),
            Self::Word(ExitWord::Any) => ExitCode::Any,
            Self::Word(ExitWord::Nonzero) => ExitCode::Nonzero,
        }
    }
}

/// Any TOML value. Its meaning depends on the type that it is read as.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct UntypedValue(pub toml::Value);

impl JsonSchema for UntypedValue {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}
