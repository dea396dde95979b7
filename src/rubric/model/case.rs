//! A case: steps to take, each with what it should give.
//!
//! A step's [`Action`] and what is [`Expected`] of it are separate types, because only the action
//! may enter the sandbox.

use crate::files::Binary;
use crate::language::Script;
use crate::limits::Limits;
use crate::sandbox::InputFile;
use crate::text::SafeText;
use crate::value::Value;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Case {
    /// The `name` key or the file's stem; a call is otherwise shown as itself.
    pub name: Option<String>,
    /// Taken in order, up to the first that fails. A call, a run of a program or a scenario has one.
    pub steps: Vec<Step>,
    /// Run the case this many times, with different seeds. Each run must pass, and they must not
    /// all give the same answers.
    pub varies: Option<u32>,
    /// Run the case with this many seeds. Each run must pass.
    pub seeds: Option<u32>,
    pub limits: Limits,
    pub hint: Option<SafeText>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub action: Action,
    pub setting: Setting,
    pub expected: Expected,
}

/// Something to do with the student's code.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Action {
    /// Call the target's function with these arguments.
    Call(Vec<Value>),
    /// Source text in the student's language, which sees their definitions and the helpers'.
    Expression(String),
    Program(ProgramInput),
    /// Its steps share their variables, so they are run as one.
    Scenario(Arc<Script>),
    Test(SuiteTest),
}

/// One test of the target's suite.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SuiteTest {
    pub key: String,
    /// Its share of the group, against the others'.
    #[serde(skip)]
    pub weight: usize,
    /// Only its name is told when it fails.
    #[serde(skip)]
    pub is_discreet: bool,
}

/// What any action finds round it, and what is kept of what it leaves.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Setting {
    /// In the working folder.
    pub files: Vec<InputFile>,
    /// What a call may read. With none, a call that reads fails.
    pub call_input: Option<String>,
    /// Where each random draw lands, as a fraction of its range.
    pub draws: Vec<f64>,
    /// Whether to keep all that a call prints. A program's is always kept.
    pub keeps_stdout: bool,
    /// Whether what is printed is kept as bytes, and not as text.
    pub has_binary_stdout: bool,
    pub keeps_stderr: bool,
    pub kept_files: KeptFiles,
}

/// Which files of the working folder are read back afterwards.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub enum KeptFiles {
    #[default]
    None,
    /// Those of them that exist, changed or not.
    Named(Vec<String>),
    /// All that were made or changed, for `bless`.
    Changed,
}

/// What a program reads, and its arguments.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ProgramInput {
    pub stdin: String,
    /// Whether to note how much was printed before each line of `stdin` was read.
    pub typed: bool,
    pub arguments: Vec<String>,
    /// In place of `stdin`, for input that is not text.
    pub stdin_bytes: Option<Binary>,
}

/// What a step should give. What is not stated is not judged.
#[derive(Debug, Clone)]
pub struct Expected {
    pub ending: ExpectedEnding,
    pub output: Option<ExpectedOutput>,
    pub after: Vec<ArgumentAfter>,
    pub stderr: Option<ExpectedOutput>,
    /// The files that must exist afterwards, by name.
    pub writes: BTreeMap<String, ExpectedOutput>,
    /// For a scenario, one for each step of its script.
    pub stated: Vec<StatedResults>,
}

/// What a scenario's file says that one step gives. Lines count from 1.
#[derive(Debug, Clone)]
pub struct StatedResults {
    /// Of its `> `.
    pub line: u32,
    /// The last line of its code, `reads`, `prints`, `returns` or `throws`.
    pub last_line: u32,
    /// `Returns` or `Throws`, and its line.
    pub ending: Option<(ExpectedEnding, u32)>,
    /// Each line of output, without its newline, and where it is stated. None is judged if empty.
    pub prints: Vec<(String, u32)>,
}

#[derive(Debug, Clone)]
pub enum ExpectedEnding {
    Returns(Pattern),
    /// The name of an exception, any one of several, or with none any exception.
    Throws(Vec<String>),
    Exits(ExitCode),
    /// Not filled in yet. Only `bless` loads such a case.
    Unblessed,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExpectedOutput {
    Text(String),
    /// Compared byte for byte.
    Binary(Vec<u8>),
    /// What is printed before each typed line, and last what follows them all.
    Transcript(Vec<String>),
    /// Not filled in yet. Only `bless` loads such a case.
    Unblessed,
}

/// What an argument must hold after the call.
#[derive(Debug, Clone)]
pub struct ArgumentAfter {
    pub position: usize,
    pub value: Value,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExitCode {
    /// A code other than 0 after the right output passes, with a flag.
    #[default]
    Unstated,
    Any,
    Nonzero,
    Is(i32),
}

impl Pattern {
    /// Whether some part of the result may be anything, and so of any size.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Anything => true,
            Self::Equal(_) | Self::Between(..) => false,
            Self::OneOf(parts) | Self::Items(parts) => parts.iter().any(Self::is_open),
        }
    }
}

impl Case {
    /// A case with no name or hint.
    pub fn of_step(step: Step, limits: Limits) -> Self {
        Self { name: None, steps: vec![step], varies: None, seeds: None, limits, hint: None }
    }

    /// The step of a case that has just one, as those that are generated, shrunk or blessed do.
    pub fn only_step(&self) -> Option<&Step> {
        if let [step] = &self.steps[..] { Some(step) } else { None }
    }

    /// This case with another step in place of its own.
    pub fn with_step(&self, step: Step) -> Self {
        Self { name: self.name.clone(), steps: vec![step], hint: self.hint.clone(), ..*self }
    }

    pub fn test(&self) -> Option<&SuiteTest> {
        self.only_step()?.action.test()
    }

    /// Its share of the group, against the others'.
    pub fn weight(&self) -> usize {
        self.test().map_or(1, |test| test.weight)
    }

    pub fn runs_program(&self) -> bool {
        self.steps.iter().any(|step| step.action.program().is_some())
    }

    /// Equal for cases that give the code the same input.
    pub fn input_key(&self) -> String {
        let mut key = String::new();
        for step in &self.steps {
            key += &match &step.action {
                Action::Program(input) => {
                    format!("{:?}", (input.stdin.trim_end(), &input.stdin_bytes, &input.arguments))
                }
                call => format!("{call:?}"),
            };
            let Setting { files, call_input, draws, .. } = &step.setting;
            key += &serde_json::to_string(&(files, call_input, draws)).unwrap_or_default();
        }
        key
    }
}

impl Step {
    /// A call or an expression, whose printing is not judged.
    pub fn call(action: Action, ending: ExpectedEnding) -> Self {
        Self { action, setting: Setting::default(), expected: Expected::only(ending) }
    }

    /// `stated` has an entry for each step of the script.
    pub fn scenario(script: Script, stated: Vec<StatedResults>) -> Self {
        let mut step = Self::call(
            Action::Scenario(Arc::new(script)),
            ExpectedEnding::Returns(Pattern::Anything),
        );
        step.expected.stated = stated;
        step
    }

    pub fn program(input: ProgramInput, output: ExpectedOutput, exit_code: ExitCode) -> Self {
        let ending = ExpectedEnding::Exits(exit_code);
        let expected = Expected { output: Some(output), ..Expected::only(ending) };
        Self { action: Action::Program(input), setting: Setting::default(), expected }
    }

    /// Sets what is kept of the step's output and files to just what is expected of them.
    pub fn keep_what_is_judged(&mut self) {
        let Expected { output, stderr, writes, .. } = &self.expected;
        self.setting.keeps_stdout = output.is_some() && self.action.program().is_none();
        self.setting.has_binary_stdout = matches!(output, Some(ExpectedOutput::Binary(_)));
        self.setting.keeps_stderr = stderr.is_some();
        self.setting.kept_files = if writes.is_empty() {
            KeptFiles::None
        } else {
            KeptFiles::Named(writes.keys().cloned().collect())
        };
    }
}

impl Action {
    /// Empty for anything but a call.
    pub fn arguments(&self) -> &[Value] {
        if let Self::Call(arguments) = self { arguments } else { &[] }
    }

    pub fn script(&self) -> Option<&Arc<Script>> {
        if let Self::Scenario(script) = self { Some(script) } else { None }
    }

    pub fn test(&self) -> Option<&SuiteTest> {
        if let Self::Test(test) = self { Some(test) } else { None }
    }

    pub fn program(&self) -> Option<&ProgramInput> {
        if let Self::Program(input) = self { Some(input) } else { None }
    }
}

impl StatedResults {
    pub fn ends_like(&self, other: &Self) -> bool {
        // As text, since a step may expect `nan`, which equals nothing.
        let text = |own: &Self| format!("{:?}", own.ending.as_ref().map(|(ending, _)| ending));
        text(self) == text(other)
    }

    pub fn prints_like(&self, other: &Self) -> bool {
        self.prints.iter().map(|(text, _)| text).eq(other.prints.iter().map(|(text, _)| text))
    }
}

impl Expected {
    fn only(ending: ExpectedEnding) -> Self {
        Self {
            ending,
            output: None,
            after: Vec::new(),
            stderr: None,
            writes: BTreeMap::new(),
            stated: Vec::new(),
        }
    }

    pub fn returns(&self) -> Option<&Pattern> {
        if let ExpectedEnding::Returns(pattern) = &self.ending { Some(pattern) } else { None }
    }

    pub fn exit_code(&self) -> Option<ExitCode> {
        if let ExpectedEnding::Exits(code) = self.ending { Some(code) } else { None }
    }

    pub fn is_unblessed(&self) -> bool {
        matches!(self.ending, ExpectedEnding::Unblessed)
            || self.outputs().any(|output| matches!(output, ExpectedOutput::Unblessed))
    }

    /// Whether a scenario is judged by anything but its running without an exception.
    pub fn states_scenario_results(&self) -> bool {
        let states = |step: &StatedResults| step.ending.is_some() || !step.prints.is_empty();
        self.stated.iter().any(states) || !self.writes.is_empty()
    }

    /// Of standard output, standard error and each written file.
    pub fn outputs(&self) -> impl Iterator<Item = &ExpectedOutput> {
        self.output.iter().chain(&self.stderr).chain(self.writes.values())
    }
}
