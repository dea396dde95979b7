//! Builds one plan. The code as it was written decides whether it compiles; probes come after.

use super::bridge::Bridge;
use super::commands::{self, CCommands, CRecipe, StandardFlags, Warnings};
use super::copies::CCopies;
use super::preprocessed::CompiledFunction;
use super::scenarios::CScenarios;
use super::{call, exact_types, helpers, probes, returns};
use crate::error::Result;
use crate::language::c_family::compiler::driver;
use crate::language::c_family::texts::texts;
use crate::language::c_family::tools::BuildTools;
use crate::language::c_family::warnings;
use crate::language::plan::{Plan, Product};
use crate::language::shared::attempts::{Attempt, Attempts};
use crate::language::shared::compiler_output::OutputFormat;
use crate::language::shared::native::NativeCompiler;
use crate::language::shared::{Workspace, build_apart, naming};
use crate::language::toolchain::{BuildError, BuildRequest, BuildResult, Entry, WarnedBuild};
use crate::sandbox::Launch;
use crate::text;
use std::cell::RefCell;

struct CBuild<'a> {
    plan: &'a Plan,
    workspace: &'a Workspace,
    copies: CCopies<'a>,
    commands: CCommands<'a>,
}

pub fn build_plans(compiler: &NativeCompiler, request: &BuildRequest) -> Result<Vec<WarnedBuild>> {
    let tools = &BuildTools::new(compiler, request)?;
    let mut all_warnings = Vec::new();
    let built =
        build_apart(request, compiler.language.spec.extensions, |plan, workspace, repairs| {
            let texts = texts(workspace);
            let build = CBuild {
                plan,
                workspace,
                copies: CCopies::new(
                    plan,
                    workspace,
                    &texts,
                    commands::flag_macros(&compiler.language),
                ),
                commands: CCommands {
                    compiler,
                    driver_folder: &tools.driver_folder,
                    workspace,
                    product: plan.product,
                    tools,
                    warnings: RefCell::default(),
                },
            };
            build.copies.mend_includes()?;
            let entry = match plan.product {
                Product::Scenarios => build.scenarios(repairs),
                Product::Calls => build.library(repairs),
                Product::Program => build.program(repairs),
            };
            all_warnings.push(warnings::completed(build.commands.warnings.take(), workspace));
            entry
        })?;
    Ok(WarnedBuild::paired(built, all_warnings))
}

impl CBuild<'_> {
    fn program(&self, repairs: &mut Vec<String>) -> BuildResult<Entry> {
        let has_main = self.copies.root_scan().function("main").is_some();
        let recipe = match self.compile_plain(repairs) {
            // Only the linker complained, and a missing `main` is the plain way to say why.
            Err(BuildError::Student(obstacle)) if !has_main && obstacle.at.is_empty() => {
                return Err(naming::no_main(self.workspace.name_of(0)).into());
            }
            other => other?,
        };
        let launch = self.finish(&recipe, self.workspace.launch("program"))?;
        Ok(Entry::Process { launch, prompts_visible: true })
    }

    fn library(&self, repairs: &mut Vec<String>) -> BuildResult<Entry> {
        let usual_standard = self.commands.standards()[0];
        let call = match self.write_call(usual_standard) {
            Err(BuildError::Student(obstacle)) => {
                // A file that does not compile may well have been misread, so its errors come first.
                let recipe = self.compile_with_call("", repairs)?;
                if recipe.standard == usual_standard {
                    return Err(obstacle.into());
                }
                let call = self.write_call(recipe.standard)?;
                repairs.clear();
                call
            }
            other => other?,
        };
        let recipe = match self.compile_with_call(&call, repairs) {
            // An error at none of the student's lines may be in the call that was written for them.
            Err(BuildError::Student(obstacle)) if obstacle.at.is_empty() => {
                return Err(match self.compile_with_call("", repairs) {
                    Ok(_) => call::cannot_call(&self.copies).into(),
                    Err(BuildError::Student(_)) => obstacle.into(),
                    Err(fault) => fault,
                });
            }
            other => other?,
        };
        if recipe.standard != usual_standard {
            self.revise_call(&call, &recipe)?;
        }
        let launch = self.finish(&recipe, self.driver())?;
        let library = self.workspace.folder.join(self.commands.output_name());
        Ok(Entry::Driver { launch, target: library.display().to_string().into() })
    }

    fn scenarios(&self, repairs: &mut Vec<String>) -> BuildResult<Entry> {
        let recipe = self.compile_plain(repairs)?;
        let whole = self.usual_recipe(false);
        let outcome = if whole.units == recipe.units { Ok(()) } else { self.compile_again(&whole) };
        let broken = match outcome {
            Ok(()) => None,
            Err(BuildError::Student(obstacle)) => Some(obstacle),
            Err(fault) => return Err(fault),
        };
        let launch = self.commands.compiler.finding_lines(self.driver(), self.workspace);
        let launch = self.finish(&recipe, launch)?;
        let (copies, commands) = (&self.copies, &self.commands);
        CScenarios { copies, commands, recipe: &recipe, broken, launch }.build(self.plan, repairs)
    }

    fn driver(&self) -> Launch {
        driver(self.commands.driver_folder).reading(&self.workspace.readable)
    }

    /// Another standard can mean other types, as under `#if __STDC_VERSION__ > 201710L`.
    fn revise_call(&self, call: &str, recipe: &CRecipe) -> BuildResult<()> {
        let revised = self.write_call(recipe.standard)?;
        if revised == call {
            return Ok(());
        }
        self.copies.save_call(&revised)?;
        self.compile_again(recipe)
    }

    fn write_call(&self, standard: StandardFlags) -> BuildResult<String> {
        let unit = self.copies.preprocess(&self.commands, self.copies.root, standard)?;
        let unit = unit.unwrap_or_default();
        call::write(self.plan, &self.copies, &unit.functions, |function| {
            let resolved = exact_types::resolve(&[function], &unit, &self.commands, standard)?;
            Ok(resolved.and_then(|mut functions| functions.pop()))
        })
    }

    fn compile_with_call(&self, call: &str, repairs: &mut Vec<String>) -> BuildResult<CRecipe> {
        self.copies.save_call(call)?;
        self.compile_plain(repairs)
    }

    /// Leaves the binary in the folder, without probes, and gives the recipe that worked.
    fn compile_plain(&self, repairs: &mut Vec<String>) -> BuildResult<CRecipe> {
        self.copies.save(Vec::new())?;
        let recipe = if self.plan.support.is_empty() {
            self.find_recipe(false)?
        } else {
            self.find_recipe_with_helpers().map_err(|error| match error {
                BuildError::Student(it) => helpers::share_blame(it, self.plan, &self.copies).into(),
                fault => fault,
            })?
        };
        if recipe.standard != self.commands.standards()[0]
            && let Some(flag) = recipe.standard.first()
        {
            repairs.push(format!("{}: compiled with {flag}", self.workspace.name_of(0)));
        }
        Ok(recipe)
    }

    fn find_recipe_with_helpers(&self) -> BuildResult<CRecipe> {
        self.copies.save_bridge(&Bridge::default())?;
        let unbridged = self.find_recipe(false);
        let (recipe, unlinked) = match &unbridged {
            Ok(recipe) => (recipe.clone(), ""),
            Err(BuildError::Student(obstacle)) if obstacle.at.is_empty() => {
                (self.usual_recipe(false), obstacle.message.as_str())
            }
            Err(_) => return unbridged,
        };
        let bridge = helpers::bridge(&recipe, unlinked, &self.copies, &self.commands)?;
        if bridge.is_empty() {
            return unbridged;
        }
        self.copies.save_bridge(&bridge)?;
        self.copies.save(Vec::new())?;
        self.find_recipe(true)
    }

    fn usual_recipe(&self, with_bridge: bool) -> CRecipe {
        CRecipe { standard: self.commands.standards()[0], units: self.copies.units(), with_bridge }
    }

    fn find_recipe(&self, with_bridge: bool) -> BuildResult<CRecipe> {
        let standards = self.commands.standards();
        let usual = self.usual_recipe(with_bridge);
        let mut attempts =
            Attempts::new(|recipe: &CRecipe| Ok(self.attempt(recipe)?.map(|()| recipe.clone())));
        let each_standard = standards.iter().map(|standard| CRecipe { standard, ..usual.clone() });
        if let Some(recipe) = attempts.first_to_compile(each_standard)? {
            return Ok(recipe);
        }
        // A header may have drawn in a broken file that this problem never calls. The same goes
        // for a helper that does not fit the student's types, and that only other groups call.
        let mut sound = usual.clone();
        if let Some(first) = attempts.refused().first() {
            let blamed = &first.refusal.blamed;
            sound.units.retain(|unit| self.copies.is_essential(*unit) || !blamed.contains(unit));
        }
        let keeps_code =
            |it: &usize| self.copies.is_essential(*it) || self.workspace.files[*it].is_own();
        let sound = Some(sound).filter(|sound| sound.units.iter().any(keeps_code));
        attempts.first_to_compile(sound)?.ok_or_else(|| attempts.failure(&usual))
    }

    fn attempt(&self, recipe: &CRecipe) -> Result<Attempt<()>> {
        let finished = self.commands.compile(recipe, Warnings::AsFlagged)?;
        Ok(OutputFormat::ERROR_LINES.interpret(&finished, self.workspace))
    }

    /// Builds the binary anew without probes.
    fn compile_again(&self, recipe: &CRecipe) -> BuildResult<()> {
        self.copies.save(Vec::new())?;
        self.attempt(recipe)?.into_result()
    }

    /// Adds probes where the plan asks for them, and tells the launch what came of that.
    fn finish(&self, recipe: &CRecipe, launch: Launch) -> BuildResult<Launch> {
        let launch = self.commands.tools.ready_to_run(launch, self.workspace);
        self.commands.tools.check_watchable(self.workspace)?;
        if self.plan.wants_probes() && !self.watch_recursion(recipe)? {
            return Ok(launch.env("FAIRMARK_UNTRACED", "1"));
        }
        Ok(launch)
    }

    /// Replaces the binary by one with probes if it can, and says whether all recursion will be seen.
    fn watch_recursion(&self, recipe: &CRecipe) -> BuildResult<bool> {
        let scans = &self.copies.scans;
        if scans.iter().any(probes::would_be_misled) || probes::are_too_many(scans) {
            return Ok(false);
        }
        let mut functions = Vec::new();
        for &unit in &recipe.units {
            let in_unit = self.copies.preprocess(&self.commands, unit, recipe.standard)?;
            let Some(in_unit) = in_unit else { return Ok(false) };
            functions.extend(in_unit.functions);
            if functions.len() > probes::MOST_FUNCTIONS {
                return Ok(false);
            }
        }
        if self.compile_with_probes(recipe, &functions)? {
            return Ok(probes::reach_all(&self.copies, &functions));
        }
        self.compile_again(recipe)?;
        Ok(false)
    }

    /// False if probes would break the code, or could change its answers.
    fn compile_with_probes(
        &self,
        recipe: &CRecipe,
        functions: &[CompiledFunction],
    ) -> Result<bool> {
        self.copies.save(probes::place(&self.copies, functions, &[]))?;
        let finished = self.commands.compile(recipe, Warnings::OfMissingReturns)?;
        let fragile = returns::missing(&text::from_output(&finished.stderr), &self.copies);
        if returns::may_recurse(&fragile, &self.copies.scans) {
            return Ok(false);
        }
        if finished.succeeded() && fragile.is_empty() {
            return Ok(true);
        }
        // The fragile ones cannot recurse, so nothing is missed by leaving them as they are.
        let spared: Vec<&str> = fragile.iter().map(|function| function.name.text).collect();
        self.copies.save(probes::place(&self.copies, functions, &spared))?;
        Ok(self.commands.compile(recipe, Warnings::Off)?.succeeded())
    }
}
