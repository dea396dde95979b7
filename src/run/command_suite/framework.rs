//! What differs between frameworks: how a test is named, and how to list the tests or run one alone.

use super::report::{ReportedResult, ReportedTest};
use crate::file_name::FileName;
use crate::language::{CourseCommand, SuiteCommands, TestSuite};
use crate::observation::TestHeading;
use lazy_regex::{regex, regex_is_match};

/// Stands for `::` within a class's name, so that a key can be taken apart again.
const INNER_COLONS: &str = "%3A%3A";
const DEEPEST_SECTION: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum XmlFramework {
    GoogleTest,
    Catch,
    Unknown,
}

/// One way of starting a suite.
pub struct Invocation {
    pub command: CourseCommand,
    pub values: Vec<(&'static str, Vec<String>)>,
    pub variables: Vec<(&'static str, String)>,
}

impl Invocation {
    fn of(command: CourseCommand) -> Self {
        Self { command, values: Vec::new(), variables: Vec::new() }
    }
}

impl XmlFramework {
    /// From the course's own files, so that nothing of a student's has a say.
    pub fn of(suite: &TestSuite) -> Self {
        let includes =
            |pattern: &regex::Regex| suite.sources.iter().any(|it| pattern.is_match(&it.text));
        if includes(regex!(r#"#\s*include\s*["<][^">]*\bg(?:test|mock)\.h"#)) {
            Self::GoogleTest
        } else if includes(regex!(r#"#\s*include\s*["<][^">]*\bcatch(?:2/|\.hpp|_amalgamated)"#)) {
            Self::Catch
        } else {
            Self::Unknown
        }
    }

    /// The commands as they are to be run. Each framework is told to write the report itself, and to
    /// a name that is in the command: what is only printed, any code can print.
    pub fn adapt(self, commands: &SuiteCommands, suite: &TestSuite) -> SuiteCommands {
        let report = &commands.report;
        let name = FileName::new(report).name();
        let is_named = commands.run.text().contains(name)
            || suite.sources.iter().any(|it| it.text.contains(name));
        let run = match self {
            Self::GoogleTest if !is_named => {
                let bare = commands
                    .run
                    .edited(|it| regex!(r"--gtest_output=\S*").replace_all(it, "").into());
                let told = bare
                    .with_arguments(is_built_program, &[format!("--gtest_output=xml:{report}")]);
                told.filter(|_| !regex_is_match!(r"\bcd\s", &bare.text()))
            }
            Self::Catch if commands.run.text().contains("junit") => {
                Some(commands.run.edited(|it| {
                    regex!(r"([^\d&>])>\s*([\w./-]+\.xml)").replace(it, "$1 --out $2").into()
                }))
            }
            _ => None,
        };
        SuiteCommands { run: run.unwrap_or_else(|| commands.run.clone()), ..commands.clone() }
    }

    pub fn heading(self, test: &ReportedTest) -> TestHeading {
        let ReportedTest { class, name, .. } = test;
        let (key, name) = match self {
            // Its class is only the program's name.
            Self::Catch => (name.clone(), name.clone()),
            Self::GoogleTest => (format!("{class}::{name}"), format!("{class}.{name}")),
            Self::Unknown => {
                (format!("{}::{name}", class.replace("::", INNER_COLONS)), name.clone())
            }
        };
        TestHeading { key, name, line: test.line, ..TestHeading::default() }
    }

    /// GoogleTest lists its tests in the same form as it reports them, but with no status.
    pub fn has_run(self, test: &ReportedTest) -> bool {
        self != Self::GoogleTest || test.has_status
    }

    /// The words of a failure. The longer text is most often a trace, or the test's whole source.
    pub fn words(self, result: &ReportedResult) -> &str {
        match result {
            // As pytest reports a file that cannot be imported.
            ReportedResult::Failed { message, text } if message == "collection failure" => {
                text.trim_end().rsplit("\nE ").next().unwrap_or(text)
            }
            ReportedResult::Failed { message, text } => {
                let says_little =
                    regex_is_match!(r"(?i)^\W*(?:(?:test )?fail\w*|error)?\W*$", message);
                if self == Self::Catch || says_little { text } else { message }
            }
            _ => "",
        }
    }

    pub fn whole(commands: &SuiteCommands) -> Invocation {
        Invocation::of(commands.run.clone())
    }

    /// `None` where there is no way to run one test alone.
    pub fn alone(self, commands: &SuiteCommands, key: &str) -> Option<Invocation> {
        let parted = key.split_once("::").filter(|_| self != Self::Catch);
        let (class, name) = parted.unwrap_or(("", key));
        if let Some(command) = &commands.run_one {
            let class = class.replace(INNER_COLONS, "::");
            let values = vec![("classname", vec![class]), ("name", vec![name.to_owned()])];
            return Some(Invocation { values, ..Invocation::of(command.clone()) });
        }
        match self {
            // A variable reaches the program through `make` or a script too.
            Self::GoogleTest => {
                let filter = regex!(r#"--gtest_filter=\S*|\bGTEST_FILTER=\S*"#);
                let command = commands.run.edited(|it| filter.replace_all(it, "").into());
                let variables = vec![("GTEST_FILTER", format!("{class}.{name}"))];
                Some(Invocation { variables, ..Invocation::of(command) })
            }
            Self::Catch => {
                let chosen = regex!(r"[^\w /]").replace_all(key, r"\$0").into_owned();
                commands.run.with_arguments(is_built_program, &[chosen]).map(Invocation::of)
            }
            Self::Unknown => None,
        }
    }

    pub fn listing(self, commands: &SuiteCommands) -> Option<Invocation> {
        let option = match self {
            Self::GoogleTest => "--gtest_list_tests",
            Self::Catch => "--list-test-names-only",
            Self::Unknown => return None,
        };
        commands.run.with_arguments(is_built_program, &[option.to_owned()]).map(Invocation::of)
    }

    /// The keys in what [`Self::listing`] printed or reported.
    pub fn listed(self, printed: &str, reported: &[ReportedTest]) -> Vec<String> {
        match self {
            Self::Catch => printed.lines().map(|name| name.trim_matches('"').to_owned()).collect(),
            _ => reported.iter().map(|test| self.heading(test).key).collect(),
        }
    }

    /// The keys of the tests that this one may be a part of, the innermost first. A section's name
    /// follows its test case's after a `/`, which either may have too.
    pub fn parents(self, key: &str) -> impl Iterator<Item = &str> {
        let enclosing = std::iter::successors(Some(key), |key| Some(key.rsplit_once('/')?.0));
        enclosing.skip(1).take(if self == Self::Catch { DEEPEST_SECTION } else { 0 })
    }
}

/// Such as `./tests` or `build/tests.exe`.
fn is_built_program(word: &str) -> bool {
    regex_is_match!(r"^[\w.][\w./-]*/[\w-]+(?:\.(?:exe|out|bin|o))?$", word)
}
