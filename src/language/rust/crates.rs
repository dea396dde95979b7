//! Compiles a plan's crate. The code is tried with all our additions at once, and without them only
//! to find whose fault a failure is.

use super::commands::{PACKAGE, RustCommands};
use super::copies::CrateAdditions;
use super::errors::JSON_ERRORS;
use super::glue::GradedFunction;
use super::items::ParsedFile;
use super::layout::{CrateMember, ModuleMap};
use super::outline;
use crate::error::Result;
use crate::language::plan::{Plan, Product};
use crate::language::shared::Workspace;
use crate::language::shared::attempts::{Attempt, Attempts};
use crate::language::shared::native::naming_files;
use crate::language::toolchain::BuildResult;
use crate::sandbox::{Finished, Launch};
use std::collections::BTreeSet;

const USUAL_EDITION: &str = "2021";
const NEWER_EDITION: &str = "2024";

pub struct RustBuild<'a> {
    pub plan: &'a Plan,
    pub workspace: &'a Workspace,
    pub parsed: &'a [ParsedFile<'a>],
    pub modules: ModuleMap<'a>,
    pub commands: RustCommands<'a>,
}

/// Which of our additions are compiled with the student's code, and in which edition.
#[derive(Clone, Copy, PartialEq)]
pub struct RustRecipe {
    pub with_call: bool,
    with_probes: bool,
    pub edition: &'static str,
}

impl RustRecipe {
    pub fn first(plan: &Plan, with_call: bool) -> Self {
        Self { with_call, with_probes: plan.wants_probes(), edition: USUAL_EDITION }
    }
}

#[derive(Clone)]
pub struct RustBinary {
    pub launch: Launch,
    pub recipe: RustRecipe,
}

impl RustBuild<'_> {
    /// Keeps as many of our additions as compile with the student's code.
    pub fn compile(&self, root: usize, graded: Option<&GradedFunction>) -> BuildResult<RustBinary> {
        let whole = RustRecipe::first(self.plan, graded.is_some());
        let bare = RustRecipe { with_call: false, with_probes: false, ..whole };
        let mut attempts = Attempts::new(|recipe: &RustRecipe| self.attempt(root, graded, *recipe));
        let newer = RustRecipe { edition: NEWER_EDITION, ..bare };
        let Some(binary) = attempts.first_to_compile([whole, bare, newer])? else {
            return Err(attempts.failure(&bare));
        };
        let whole = RustRecipe { edition: binary.recipe.edition, ..whole };
        let best_first = [
            whole,
            RustRecipe { with_probes: false, ..whole },
            RustRecipe { with_call: false, ..whole },
        ];
        let better = best_first.into_iter().take_while(|recipe| *recipe != binary.recipe);
        Ok(attempts.first_to_compile(better)?.unwrap_or(binary))
    }

    fn attempt(
        &self,
        root: usize,
        graded: Option<&GradedFunction>,
        recipe: RustRecipe,
    ) -> Result<Attempt<RustBinary>> {
        let graded = graded.filter(|_| recipe.with_call);
        let mut additions = self.additions(root, graded, recipe);
        // Each has a name of its own, so that a failed attempt spoils no earlier binary.
        let name = format!("program-{root}-{}-{}", recipe.with_probes, recipe.with_call);
        let finished = self.link(&self.members(root), &mut additions, recipe.edition, &name)?;
        let attempt = JSON_ERRORS.interpret(&finished, self.workspace);
        Ok(attempt.map(|()| RustBinary { launch: self.launch(&name, &additions), recipe }))
    }

    pub fn members(&self, root: usize) -> Vec<CrateMember<'_>> {
        match self.plan.product {
            Product::Scenarios => self.modules.all_members(root),
            Product::Calls | Product::Program => self.modules.members(root),
        }
    }

    pub fn additions<'g>(
        &'g self,
        root: usize,
        graded: Option<&'g GradedFunction>,
        recipe: RustRecipe,
    ) -> CrateAdditions<'g> {
        let mut additions =
            CrateAdditions::new(self.workspace, self.parsed, root, graded, recipe.with_probes);
        additions.counts_turns = self.plan.variant.counts_steps;
        additions
    }

    /// Compiles the crate of these members, after its package's library if it has one.
    pub fn link(
        &self,
        members: &[CrateMember],
        additions: &mut CrateAdditions,
        edition: &str,
        name: &str,
    ) -> Result<Finished> {
        let mut library_names = BTreeSet::new();
        if let Some(library) = self.modules.library_beside(members) {
            additions.save(&library.members)?;
            let finished = self.commands.compile_library(library.root, edition)?;
            if !finished.succeeded() {
                return Ok(finished);
            }
            library_names.insert(PACKAGE.to_owned());
            // `Cargo.toml` is not read, so any crate that is not the standard library's may be it.
            for member in members {
                library_names.extend(outline::other_crates(&self.parsed[member.file]));
            }
        }
        additions.save(members)?;
        self.commands.compile_binary(additions.root, edition, &library_names, name)
    }

    pub fn launch(&self, name: &str, additions: &CrateAdditions) -> Launch {
        let launch = naming_files(self.workspace.launch(name), self.workspace);
        if self.plan.is_traced() && !additions.sees_all_recursion {
            return launch.env("FAIRMARK_UNTRACED", "1");
        }
        launch
    }
}
