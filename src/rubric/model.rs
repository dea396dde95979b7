//! A rubric after validation: paths are absolute, cases are loaded and limits are inherited.

use super::Layout;
use crate::limits::Limits;
use crate::points::Points;
use crate::results::RuleKind;
use crate::text::SafeText;
use crate::value::{Signature, Value};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// An assignment: its problems, their cases and what each is worth.
#[derive(Debug, Clone)]
pub struct Rubric {
    pub(crate) path: PathBuf,
    /// Covers the rubric and every case and helper file, but not where they lie or their encoding.
    pub(crate) hash: String,
    pub(crate) title: String,
    pub(crate) total: Points,
    pub(crate) languages: Vec<LanguageChoice>,
    pub(crate) reference: Vec<Solution>,
    pub(crate) starter: Vec<Solution>,
    pub(crate) known: Vec<KnownSubmission>,
    pub(crate) limits: Limits,
    pub(crate) late: Option<LatePolicy>,
    /// How many authors the opening comment must name; fewer is a flag.
    pub(crate) names: Option<usize>,
    pub(crate) problems: Vec<Problem>,
}

/// One of `languages`, with its `[language.NAME]` table.
#[derive(Debug, Clone, Default, Serialize)]
pub struct LanguageChoice {
    pub name: String,
    /// Replace the language's default compiler flags.
    pub flags: Option<Vec<String>>,
    /// Present for a language that is not built in.
    pub commands: Option<Commands>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Commands {
    pub extensions: Vec<String>,
    /// A program and its arguments; empty when there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Folders outside the system's own that the toolchain reads.
    pub readable: Vec<PathBuf>,
}

/// A folder or file of code that the instructor wrote.
#[derive(Debug, Clone)]
pub struct Solution {
    pub language: Option<String>,
    pub path: PathBuf,
}

/// A submission whose score `audit` holds fixed.
#[derive(Debug, Clone)]
pub struct KnownSubmission {
    pub path: PathBuf,
    pub score: Points,
}

#[derive(Debug, Clone)]
pub struct LatePolicy {
    pub due: jiff::Timestamp,
    /// The zone of `due`, and of times in rosters and downloads that name none.
    pub zone: jiff::tz::TimeZone,
    pub grace_minutes: u32,
    /// Charged for each 24 hours begun.
    pub per_day: Penalty,
    /// Work later than this earns nothing.
    pub max_days: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
pub enum Penalty {
    Points(Points),
    /// Percent of the rubric's total.
    Percent(Points),
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// The problem's own `module`, `function` and `helpers`.
    pub target: Target,
    pub limits: Limits,
    pub rules: Vec<Requirement>,
    pub groups: Vec<Group>,
    /// Present when a person gives the mark; `groups` is then empty.
    pub manual: Option<Manual>,
    pub hints: Vec<Hint>,
    /// The inputs that the problem admits, by their names in `function` or in `stdin`.
    pub inputs: BTreeMap<String, Domain>,
    /// How `inputs` are written out for a program.
    pub stdin: Option<Layout>,
}

/// The code that cases run.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Target {
    /// Accepted spellings of the class, module or file stem. Empty accepts any.
    pub modules: Vec<String>,
    pub function: Option<Signature>,
    /// The instructor's code, built with the submission. `function` may be one of theirs.
    pub helpers: Vec<TextFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Requirement {
    pub rule: Rule,
    pub deduct: Points,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    Recursion,
    NoRecursion,
    NoLoops,
    NoCalls(Vec<String>),
    NoImports(Vec<String>),
}

impl Rule {
    pub fn kind(&self) -> RuleKind {
        match self {
            Self::Recursion => RuleKind::Recursion,
            Self::NoRecursion => RuleKind::NoRecursion,
            Self::NoLoops => RuleKind::NoLoops,
            Self::NoCalls(_) => RuleKind::NoCalls,
            Self::NoImports(_) => RuleKind::NoImports,
        }
    }
}

/// What to put before the person who marks a problem.
#[derive(Debug, Clone, Default)]
pub struct Manual {
    /// What earns the points.
    pub guide: String,
    /// Patterns for comments to cut out.
    pub comments: Vec<regex::Regex>,
    /// Patterns for definitions to cut out.
    pub definitions: Vec<regex::Regex>,
    /// Run and show the student's own tests that use this function.
    pub tests: Option<String>,
}

/// A known-wrong solution, and what to tell a student who answers as it does.
#[derive(Debug, Clone)]
pub struct Hint {
    pub solution: PathBuf,
    pub message: SafeText,
}

#[derive(Debug, Clone)]
pub enum Domain {
    Integers {
        low: i64,
        high: i64,
    },
    Floats {
        low: f64,
        high: f64,
    },
    OneOf(Vec<Value>),
    /// A string, or a `char[]` where the parameter is one.
    Text {
        alphabet: Vec<char>,
        shortest: usize,
        longest: usize,
    },
    Array {
        items: Box<Domain>,
        shortest: usize,
        longest: usize,
    },
}

#[derive(Debug, Clone)]
pub struct Group {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// The problem's target, with the group's own `module`, `function` or `helpers` in place.
    pub target: Target,
    /// The `cases` file or folder. `None` with `calls_of`, and where a student's pack withholds it.
    pub source: Option<PathBuf>,
    pub cases: Vec<Case>,
    /// An earlier group whose calls `cases` repeats. Calls that do not return are not counted.
    pub calls_of: Option<usize>,
    pub all_or_nothing: bool,
    pub needs: Option<Needs>,
    pub hidden: bool,
    /// Left out of a student's pack, so its points cannot be tested.
    pub withheld: bool,
    pub compare: Compare,
    pub tolerance: Option<Tolerance>,
    /// Shown when any of its cases fails.
    pub hint: Option<SafeText>,
}

/// The group earns nothing unless this percentage of an earlier group's cases pass.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    pub group: usize,
    pub percent: u32,
}

/// How a program's output is held against the expected text.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Compare {
    Exact,
    /// Ignores line ends, blanks at the end of a line and empty lines at the end.
    #[default]
    Lines,
    /// As `Lines`, in any letter case.
    IgnoreCase,
    Tokens {
        ignore_case: bool,
    },
    /// The expected text is a pattern for the whole output.
    Regex,
    /// A program and its arguments, run as a Kattis output validator in the rubric's folder.
    Checker(Vec<String>),
}

/// A number passes when it is within either bound.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

#[derive(Debug, Clone)]
pub struct Case {
    /// The `name` key or the file's stem; a call is otherwise shown as itself.
    pub name: Option<String>,
    pub check: Check,
    pub limits: Limits,
    pub hint: Option<SafeText>,
}

#[derive(Debug, Clone)]
pub enum Check {
    Call(CallCheck),
    Program(ProgramCheck),
}

#[derive(Debug, Clone)]
pub struct CallCheck {
    pub call: Call,
    pub expect: Expect,
    /// What the argument at each of these positions must hold after the call.
    pub after: Vec<(usize, Value)>,
    /// Make the call this many times, with different seeds. Each result must meet `expect`,
    /// and they must not all be equal.
    pub varies: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Call {
    Arguments(Vec<Value>),
    /// Source text in the student's language, which sees their definitions and the helpers'.
    Expression(String),
}

#[derive(Debug, Clone)]
pub enum Expect {
    Returns(Pattern),
    /// The name of an exception, any one of several, or with none any exception.
    Throws(Vec<String>),
    /// Not filled in yet. Only `bless` loads such a case.
    Unblessed,
}

/// The results that count as right.
#[derive(Debug, Clone)]
pub enum Pattern {
    Equal(Value),
    Anything,
    Between(f64, f64),
    OneOf(Vec<Pattern>),
    /// A list or tuple with a pattern for each item.
    Items(Vec<Pattern>),
}

#[derive(Debug, Clone)]
pub struct ProgramCheck {
    pub input: ProgramInput,
    pub output: Output,
    pub exit_code: ExitCode,
}

/// All that a program is given. Nothing of the expected output is in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ProgramInput {
    pub stdin: String,
    /// Whether to note how much was printed before each line of `stdin` was read.
    pub typed: bool,
    pub arguments: Vec<String>,
    pub files: Vec<TextFile>,
}

#[derive(Debug, Clone)]
pub enum Output {
    Text(String),
    /// What is printed before each typed line, and last what follows them all.
    Transcript(Vec<String>),
    /// Not filled in yet. Only `bless` loads such a case.
    Unblessed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExitCode {
    /// A code other than 0 after the right output passes, with a flag.
    #[default]
    Unstated,
    Any,
    Is(i32),
}
