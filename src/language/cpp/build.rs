//! Builds a submission's plans, each in the first way that serves it best.

use super::commands::{CppCommands, USUAL_STANDARD};
use super::files::CppFiles;
use super::linking::{CppLinker, CppRecipe};
use super::{calls, probes, scenarios};
use crate::error::{Error, Result};
use crate::language::c_family::tools::BuildTools;
use crate::language::c_family::warnings;
use crate::language::plan::{Plan, Product};
use crate::language::shared::native::NativeCompiler;
use crate::language::shared::{Workspace, build_apart};
use crate::language::toolchain::{
    BuildError, BuildRequest, BuildResult, Built, Entry, WarnedBuild,
};
use crate::observation::Obstacle;
use lazy_regex::regex_is_match;
use std::ptr;

const USUAL: CppRecipe =
    CppRecipe { standard: USUAL_STANDARD, is_united: false, has_probes: false };

/// What came of each of some plans that are built together.
type Entries = Vec<Result<Entry, Obstacle>>;

struct CppBuild<'a> {
    /// They have the same files, and differ at most in the function that they call.
    plans: &'a [&'a Plan],
    files: CppFiles<'a>,
    commands: &'a CppCommands<'a>,
}

pub fn build_plans(compiler: &NativeCompiler, request: &BuildRequest) -> Result<Vec<WarnedBuild>> {
    let tools = BuildTools::new(compiler, request)?;
    let commands = CppCommands::new(&tools, request.limits)?;
    let mut done: Vec<(*const Plan, WarnedBuild)> = Vec::new();
    let mut all_warnings = Vec::new();
    let built =
        build_apart(request, compiler.language.spec.extensions, |plan, workspace, repairs| {
            if !done.iter().any(|(other, _)| ptr::eq(*other, plan)) {
                let plans = request.plans.iter().copied();
                let plans: Vec<&Plan> = plans.filter(|other| share_a_build(plan, other)).collect();
                let built = build_together(&plans, workspace, &commands)?;
                let warnings = warnings::completed(commands.warnings.take(), workspace);
                let warned = built
                    .into_iter()
                    .map(|built| WarnedBuild { built, warnings: warnings.clone() });
                done.extend(plans.into_iter().map(ptr::from_ref).zip(warned));
            }
            let found = done.iter().find(|(other, _)| ptr::eq(*other, plan));
            let (_, WarnedBuild { built, warnings }) =
                found.ok_or_else(|| Error::fault("a plan was not built"))?;
            repairs.clone_from(&built.repairs);
            all_warnings.push(warnings.clone());
            tools.check_watchable(workspace)?;
            Ok(built.entry.clone()?)
        })?;
    Ok(WarnedBuild::paired(built, all_warnings))
}

/// One library serves all the functions of a file.
fn share_a_build(plan: &Plan, other: &Plan) -> bool {
    ptr::eq(plan, other)
        || (plan.product == Product::Calls
            && other.product == Product::Calls
            && plan.sources == other.sources
            && plan.support == other.support
            && plan.variant == other.variant)
}

fn build_together(
    plans: &[&Plan],
    workspace: &Workspace,
    commands: &CppCommands,
) -> Result<Vec<Built>> {
    let build = CppBuild { plans, files: CppFiles::read(workspace)?, commands };
    let (recipe, mut entries) = build.best()?;
    if plans[0].wants_probes() && !(recipe.has_probes && probes::reach_all(&build.files)) {
        entries.iter_mut().flatten().for_each(say_untraced);
    }
    let mut repairs = Vec::new();
    if recipe.standard != USUAL_STANDARD {
        repairs.push(format!("{}: compiled with {}", workspace.name_of(0), recipe.standard));
    }
    Ok(entries.into_iter().map(|entry| Built { entry, repairs: repairs.clone() }).collect())
}

impl CppBuild<'_> {
    /// The code as it was written decides what compiles. Probes are kept if they spoil none of that.
    fn best(&self) -> Result<(CppRecipe, Entries)> {
        if !self.plans[0].wants_probes() || !probes::are_possible(&self.files) {
            return self.best_without_probes();
        }
        let mut probed_recipe = CppRecipe { has_probes: true, ..USUAL };
        let mut probed = self.attempt(probed_recipe)?;
        if obstacles(&probed).is_empty() {
            return Ok((probed_recipe, probed));
        }
        let (recipe, plain) = self.best_without_probes()?;
        if recipe != USUAL {
            probed_recipe = CppRecipe { has_probes: true, ..recipe };
            probed = self.attempt(probed_recipe)?;
        }
        let is_as_good = successes(&probed) > 0 && successes(&probed) == successes(&plain);
        Ok(if is_as_good { (probed_recipe, probed) } else { (recipe, plain) })
    }

    fn best_without_probes(&self) -> Result<(CppRecipe, Entries)> {
        let mut best = (USUAL, self.attempt(USUAL)?);
        for recipe in self.worth_trying(&obstacles(&best.1)) {
            // An old compiler may well not know a later standard.
            if let Ok(entries) = self.attempt(recipe)
                && successes(&entries) > successes(&best.1)
            {
                best = (recipe, entries);
            }
            if obstacles(&best.1).is_empty() {
                break;
            }
        }
        Ok(best)
    }

    /// Each takes as long as the first try, so only those that could answer an error are tried.
    fn worth_trying(&self, obstacles: &[&Obstacle]) -> Vec<CppRecipe> {
        let said: String = obstacles.iter().map(|obstacle| obstacle.message.as_str()).collect();
        let is_placed = obstacles.iter().any(|obstacle| !obstacle.at.is_empty());
        let clashes = regex_is_match!("ambiguous|multiple definition|redeclared|conflict", &said);
        let lacks_context =
            is_placed && regex_is_match!("not (been )?declared|not name|of 'std'", &said);
        let mut recipes = Vec::new();
        if self.plans[0].product != Product::Program && (clashes || lacks_context) {
            recipes.push(CppRecipe { is_united: true, ..USUAL });
        }
        if self.commands.has_own_flags() {
            return recipes;
        }
        if is_placed && self.files.texts.iter().any(|text| may_need_later_standard(text)) {
            recipes.push(CppRecipe { standard: "-std=gnu++20", ..USUAL });
        }
        // It has no `std::size`, `std::data` or `std::byte`, and allows `throw(...)` on a function.
        if is_placed && regex_is_match!(r"ambiguous|C\+\+17", &said) {
            recipes.push(CppRecipe { standard: "-std=gnu++14", ..USUAL });
        }
        recipes
    }

    fn attempt(&self, recipe: CppRecipe) -> Result<Entries> {
        let linker = CppLinker::new(&self.files, self.commands, recipe);
        let spec = self.commands.compiler.language.spec;
        let entries: BuildResult<Entries> = match self.plans[0].product {
            Product::Program => linker.program().map(|entry| vec![Ok(entry)]),
            Product::Scenarios => {
                scenarios::build(self.plans[0], spec, &linker).map(|it| vec![Ok(it)])
            }
            Product::Calls => calls::build(self.plans, &linker),
        };
        match entries {
            Ok(entries) => Ok(entries),
            Err(BuildError::Student(obstacle)) => Ok(vec![Err(obstacle); self.plans.len()]),
            Err(BuildError::Grader(error)) => Err(error),
        }
    }
}

fn may_need_later_standard(text: &str) -> bool {
    regex_is_match!(
        r"(?x) <=> | \b(concept|requires|consteval|constinit|using\ enum|ssize|erase_if|lerp|midpoint)\b
        | \.(contains|starts_with|ends_with)\( | \b(ranges|views|numbers):: | std::erase\(
        | <(span|ranges|concepts|compare|bit|format|numbers)> | operator\s*==[^;]*=\s*default",
        text
    )
}

/// What came of each call, program or script.
fn outcomes(entries: &[Result<Entry, Obstacle>]) -> Vec<&Result<Entry, Obstacle>> {
    let mut all = Vec::new();
    for entry in entries {
        match entry {
            Ok(Entry::PerScript(each)) => all.extend(each),
            other => all.push(other),
        }
    }
    all
}

fn obstacles(entries: &[Result<Entry, Obstacle>]) -> Vec<&Obstacle> {
    outcomes(entries).into_iter().filter_map(|entry| entry.as_ref().err()).collect()
}

fn successes(entries: &[Result<Entry, Obstacle>]) -> usize {
    outcomes(entries).into_iter().flatten().count()
}

fn say_untraced(entry: &mut Entry) {
    match entry {
        Entry::Driver { launch, .. } | Entry::Process { launch, .. } => {
            *launch = launch.clone().env("FAIRMARK_UNTRACED", "1");
        }
        Entry::PerScript(each) => each.iter_mut().flatten().for_each(say_untraced),
    }
}
