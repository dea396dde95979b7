//! Tests that are written for a framework, as a language is given them. Unlike a case, they hold
//! their answers.

use super::command::CourseCommand;
use crate::file_name::FileName;
use crate::files::TextFile;
use crate::sandbox::InputFile;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct TestSuite {
    /// The tests and their own helpers. A name is a file's last part, or its path within a folder
    /// that the rubric lists.
    pub sources: Vec<TextFile>,
    /// Its other files, such as what the tests read.
    pub data: Vec<InputFile>,
    /// The sources as they were saved, since decoding spoils one that has pictures in it.
    pub originals: Vec<InputFile>,
    /// Present for a framework that no language knows.
    pub commands: Option<SuiteCommands>,
    /// A student wrote the tests, and the plan's sources are one of the course's solutions. Where
    /// the tests define something that the solution does too, the solution's counts.
    pub is_students: bool,
}

/// How a rubric builds and runs a suite that reports in JUnit XML.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SuiteCommands {
    pub build: Option<CourseCommand>,
    pub run: CourseCommand,
    /// Runs one test alone.
    pub run_one: Option<CourseCommand>,
    /// The file that running leaves.
    pub report: String,
    /// Folders outside the system's own that the commands read.
    pub readable: Vec<PathBuf>,
    /// By a file's name, the folder that it has besides in the rubric's. Commands may give that too.
    pub folders: BTreeMap<String, String>,
}

impl SuiteCommands {
    pub fn all(&self) -> impl Iterator<Item = &CourseCommand> {
        self.build.iter().chain([&self.run]).chain(&self.run_one)
    }
}

/// What shared code must know of the frameworks that a language runs.
pub struct SuiteRules {
    /// Endings of files that hold tests and are not source, in lower case.
    pub other_extensions: &'static [&'static str],
    /// Stems of files that would steer a framework, and so are never taken from a student.
    pub reserved_names: &'static [&'static str],
    /// The code that a file of tests runs, from which the student's files are chosen.
    pub code_in: fn(&TextFile) -> String,
    /// Those that are installed apart from the language.
    pub frameworks: &'static [Framework],
    /// What a Gradescope pack installs for these tests, by Ubuntu 22.04's names.
    pub packages_for: fn(&TestSuite) -> Vec<&'static str>,
}

pub struct Framework {
    pub name: &'static str,
    /// Debian's and Ubuntu's.
    pub package: &'static str,
    pub is_installed: fn() -> bool,
}

impl SuiteRules {
    pub const PLAIN: Self = Self {
        other_extensions: &[],
        reserved_names: &[],
        frameworks: &[],
        code_in: |file| file.text.clone(),
        packages_for: |_| Vec::new(),
    };
}

impl TestSuite {
    /// Whether one of its files has the name that ends this path.
    pub fn has_namesake(&self, path: &str) -> bool {
        let name = FileName::new(path).name();
        self.sources.iter().any(|own| FileName::new(&own.name).name().eq_ignore_ascii_case(name))
    }
}
