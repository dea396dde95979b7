//! Makes the plans for one target from the files that were found for it.

use super::engine::Engine;
use crate::file_name::FileName;
use crate::language::{Plan, Product};
use crate::locate::{Located, LocatedSubmission};
use crate::rubric::TargetUse;
use crate::sandbox::InputFile;

pub struct TargetPlan {
    pub plan: Plan,
    /// It is built only for a script that an earlier plan could not compile.
    pub is_fallback: bool,
}

/// Calls come before the program, and a fallback after the plan that it is for.
pub fn for_target(
    engine: &Engine,
    code: &LocatedSubmission,
    used: &TargetUse,
    located: &Located,
    data: Vec<InputFile>,
) -> Vec<TargetPlan> {
    // A rubric in several languages lists the helpers for all of them together.
    let mut support = used.target.helpers.clone();
    support.retain(|helper| {
        located.language.extensions.contains(&FileName::new(&helper.name).extension())
    });
    let common = Plan {
        sources: located.sources_for(Product::Scenarios).to_vec(),
        support,
        data,
        libraries: located.libraries.clone(),
        scripts: Vec::new(),
        suite: used.suite.clone(),
        modules: used.target.modules.clone(),
        function: used.target.function.clone(),
        other_functions: other_functions(engine, code, used),
        product: Product::Scenarios,
        variant: used.variant,
    };
    if let Some(suite) = &used.suite {
        let mut plan = common;
        // What the tests read must be the course's.
        plan.data.retain(|file| !suite.data.iter().any(|own| own.clashes_with(&file.name)));
        return vec![TargetPlan { plan, is_fallback: false }];
    }
    let mut plans = Vec::new();
    for &product in &used.products {
        if product == Product::Scenarios {
            plans.extend(for_scenarios(&common, used, located));
            continue;
        }
        let mut plan =
            Plan { product, sources: located.sources_for(product).to_vec(), ..common.clone() };
        if let Some(program) = plan.sources.first().filter(|first| first.is_provided) {
            // A language with classes takes any of these for the one that has `main`.
            if (located.language.spec.outline)(program).modules.is_some() {
                plan.modules.clear();
            }
            plan.modules.insert(0, program.file_name().module().to_owned());
        }
        plans.push(TargetPlan { plan, is_fallback: false });
    }
    plans
}

/// Each set of files has a plan, so that a broken file costs only the scripts that need it. Where
/// scripts are compiled, one plan of them all is tried first, since that usually serves.
fn for_scenarios(common: &Plan, used: &TargetUse, located: &Located) -> Vec<TargetPlan> {
    let Some(scripts) = used.scripts.get(&located.language.name) else { return Vec::new() };
    let parts = &located.script_files;
    let is_compiled = located.language.compiles_scripts();
    let whole = Plan { scripts: scripts.clone(), ..common.clone() };
    let mut plans = Vec::new();
    for part in parts {
        if !is_compiled || part.sources != whole.sources {
            let scripts = part.scripts.iter().map(|&at| scripts[at].clone()).collect();
            let plan = Plan { sources: part.sources.clone(), scripts, ..common.clone() };
            plans.push(TargetPlan { plan, is_fallback: is_compiled });
        }
    }
    if is_compiled || parts.is_empty() {
        plans.insert(0, TargetPlan { plan: whole, is_fallback: false });
    }
    plans
}

fn other_functions(engine: &Engine, code: &LocatedSubmission, used: &TargetUse) -> Vec<String> {
    let file_of = |used: &TargetUse| Some(&code.code_of(&used.target)?.sources.first()?.path);
    let others = engine.uses.iter().filter(|other| file_of(other) == file_of(used));
    let others = others.filter(|other| other.target.id != used.target.id);
    others.filter_map(|other| Some(other.target.function.as_ref()?.name.clone())).collect()
}
