//! Rubrics and case files as they are written. The comments here are the JSON Schema's help text.

use crate::results::RuleKind;
use crate::rubric::document::At;
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde::Deserialize;
use std::collections::BTreeMap;

/// An assignment for fairmark. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    /// The version of this file's format: 1.
    pub format: At<i64>,
    pub title: String,
    /// The sum of the problems' points.
    pub total: At<f64>,
    /// java, racket, python, c, rust, or a name with commands under [language.NAME].
    pub languages: At<Vec<At<String>>>,
    /// A solution that earns full marks.
    pub reference: Option<At<Solutions>>,
    /// What students begin with.
    pub starter: Option<At<Solutions>>,
    /// How many authors the opening comment must name.
    pub names: Option<usize>,
    pub limits: Option<Limits>,
    /// Compiler flags, or the commands of a language that is not built in.
    pub language: Option<BTreeMap<String, At<Language>>>,
    pub late: Option<At<Late>>,
    /// Submissions whose scores `audit` holds fixed.
    pub known: Option<Vec<Known>>,
    pub problem: At<Vec<At<Problem>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path, or a table with a path for each language")]
pub enum Solutions {
    One(String),
    ByLanguage(BTreeMap<String, String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Strings {
    pub fn to_vec(&self) -> Vec<String> {
        match self {
            Self::One(one) => vec![one.clone()],
            Self::Many(many) => many.clone(),
        }
    }

    /// A list as it is; one string split as a shell would split it.
    pub fn words(&self) -> Result<Vec<String>, &'static str> {
        match self {
            Self::One(line) => shlex::split(line).ok_or("a quotation mark is not closed"),
            Self::Many(words) => Ok(words.clone()),
        }
    }
}

/// What one case may use.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
pub struct Limits {
    /// Seconds of processor time.
    pub cpu: Option<At<f64>>,
    /// Seconds working or asleep. Left out, it rises to three times `cpu`.
    pub wall: Option<At<f64>>,
    /// Seconds of processor time for compiling.
    pub build: Option<At<f64>>,
    /// Calls and loop iterations.
    pub steps: Option<At<u64>>,
    /// Calls unfinished at once.
    pub depth: Option<At<u32>>,
    /// Processes and threads.
    pub processes: Option<At<u32>>,
    /// Megabytes of memory.
    pub memory: Option<At<u64>>,
    /// Megabytes of files written.
    pub scratch: Option<At<u64>>,
    /// Kilobytes printed.
    pub output: Option<At<u64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of flags or commands")]
pub struct Language {
    /// Replace a built-in language's compiler flags.
    pub flags: Option<At<Strings>>,
    /// Endings of the source files, such as "cpp".
    pub extensions: Option<At<Strings>>,
    /// The command that compiles a submission.
    pub build: Option<At<Strings>>,
    /// The command that runs it.
    pub run: Option<At<Strings>>,
    /// Folders outside the system's own that the commands read.
    pub readable: Option<At<Strings>>,
}

/// What late work costs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `due`")]
pub struct Late {
    /// Such as 2026-03-06T23:59:00. A date alone means the end of that day.
    pub due: At<Literal>,
    /// Such as "America/New_York". Needed unless `due` has an offset.
    pub zone: Option<At<String>>,
    pub grace_minutes: Option<u32>,
    /// Points lost for each 24 hours begun.
    pub points_per_day: Option<At<f64>>,
    /// Percent of the total lost for each 24 hours begun.
    pub percent_per_day: Option<At<f64>>,
    /// Work later than this earns nothing.
    pub max_days: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `path` and `score`")]
pub struct Known {
    pub path: String,
    pub score: At<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[problem]] table")]
pub struct Problem {
    /// Names the problem in results and commands.
    pub id: At<String>,
    pub title: Option<String>,
    /// The sum of its groups' points.
    pub points: At<f64>,
    /// The class, module or file stem. A list gives every accepted spelling.
    pub module: Option<At<Strings>>,
    /// Such as "c(n: int) -> long". Left out for a program that reads its input.
    pub function: Option<At<String>>,
    /// Files of your own code, built with each submission.
    pub helpers: Option<At<Strings>>,
    pub limits: Option<Limits>,
    /// Rules about how the problem is solved.
    pub require: Option<Vec<At<Requirement>>>,
    /// Present when a person gives the mark.
    pub manual: Option<At<Manual>>,
    pub hint: Option<Vec<Hint>>,
    /// The values that each parameter, or each name in `stdin`, may take.
    pub inputs: Option<Inputs>,
    /// How `inputs` are written for a program, such as "{xs.length}\n{xs}\n".
    pub stdin: Option<At<String>>,
    pub group: Option<Vec<At<Group>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `rule` and `deduct`")]
pub struct Requirement {
    pub rule: RuleKind,
    /// What `no-calls` or `no-imports` forbids.
    pub names: Option<At<Strings>>,
    /// Points lost for breaking the rule.
    pub deduct: At<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { guide = \"...\" }")]
pub struct Manual {
    /// What earns the points.
    pub guide: Option<String>,
    /// Regular expressions for the comments to show the marker.
    pub comments: Option<Vec<At<String>>>,
    /// Regular expressions for the definitions to show the marker.
    pub definitions: Option<Vec<At<String>>>,
    /// Run and show the student's own tests of this function.
    pub tests: Option<String>,
}

/// A known-wrong solution, and what to tell a student who answers as it does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `solution` and `message`")]
pub struct Hint {
    pub solution: String,
    pub message: String,
}

pub type Inputs = BTreeMap<String, At<Domain>>;

/// One of `range`, `one_of`, `alphabet` with `length`, and `items` with `length`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { range = [0, 9] }")]
pub struct Domain {
    /// The least and the greatest number.
    pub range: Option<At<Vec<Literal>>>,
    /// Every value, simplest first.
    pub one_of: Option<At<Vec<Literal>>>,
    /// The characters of a string, simplest first.
    pub alphabet: Option<At<String>>,
    /// The items of a list.
    pub items: Option<Box<At<Domain>>>,
    /// The least and the greatest length.
    pub length: Option<At<Vec<usize>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[problem.group]] table")]
pub struct Group {
    /// Made from the title when left out.
    pub id: Option<At<String>>,
    pub title: Option<String>,
    pub points: At<f64>,
    /// A case file, a transcript, or a folder of NAME.in files or transcripts.
    pub cases: Option<At<String>>,
    /// Repeat the calls of this earlier group, to check `unchanged`.
    pub calls_of: Option<At<String>>,
    /// Written by `pack` in place of `cases`.
    pub withheld: Option<bool>,
    /// In place of the problem's.
    pub module: Option<At<Strings>>,
    /// In place of the problem's.
    pub function: Option<At<String>>,
    /// In place of the problem's.
    pub helpers: Option<At<Strings>>,
    pub limits: Option<Limits>,
    pub scoring: Option<Scoring>,
    /// Parameters that each call must leave as it found them.
    pub unchanged: Option<At<Strings>>,
    pub needs: Option<Needs>,
    /// Counted, but neither packed for students nor detailed in their feedback.
    pub hidden: Option<bool>,
    /// How a program's output is held against the expected text.
    pub compare: Option<At<Compare>>,
    /// A command that judges output, as a Kattis output validator does.
    pub checker: Option<At<Strings>>,
    /// With compare = "tokens".
    pub ignore_case: Option<At<bool>>,
    /// How far a number may be off. One number sets both bounds.
    pub tolerance: Option<At<Tolerance>>,
    pub exit_code: Option<At<ExitCode>>,
    /// Shown when any of its cases fails.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// Each case earns its share.
    Each,
    /// All or nothing.
    All,
}

/// The group earns nothing unless enough cases of an earlier group pass.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `group` and `percent`")]
pub struct Needs {
    pub group: At<String>,
    /// 100 when left out.
    pub percent: Option<At<u32>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    Exact,
    Lines,
    IgnoreCase,
    Tokens,
    Regex,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a number, or a table with `absolute` or `relative`")]
pub enum Tolerance {
    Both(f64),
    Each { absolute: Option<f64>, relative: Option<f64> },
}

/// The code that a program must end with, or "any".
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number from 0 to 255, or \"any\"")]
pub enum ExitCode {
    Is(u8),
    Word(Any),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Any {
    Any,
}

/// The cases of one group of a fairmark rubric.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    /// The version of this file's format: 1.
    pub format: Option<At<i64>>,
    pub generate: Option<At<Generate>>,
    pub cases: Option<Vec<At<Case>>>,
}

/// Inputs for `fairmark bless` to add to `cases`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `count` and `seed`")]
pub struct Generate {
    pub count: At<usize>,
    /// The same seed always gives the same inputs.
    pub seed: Option<u64>,
    /// In place of the problem's inputs of the same names.
    pub inputs: Option<Inputs>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { args = [5], returns = 42 }")]
pub struct Case {
    pub name: Option<String>,
    /// Shown when this case fails.
    pub hint: Option<String>,
    pub limits: Option<Limits>,
    /// A value for each parameter.
    pub args: Option<At<Vec<At<Literal>>>>,
    /// Racket or Python to evaluate, in place of `args`.
    pub expr: Option<At<String>>,
    /// A value or a pattern.
    pub returns: Option<At<Literal>>,
    pub throws: Option<At<Throws>>,
    /// What the named arguments must hold after the call.
    pub after: Option<BTreeMap<String, At<Literal>>>,
    /// Parameters that the call must leave as it found them.
    pub unchanged: Option<At<Strings>>,
    /// Make the call this many times; the results must not all be equal.
    pub varies: Option<At<u32>>,
    pub stdin: Option<String>,
    pub stdout: Option<At<String>>,
    /// The program's command-line arguments.
    pub argv: Option<At<Strings>>,
    /// Names and texts of files in the program's working folder.
    pub files: Option<BTreeMap<String, At<String>>>,
    pub exit_code: Option<ExitCode>,
}

/// The name of an exception, a list of names, or true for any.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the name of an exception, a list of names, or true")]
pub enum Throws {
    Any(bool),
    Named(Strings),
}

/// Any TOML value. Its meaning depends on the type that it is read as.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Literal(pub toml::Value);

impl JsonSchema for Literal {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}

/// Draft 7 is the latest that editors' TOML plug-ins all read.
fn schema<T: JsonSchema>() -> String {
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}

pub fn rubric_schema() -> String {
    schema::<Rubric>()
}

pub fn case_file_schema() -> String {
    schema::<CaseFile>()
}
