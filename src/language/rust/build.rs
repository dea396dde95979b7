//! Builds one plan. The code is tried with all our additions at once, and without them only to
//! find whose fault a failure is.

use super::commands::{self, RustCommands};
use super::copies::CrateAdditions;
use super::glue::GradedFunction;
use super::items::ParsedFile;
use super::layout::ModuleMap;
use super::outline;
use crate::error::Result;
use crate::language::plan::{Plan, Product};
use crate::language::shared::attempts::{Attempt, Attempts};
use crate::language::shared::native::{NativeCompiler, naming_files};
use crate::language::shared::{Workspace, build_apart, naming};
use crate::language::source_limits::past_limit;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry};
use crate::observation::Obstacle;
use crate::sandbox::Launch;
use crate::syntax::ParseBudget;
use lazy_regex::regex_is_match;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const USUAL_EDITION: &str = "2021";
const NEWER_EDITION: &str = "2024";

struct RustBuild<'a> {
    plan: &'a Plan,
    workspace: &'a Workspace,
    parsed: &'a [ParsedFile<'a>],
    modules: ModuleMap<'a>,
    commands: RustCommands<'a>,
}

/// Which of our additions are compiled with the student's code, and in which edition.
#[derive(Clone, Copy, PartialEq)]
struct RustRecipe {
    with_call: bool,
    with_probes: bool,
    edition: &'static str,
}

#[derive(Clone)]
struct RustBinary {
    launch: Launch,
    recipe: RustRecipe,
}

/// The crate that was built for a target's calls. It is also its program, if its root has `main`.
struct CallsCrate {
    folder: PathBuf,
    root: usize,
    binary: BuildResult<RustBinary>,
}

pub fn build_plans(compiler: &NativeCompiler, request: &BuildRequest) -> Result<Vec<Built>> {
    let runtime_folder =
        compiler.driver.folder(|runtime| commands::compile_runtime(compiler, runtime))?;
    let mut latest = None;
    build_apart(request, compiler.language.spec.extensions, |plan, workspace, _| {
        let parsed = parse_all(workspace)?;
        let modules = ModuleMap::new(workspace, &parsed);
        let commands = RustCommands { compiler, runtime_folder, workspace };
        let build = RustBuild { plan, workspace, parsed: &parsed, modules, commands };
        match plan.product {
            Product::Scenarios => Err(crate::error::Error::fault("SKELETON").into()),
            Product::Calls => build.calls(&mut latest),
            Product::Program => build.program(latest.as_ref()),
        }
    })
}

/// A file with no tree can be compiled as it is, unless something in it may have to be found.
fn parse_all(workspace: &Workspace) -> Result<Vec<ParsedFile<'_>>, Obstacle> {
    let holds_items = |text: &str| regex_is_match!(r"(?-u:\b)(?:fn|mod)\s+\w+\s*[(<;{]", text);
    let mut files: Vec<_> = workspace.files.iter().map(|file| &file.source).enumerate().collect();
    // Tables come last, so that they cannot use up what the code needs.
    files.sort_by_cached_key(|(_, source)| !holds_items(&source.text));
    let mut budget = ParseBudget::default();
    let mut parsed = BTreeMap::new();
    for (position, source) in files {
        let file = ParsedFile::new(&source.text, &mut budget);
        if let Some(limit) = file.limit().filter(|_| holds_items(&source.text)) {
            return Err(past_limit(source.file_name(), limit));
        }
        parsed.insert(position, file);
    }
    Ok(parsed.into_values().collect())
}

impl RustBuild<'_> {
    fn calls(&self, latest: &mut Option<CallsCrate>) -> BuildResult<Entry> {
        let graded = GradedFunction::find(self.plan, self.workspace, self.parsed);
        let holder = graded.as_ref().map_or(0, |graded| graded.file);
        let root = self.modules.root_of(holder);
        let binary = self.compile(root, graded.as_ref().ok());
        let folder = self.workspace.folder.clone();
        *latest = Some(CallsCrate { folder, root, binary: binary.clone() });
        // A file that does not compile may well have been misread, so its errors come first.
        let binary = binary?;
        let graded = graded?;
        if !binary.recipe.with_call {
            return Err(graded.mismatch.into());
        }
        let launch = binary.launch.env("FAIRMARK_ROLE", "driver");
        Ok(Entry::Driver { launch, target: serde_json::Value::Null })
    }

    fn program(&self, latest: Option<&CallsCrate>) -> BuildResult<Entry> {
        let main = self.parsed.iter().position(|file| file.main().is_some());
        let root = main.unwrap_or_else(|| self.modules.root_of(0));
        let binary = match latest {
            Some(built) if built.folder == self.workspace.folder && built.root == root => {
                built.binary.clone()?
            }
            _ => self.compile(root, None)?,
        };
        if main.is_none() {
            return Err(naming::no_main(self.workspace.name_of(0)).into());
        }
        Ok(Entry::Process { launch: binary.launch, prompts_visible: true })
    }

    /// Keeps as many of our additions as compile with the student's code.
    fn compile(&self, root: usize, graded: Option<&GradedFunction>) -> BuildResult<RustBinary> {
        let whole = RustRecipe {
            with_call: graded.is_some(),
            with_probes: self.plan.wants_probes(),
            edition: USUAL_EDITION,
        };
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
        let mut additions =
            CrateAdditions::new(self.workspace, self.parsed, root, graded, recipe.with_probes);
        additions.counts_turns = self.plan.variant.counts_steps;
        let members = self.modules.members(root);
        let mut library_names = BTreeSet::new();
        if let Some(library) = self.modules.library_beside(&members) {
            additions.save(&library.members)?;
            match self.commands.compile_library(library.root, recipe.edition)? {
                Attempt::Compiled(()) => {}
                Attempt::Refused(refusal) => return Ok(Attempt::Refused(refusal)),
                Attempt::Stopped(obstacle) => return Ok(Attempt::Stopped(obstacle)),
            }
            // `Cargo.toml` is not read, so any crate that is not the standard library's may be it.
            for member in &members {
                library_names.extend(outline::other_crates(&self.parsed[member.file]));
            }
        }
        additions.save(&members)?;
        // Each has a name of its own, so that a failed attempt spoils no earlier binary.
        let name = format!("program-{root}-{}-{}", recipe.with_probes, recipe.with_call);
        let attempt = self.commands.compile_binary(root, recipe.edition, &library_names, &name)?;
        let mut launch = naming_files(self.workspace.launch(&name), self.workspace);
        if self.plan.is_traced() && !additions.sees_all_recursion {
            launch = launch.env("FAIRMARK_UNTRACED", "1");
        }
        Ok(attempt.map(|()| RustBinary { launch, recipe }))
    }
}
