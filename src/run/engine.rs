//! What all submissions of a run share: the rubric, the toolchains and the sandbox.

use super::scope::RunScope;
use crate::error::{Error, Result};
use crate::intake::{self, Work};
use crate::language::{Language, Toolchain};
use crate::locate::Locator;
use crate::rubric::{Rubric, TargetUse, target_uses};
use crate::sandbox::Sandbox;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock};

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
    pub scope: RunScope,
    pub sandbox: Sandbox,
    pub tally: Tally,
    pub locator: Locator,
    pub(super) uses: Vec<TargetUse>,
    /// What came of trying each toolchain, by language and the limits on memory and processes.
    pub(super) trials: Mutex<BTreeMap<String, Result<()>>>,
    /// By language. Found on first need, so that a class in Java does not call for a Rust compiler.
    toolchains: BTreeMap<String, OnceLock<Result<FoundToolchain>>>,
}

pub(super) struct FoundToolchain {
    pub toolchain: Box<dyn Toolchain>,
    /// All but the submission and the case that could change an observation.
    pub fingerprint: String,
}

impl Engine {
    pub fn new(rubric: &Rubric, sandbox: Sandbox) -> Arc<Self> {
        Self::with_scope(rubric, sandbox, RunScope::default())
    }

    pub fn with_scope(rubric: &Rubric, mut sandbox: Sandbox, scope: RunScope) -> Arc<Self> {
        if let Some(assignment_folder) = rubric.path.parent() {
            sandbox = sandbox.hiding(assignment_folder);
        }
        let mut starters = Vec::new();
        for starter in &rubric.starter {
            // Grading goes on without a starter that is not at hand.
            if let Ok(Work::Handed(files)) = intake::read_submission(&starter.path) {
                starters.push(files);
            }
        }
        let uses = target_uses(rubric);
        let names = rubric.languages.iter().map(|language| language.name.clone());
        Arc::new(Self {
            rubric: rubric.clone(),
            scope,
            sandbox,
            tally: Tally::default(),
            locator: Locator::new(&rubric.languages, &uses, &starters),
            uses,
            trials: Mutex::default(),
            toolchains: names.map(|name| (name, OnceLock::new())).collect(),
        })
    }

    /// What the problems that are being checked do with their code.
    pub(super) fn uses_in_scope(&self) -> impl Iterator<Item = &TargetUse> {
        self.uses.iter().filter(|used| self.scope.covers(&self.rubric, used.target.id))
    }

    pub(super) fn toolchain(&self, language: &Language) -> Result<&FoundToolchain> {
        let Some(slot) = self.toolchains.get(&language.name) else {
            return Err(Error::fault(format_args!("the rubric does not list {}", language.name)));
        };
        slot.get_or_init(|| self.find_toolchain(language)).as_ref().map_err(Clone::clone)
    }

    fn find_toolchain(&self, language: &Language) -> Result<FoundToolchain> {
        let toolchain = language.find_toolchain(&self.sandbox)?;
        let confinement = self.sandbox.confinement();
        let fingerprint =
            format!("{} {language:?} {confinement} {}", toolchain.version(), own_build());
        Ok(FoundToolchain { toolchain, fingerprint })
    }

    /// The versions of the toolchains that have been needed so far, by language.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        for (name, slot) in &self.toolchains {
            if let Some(Ok(found)) = slot.get() {
                versions.insert(name.clone(), found.toolchain.version());
            }
        }
        versions
    }
}

/// Tells this build of fairmark, and so of its drivers, from any other.
fn own_build() -> String {
    let binary = std::env::current_exe().and_then(std::fs::metadata).ok();
    let stamp = binary.map(|binary| (binary.len(), binary.modified().ok()));
    format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
}
