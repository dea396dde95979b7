//! What all submissions of a run share: the rubric's targets, the toolchains and the sandbox.

use crate::error::{Error, Result};
use crate::intake::{self, Work};
use crate::language::locate::Candidate;
use crate::language::{Language, Toolchain, language_for, locate};
use crate::rubric::{Check, Problem, Rubric, Rule, Target};
use crate::sandbox::Sandbox;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

/// A group of a problem, by position. A manual problem has the one group 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub problem: usize,
    pub group: usize,
}

/// A target and the ways it will be used. Groups of a problem that share a target share a job.
pub(super) struct Job {
    pub target: Target,
    pub helpers_use: BTreeSet<String>,
    pub calls: bool,
    pub program: bool,
    pub trace: bool,
    /// Whether any case asks what became of the arguments.
    pub watch: bool,
}

/// How much work a run really did.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub builds: AtomicU64,
    pub cases_run: AtomicU64,
    pub cases_cached: AtomicU64,
    pub steps: AtomicU64,
}

pub struct Engine {
    pub rubric: Rubric,
    pub sandbox: Sandbox,
    pub tally: Tally,
    pub(super) languages: Vec<Arc<dyn Language>>,
    pub(super) starter: Vec<Candidate>,
    pub(super) jobs: Vec<Job>,
    pub(super) job_at: BTreeMap<Site, usize>,
    /// Found on first need, so that a class in Java does not call for a Rust compiler.
    tools: Vec<OnceLock<Result<Tools>>>,
}

pub(super) struct Tools {
    pub toolchain: Box<dyn Toolchain>,
    /// All but the submission and the case that could change an observation.
    pub fingerprint: String,
}

impl Engine {
    pub fn new(rubric: &Rubric, sandbox: Sandbox) -> Result<Self> {
        let language = |choice| {
            language_for(choice).ok_or_else(|| Error::rubric("a language has no commands"))
        };
        let mut engine = Self {
            rubric: rubric.clone(),
            sandbox: rubric.path.parent().into_iter().fold(sandbox, Sandbox::hiding),
            tally: Tally::default(),
            languages: rubric.languages.iter().map(language).collect::<Result<_>>()?,
            starter: Vec::new(),
            jobs: Vec::new(),
            job_at: BTreeMap::new(),
            tools: rubric.languages.iter().map(|_| OnceLock::new()).collect(),
        };
        for (index, problem) in rubric.problems.iter().enumerate() {
            engine.add_jobs(index, problem);
        }
        // Grading goes on without a starter that is not at hand.
        for given in &rubric.starter {
            if let Ok(Work::Handed(files)) = intake::read_submission(&given.path) {
                engine.starter.extend(locate::candidates(&files, &engine.languages, &[]));
            }
        }
        Ok(engine)
    }

    fn add_jobs(&mut self, index: usize, problem: &Problem) {
        let trace = problem.rules.iter().any(|required| required.rule == Rule::Recursion);
        let new_job = |target: &Target| Job {
            target: target.clone(),
            helpers_use: locate::helpers_use(target, &self.languages),
            calls: false,
            program: false,
            trace,
            watch: false,
        };
        let first = self.jobs.len();
        if problem.manual.as_ref().is_some_and(|manual| manual.tests.is_some()) {
            self.job_at.insert(Site { problem: index, group: 0 }, first);
            self.jobs.push(Job { calls: true, ..new_job(&problem.target) });
        }
        for (position, group) in
            problem.groups.iter().enumerate().filter(|(_, group)| !group.withheld)
        {
            let shared =
                (first..self.jobs.len()).find(|job| self.jobs[*job].target == group.target);
            let place = shared.unwrap_or_else(|| {
                self.jobs.push(new_job(&group.target));
                self.jobs.len() - 1
            });
            self.job_at.insert(Site { problem: index, group: position }, place);
            let job = &mut self.jobs[place];
            job.calls |= group.cases.is_empty() && job.target.function.is_some();
            for case in &group.cases {
                match &case.check {
                    Check::Call(check) => {
                        (job.calls, job.watch) = (true, job.watch || !check.after.is_empty())
                    }
                    Check::Program(_) => job.program = true,
                }
            }
        }
    }

    pub(super) fn tools(&self, language: usize) -> Result<&Tools> {
        let find = || {
            let choice = &self.rubric.languages[language];
            let toolchain = self.languages[language].toolchain(choice, &self.sandbox)?;
            let confinement = self.sandbox.confinement();
            let fingerprint =
                format!("{} {choice:?} {confinement} {}", toolchain.version(), own_build());
            Ok(Tools { toolchain, fingerprint })
        };
        self.tools[language].get_or_init(find).as_ref().map_err(Clone::clone)
    }

    /// The versions of the toolchains that have been needed so far, by language.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let version = |(language, tools): (&Arc<dyn Language>, &OnceLock<Result<Tools>>)| {
            Some((language.name().to_owned(), tools.get()?.as_ref().ok()?.toolchain.version()))
        };
        self.languages.iter().zip(&self.tools).filter_map(version).collect()
    }
}

/// Tells this build of fairmark, and so of its drivers, from any other.
fn own_build() -> String {
    let binary = std::env::current_exe().and_then(std::fs::metadata).ok();
    let stamp = binary.map(|binary| (binary.len(), binary.modified().ok()));
    format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
}
