//! The one description of a language, from which the rest of fairmark learns all that it knows.

use super::newer::NewerFeature;
use super::notebook::CellCleaner;
use super::script::{Script, ScriptStep};
use super::shared::preamble::Preamble;
use super::shared::similar_names::Likeness;
use super::source::{Outline, Source};
use super::suite::{SuiteRules, TestSuite};
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::files::TextFile;
use crate::sandbox::Sandbox;
use crate::syntax::{ParseBudget, Passage, PassageKind, Syntax, passages_by_line};
use crate::value::Conventions;
use include_dir::Dir;
use std::fmt;
use std::path::PathBuf;

pub struct LanguageSpec {
    /// As a rubric's `languages` and `init` spell it.
    pub name: &'static str,
    /// Without the dot, in lower case, the usual one first.
    pub extensions: &'static [&'static str],
    /// Of the compiled libraries that a course may provide, such as `jar`.
    pub library_extensions: &'static [&'static str],
    /// For a language that may be handed in as a Jupyter notebook.
    pub clean_cells: Option<CellCleaner>,
    pub capabilities: &'static [Capability],
    /// With less, even a right program would fail.
    pub least_memory_mb: u64,
    pub conventions: Conventions,
    pub failures: FailureRules,
    /// Reads what a file declares. It must cope with code that does not compile, in time that is
    /// linear in the text.
    pub outline: fn(&Source) -> Outline,
    /// For rules, mutants, excerpts and highlighting.
    pub syntax: Option<&'static Syntax>,
    /// For a language whose driver runs the usual test frameworks.
    pub suites: Option<&'static SuiteRules>,
    /// Finds the tools, without starting them where that can be helped: a fully cached run pays
    /// for this. A missing tool is a toolchain error that gives the command to install it.
    pub find_toolchain: fn(&Language, &Sandbox) -> Result<Box<dyn Toolchain>>,
    /// What students write that a toolchain which is still in use may lack.
    pub newer_features: fn() -> Vec<NewerFeature>,
    /// What a Gradescope pack installs.
    pub packages: &'static [SystemPackage],
    /// The `reference` and `starter` folders that `init` writes.
    pub template: Option<&'static Dir<'static>>,
}

/// Something beyond running a whole program, which every language can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capability {
    /// Call the rubric's `function` with `args`.
    Calls,
    /// Evaluate an `expr`.
    Expressions,
    /// Run the steps of a scenario.
    Scenarios,
    /// Take its random numbers from a case's `draws`.
    ScriptDraws,
    /// Run the student's own tests of a function.
    OwnTests,
    /// Report the functions that were re-entered.
    WatchRecursion,
    /// Count loop iterations as well as calls, so that `steps` is exact.
    CountSteps,
    /// Hold a case to any `depth` from `least` to `most`.
    LimitDepth { least: u32, most: u32 },
    /// End a call with an exception, which `throws` can expect.
    Throw,
    /// Give the rubric's `flags` to its compiler or interpreter.
    TakeFlags,
    /// Have its syntax read, for the rules that forbid. It goes with [`LanguageSpec::syntax`].
    ReadSyntax,
    /// Be built again with sanitizers, which watch its use of memory.
    Sanitize,
}

impl Capability {
    pub const ANY_DEPTH: Self = Self::LimitDepth { least: 0, most: u32::MAX };
}

/// What `run` must know of a language to make an outcome of its driver's raw facts.
pub struct FailureRules {
    /// What its runtime writes to standard error, before it crashes, when the stack is full.
    pub stack_overflow_signs: &'static [&'static str],
    /// Likewise when it is refused memory.
    pub out_of_memory_signs: &'static [&'static str],
    /// How far to look for a misspelling of a name that its driver reports as undefined.
    pub likeness: Likeness,
    /// Exceptions that mean that code is mistyped, which `bless` never expects of a scenario.
    pub slips: &'static [&'static str],
    /// Those that mean so when the scenario's own line raises them, and not the code that it calls.
    pub slips_of_a_caller: &'static [&'static str],
    /// The class, or the start of the message, of what code throws that is not written yet.
    pub stub_signs: &'static [&'static str],
}

impl FailureRules {
    pub const PLAIN: Self = Self {
        stack_overflow_signs: &[],
        out_of_memory_signs: &[],
        likeness: Likeness::Loose,
        slips: &[],
        slips_of_a_caller: &[],
        stub_signs: &[],
    };
}

/// A program that a language needs, and the Ubuntu 22.04 packages that bring it.
pub struct SystemPackage {
    pub program: &'static str,
    pub packages: &'static [&'static str],
}

/// One of a rubric's `languages`: a specification, with what `[language.NAME]` says.
#[derive(Debug, Clone)]
pub struct Language {
    pub name: String,
    pub spec: &'static LanguageSpec,
    pub extensions: Vec<String>,
    /// Replace the default compiler flags.
    pub flags: Option<Vec<String>>,
    /// The oldest version of the toolchain that will do, such as `[3, 10]`. Empty accepts any.
    pub least_version: Vec<u32>,
    /// Present for a language that is not built in.
    pub commands: Option<Commands>,
}

/// How a rubric builds and runs a language of its own.
#[derive(Debug, Clone, Default)]
pub struct Commands {
    /// A program and its arguments; empty when there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Folders outside the system's own that the toolchain reads.
    pub readable: Vec<PathBuf>,
}

impl Language {
    /// The language with no settings of a rubric's.
    pub fn new(spec: &'static LanguageSpec) -> Self {
        Self {
            name: spec.name.to_owned(),
            spec,
            extensions: spec.extensions.iter().map(|ending| (*ending).to_owned()).collect(),
            flags: None,
            least_version: Vec::new(),
            commands: None,
        }
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.spec.capabilities.contains(&capability)
    }

    /// One that cannot evaluate text must build its scenarios beforehand.
    pub fn compiles_scripts(&self) -> bool {
        !self.can(Capability::Expressions)
    }

    /// Cuts a text into its comments and definitions.
    pub fn split_passages(&self, text: &str, budget: &mut ParseBudget) -> Vec<Passage> {
        match self.spec.syntax {
            Some(syntax) => syntax.split_passages(text, budget),
            None => passages_by_line(text),
        }
    }

    /// The text with its comments taken out.
    pub fn without_comments(&self, text: &str, budget: &mut ParseBudget) -> String {
        let (mut kept, mut rest) = (String::new(), text);
        let passages = self.split_passages(text, budget);
        for comment in passages.iter().filter(|passage| passage.kind == PassageKind::Comment) {
            let Some((before, after)) = rest.split_once(&comment.text) else { break };
            kept += before;
            rest = after;
        }
        kept + rest
    }

    /// A script's source at file level, without the helpers that it never reaches.
    pub fn preamble_for(&self, script: &Script) -> String {
        Preamble::read(&script.preamble, self.spec.syntax).needed_by(script)
    }

    /// The code that a file of a suite runs.
    pub fn code_in_tests(&self, file: &TextFile) -> String {
        (self.spec.suites.unwrap_or(&SuiteRules::PLAIN).code_in)(file)
    }

    /// A suite's code as a script, for finding what it uses.
    pub fn suite_as_script(&self, suite: &TestSuite) -> Script {
        let codes = suite.sources.iter().map(|file| self.code_in_tests(file));
        let step = |code| ScriptStep { code, stdin: String::new(), keeps_no_names: false };
        Script { preamble: "".into(), steps: codes.map(step).collect() }
    }

    pub fn find_toolchain(&self, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
        let toolchain = (self.spec.find_toolchain)(self, sandbox)?;
        super::version::check(&self.name, &toolchain.version(), &self.least_version)?;
        Ok(toolchain)
    }
}

impl fmt::Debug for LanguageSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
