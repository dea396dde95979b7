//! A `[[problem]]`, and the tables inside it but for its groups.

use super::group::GroupTable;
use super::shared::{InputsTable, LimitsTable, SettleTable, StringOrList};
use crate::results::RuleKind;
use crate::rubric::spanned::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[problem]] table")]
#[schemars(rename = "Problem")]
pub struct ProblemTable {
    /// Names the problem in results and commands.
    pub id: Spanned<String>,
    pub title: Option<String>,
    /// The sum of its groups' points. A problem of rules alone starts from them.
    pub points: Spanned<f64>,
    /// Extra credit: its points are outside the rubric's `total`.
    pub extra: Option<bool>,
    /// The class, module or file stem. A list gives every accepted spelling.
    pub module: Option<Spanned<StringOrList>>,
    /// Such as "c(n: int) -> long". Left out for a program that reads its input.
    pub function: Option<Spanned<String>>,
    /// Files of your own code, built with each submission.
    pub helpers: Option<Spanned<StringOrList>>,
    /// The course's sources, headers, libraries and data, besides the rubric's. Files or folders.
    pub provided: Option<Spanned<StringOrList>>,
    pub limits: Option<LimitsTable>,
    /// Answers kinds of flags for everyone, as in { slow = "accept", near-miss = 1 }.
    pub settle: Option<SettleTable>,
    /// Rules about how the problem is solved.
    pub require: Option<Vec<Spanned<RequirementTable>>>,
    /// Present when a person gives the mark.
    pub manual: Option<Spanned<ManualTable>>,
    /// What a manual problem's items are added to [default: its points].
    pub start: Option<Spanned<f64>>,
    /// Deductions and awards for markers to choose from.
    pub item: Option<Vec<ItemTable>>,
    pub hint: Option<Vec<HintTable>>,
    /// The values that each parameter, or each name in `stdin`, may take.
    pub inputs: Option<InputsTable>,
    /// How `inputs` are written for a program, such as "{xs.length}\n{xs}\n".
    pub stdin: Option<Spanned<String>>,
    pub group: Option<Vec<Spanned<GroupTable>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `rule` and `deduct`")]
#[schemars(rename = "Requirement")]
pub struct RequirementTable {
    pub rule: RuleKind,
    /// What `no-calls` or `no-imports` forbids, what `implements` requires, the functions that
    /// `recursion` applies to, or the classes that `private-fields` does.
    pub names: Option<Spanned<StringOrList>>,
    /// Points lost for breaking the rule.
    pub deduct: Spanned<f64>,
    /// For `lint`: the linter's command. `{sources}` stands for the student's files, and `{rubric}`
    /// for the rubric's folder.
    pub run: Option<Spanned<StringOrList>>,
    /// For `lint`: points lost for each finding, up to `deduct`.
    pub each: Option<Spanned<f64>>,
    /// For `lint`: those of the rubric's `languages` that it is run on.
    pub language: Option<Spanned<StringOrList>>,
    /// For `lint`: folders outside the system's own that the linter reads.
    pub readable: Option<Spanned<StringOrList>>,
    /// For `lint`: whether a student's comment, such as `# noqa`, may turn the linter off.
    pub allow_silencing: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { guide = \"...\" }")]
#[schemars(rename = "Manual")]
pub struct ManualTable {
    /// What earns the points.
    pub guide: Option<String>,
    /// Regular expressions for the comments to show the marker.
    pub comments: Option<Vec<Spanned<String>>>,
    /// Regular expressions for the definitions to show the marker.
    pub definitions: Option<Vec<Spanned<String>>>,
    /// Run and show the student's own tests of this function.
    pub tests: Option<String>,
    /// The same as the problem's `start`.
    pub start: Option<Spanned<f64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `id`, `points` and `text`")]
#[schemars(rename = "Item")]
pub struct ItemTable {
    /// Names the item in marks and commands.
    pub id: Spanned<String>,
    /// Below 0 for a deduction.
    pub points: Spanned<f64>,
    /// The student reads this.
    pub text: Spanned<String>,
}

/// A known-wrong solution, and what to tell a student who answers as it does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `solution` and `message`")]
#[schemars(rename = "Hint")]
pub struct HintTable {
    pub solution: String,
    pub message: String,
}
