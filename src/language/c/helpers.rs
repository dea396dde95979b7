//! Holds the student's functions against what the instructor's helpers declare of them.

use super::bridge::Bridge;
use super::commands::{CCommands, CRecipe};
use super::copies::CCopies;
use super::exact_types;
use super::preprocessed::{CompiledFunction, Preprocessed};
use crate::language::c_family::tokens::tokens;
use crate::language::plan::Plan;
use crate::language::toolchain::BuildResult;
use crate::observation::{Obstacle, ObstacleKind};
use lazy_regex::regex;
use std::collections::{BTreeMap, BTreeSet};

/// What the helpers among the recipe's units need. `unlinked` is what the linker said, if anything.
pub fn bridge(
    recipe: &CRecipe,
    unlinked: &str,
    copies: &CCopies,
    commands: &CCommands,
) -> BuildResult<Bridge> {
    let (mut helpers, mut own) = (Vec::new(), Vec::new());
    for &unit in &recipe.units {
        let side = if copies.workspace.files[unit].is_helper { &mut helpers } else { &mut own };
        side.extend(copies.preprocess(commands, unit, recipe.standard)?);
    }
    let wanted = names_wanted(&helpers, copies);
    let resolve = |unit, functions: &[&CompiledFunction]| {
        exact_types::resolve(functions, unit, commands, recipe.standard)
            .map(Option::unwrap_or_default)
    };
    let is_wanted = |it: &&CompiledFunction| wanted.contains(&*it.name) && !is_variadic(it);
    let mut defined = BTreeMap::new();
    for unit in &own {
        let functions: Vec<_> =
            unit.functions.iter().filter(is_wanted).filter(|it| !it.is_static).collect();
        defined.extend(resolve(unit, &functions)?.into_iter().map(|it| (it.name.clone(), it)));
    }
    let mut bridge = Bridge::default();
    for unit in &helpers {
        let prototypes: Vec<_> = unit.prototypes.iter().filter(is_wanted).collect();
        for declared in resolve(unit, &prototypes)? {
            if let Some(defined) = defined.get(&declared.name) {
                bridge.add_pair(&declared, defined, copies.workspace);
            }
        }
    }
    let all_own = || own.iter().flat_map(|unit| &unit.functions);
    // fairmark gives their lines in the first file.
    let spare: Vec<_> = all_own()
        .filter(|it| it.file == Some(0) && it.name != "main" && !wanted.contains(&*it.name))
        .collect();
    for found in regex!(r"undefined reference to [`'](\w+)'").captures_iter(unlinked) {
        match all_own().find(|function| function.name == found[1]) {
            _ if !wanted.contains(&found[1]) => {}
            Some(hidden) => bridge.add_static(hidden, copies.workspace),
            None => bridge.add_missing(&found[1], &spare),
        }
    }
    Ok(bridge)
}

/// The functions that the helpers call or declare, and do not define.
fn names_wanted<'a>(helpers: &'a [Preprocessed], copies: &CCopies<'a>) -> BTreeSet<&'a str> {
    let mut wanted: BTreeSet<&str> =
        copies.helper_scans().flat_map(|scan| &scan.called).copied().collect();
    wanted.extend(helpers.iter().flat_map(|unit| &unit.prototypes).map(|it| it.name.as_str()));
    for function in helpers.iter().flat_map(|unit| &unit.functions) {
        wanted.remove(function.name.as_str());
    }
    wanted
}

fn is_variadic(function: &CompiledFunction) -> bool {
    function.header.contains(". . .")
}

/// Makes a near miss of an error that may lie in how the two sides meet: a name that a helper
/// declares otherwise or defines too, or one that was in a file which a helper replaced.
pub fn share_blame(obstacle: Obstacle, plan: &Plan, copies: &CCopies) -> Obstacle {
    let clash = regex!(
        r"(?:conflicting types for|static declaration of|redefinition of|multiple definition of) [`'](\w+)'"
    );
    let is_helpers = |name: &str| {
        copies.helper_scans().any(|scan| {
            scan.declared.contains(name)
                || scan.variables.contains(name)
                || scan.function(name).is_some()
        })
    };
    let unknown =
        regex!(r"'(\w+)' undeclared|(?:type name|member named|undeclared identifier) '(\w+)'");
    let was_replaced = |name: &str| {
        let is_kept = |path: &String| {
            copies.workspace.files.iter().any(|it| !it.is_helper && it.source.path == *path)
        };
        let mut replaced = plan.sources.iter().filter(|source| !is_kept(&source.path));
        replaced.any(|source| tokens(&source.text).any(|token| token.text == name))
    };
    let message = &obstacle.message;
    let is_shared = clash.captures_iter(message).any(|found| is_helpers(&found[1]))
        || unknown.captures_iter(message).any(|found| was_replaced(found.extract::<1>().1[0]));
    if is_shared && obstacle.kind == ObstacleKind::DoesNotCompile {
        return Obstacle { kind: ObstacleKind::NearMiss, ..obstacle };
    }
    obstacle
}
