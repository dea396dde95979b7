//! Builds each plan: the calls of one function, a program or scenarios.

use super::commands::{self, RustCommands};
use super::crates::{RustBinary, RustBuild};
use super::glue::GradedFunction;
use super::items::ParsedFile;
use super::layout::ModuleMap;
use super::scenarios;
use crate::error::Result;
use crate::language::plan::Product;
use crate::language::shared::native::NativeCompiler;
use crate::language::shared::{Workspace, build_apart, naming};
use crate::language::source_limits::past_limit;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry};
use crate::observation::Obstacle;
use crate::syntax::ParseBudget;
use lazy_regex::regex_is_match;
use std::collections::BTreeMap;
use std::path::PathBuf;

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
            Product::Scenarios => scenarios::build(&build),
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
}
