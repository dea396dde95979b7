//! A group's `suite` and `student_tests`.

use super::shared::StringOrList;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[serde(expecting = "expected a file, a list of files, or a table with `files`, `run`, `report` \
    and perhaps `build` and `run_one`")]
#[schemars(rename = "Suite")]
pub enum SuiteValue {
    Files(StringOrList),
    Commands(SuiteCommandsTable),
}

/// Any framework that can write JUnit XML.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SuiteCommands")]
pub struct SuiteCommandsTable {
    /// The tests. They are laid beside the student's files.
    pub files: StringOrList,
    /// A command. `{sources}` stands for the student's files.
    pub build: Option<StringOrList>,
    /// The command that runs every test.
    pub run: StringOrList,
    /// The command that runs the test `{classname}`, `{name}` alone, after a crash or a hang.
    pub run_one: Option<StringOrList>,
    /// The JUnit XML file that running leaves.
    pub report: String,
    /// Folders outside the system's own that the commands read.
    pub readable: Option<StringOrList>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `right` and `wrong`")]
#[schemars(rename = "StudentTests")]
pub struct StudentTestsTable {
    /// A right solution.
    pub right: String,
    /// The wrong solutions to be caught, or "mutants" to have them made from `right`.
    pub wrong: StringOrList,
}
