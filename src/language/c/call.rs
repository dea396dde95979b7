//! Finds the graded function among those that are compiled, or says why none can be called.

use super::copies::{CCopies, wanted_name};
use super::preprocessed::CompiledFunction;
use super::{binding, glue, shape};
use crate::language::plan::Plan;
use crate::language::shared::naming::{self, WantedName};
use crate::language::shared::similar_names::Likeness;
use crate::language::toolchain::BuildResult;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::value::Signature;

/// The C that calls the graded function. `functions` are those that are compiled with the root.
/// `exact` gives one its types as the compiler sees them, if it can.
pub fn write(
    plan: &Plan,
    copies: &CCopies,
    functions: &[CompiledFunction],
    exact: impl FnOnce(&CompiledFunction) -> BuildResult<Option<CompiledFunction>>,
) -> BuildResult<String> {
    let Some(signature) = &plan.function else {
        return Err(naming::calls_need_a_function("C").into());
    };
    if let Some(kind) = shape::unsupported(signature) {
        let message = format!("The rubric's type {kind} has no form in C.");
        return Err(Obstacle::new(ObstacleKind::Undecided, message).into());
    }
    let function = find(plan, &wanted_name(signature), copies, functions)?;
    let resolved = exact(function)?;
    let function = resolved.as_ref().unwrap_or(function);
    match binding::bind(signature, &function.parameters, &function.result) {
        Some(binding) => Ok(glue::call(function, &binding, plan.variant.inspection.is_some())),
        None => Err(mistyped(signature, copies, function).into()),
    }
}

/// To be reported only once the code is known to compile.
pub fn cannot_call(copies: &CCopies) -> Obstacle {
    let file = copies.workspace.name_of(copies.root);
    let message = format!("{file} compiles, but its function could not be called.");
    Obstacle::new(ObstacleKind::Undecided, message)
}

fn find<'f>(
    plan: &Plan,
    wanted: &WantedName,
    copies: &CCopies,
    functions: &'f [CompiledFunction],
) -> Result<&'f CompiledFunction, Obstacle> {
    for spelling in wanted.spellings() {
        if let Some(function) = functions.iter().find(|function| function.name == spelling) {
            return Ok(function);
        }
    }
    let mut is_written = false;
    for written in &copies.root_scan().functions {
        if wanted.accepts(written.name.text) {
            is_written = true;
            let renamed = functions.iter().find(|f| copies.is_origin(copies.root, written, f));
            if let Some(function) = renamed {
                return Ok(function);
            }
        }
    }
    let is_other =
        |name: &&str| copies.is_macro(name) || copies.root_scan().variables.contains(name);
    if is_written || wanted.spellings().iter().any(is_other) {
        // It is a macro or a pointer, or lies in a branch that is not compiled. A person decides.
        return Err(cannot_call(copies));
    }
    let defined = copies.root_scan().definitions();
    Err(wanted.missing(plan, copies.workspace.name_of(copies.root), &defined, Likeness::Loose))
}

fn mistyped(signature: &Signature, copies: &CCopies, function: &CompiledFunction) -> Obstacle {
    let file = function.file.unwrap_or(copies.root);
    // The student knows it by their own words, with `bool` and not `_Bool`.
    let written = copies.scans[file]
        .functions
        .iter()
        .find(|written| written.line == function.line && copies.is_origin(file, written, function));
    let header = written.map_or_else(|| function.header.clone(), |written| written.header());
    let at = Location::new(copies.workspace.name_of(file), function.line);
    naming::mistyped(at, &header, &shape::prototype(signature, &function.name))
}
