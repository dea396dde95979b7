//! A case that calls a function or evaluates an expression. Its values are read as the types of the
//! signature, so a case that no right answer could pass is refused before any code runs.

use super::case_defaults::RUN_BLESS;
use super::loader::RubricLoader;
use super::tables::cases::{CaseTable, ThrowsValue};
use super::tables::shared::StringOrList;
use crate::language::Capability;
use crate::rubric::errors::{RubricError, SpannedResult};
use crate::rubric::literal::{read_pattern, read_value};
use crate::rubric::model::case::{Action, ArgumentAfter, ExpectedEnding, Pattern, Step};
use crate::rubric::spanned::Spanned;
use crate::text;
use crate::value::{Signature, Type, Value};

const NEEDS_ARGS: &str = "`after` and `unchanged` are for cases with `args`";

pub fn read(
    loader: &RubricLoader,
    table: &Spanned<CaseTable>,
    group_function: Option<&Signature>,
) -> SpannedResult<Step> {
    let action = match &table.expr {
        Some(expr) => read_expression(loader, table, expr)?,
        None => read_call(loader, table, group_function)?,
    };
    // An expression may have any type, whatever the function that it uses returns.
    let function = if table.expr.is_some() { None } else { group_function };
    let kind = function.map_or(&Type::Any, |function| &function.returns);
    let mut ending = read_ending(table, kind)?;
    if matches!(ending, ExpectedEnding::Unblessed) {
        if table.stdout.is_some() || table.states_files() {
            ending = ExpectedEnding::Returns(Pattern::Anything);
        } else if !loader.is_blessing() {
            return Err(table.error("the case has no `returns`").help(RUN_BLESS));
        }
    }

    let mut step = Step::call(action, ending);
    for (name, written) in table.after.iter().flatten() {
        step.expected.after.push(written.attach_span(read_after(name, &written.0, function))?);
    }
    if let Some(names) = &table.unchanged {
        let positions = parameter_positions(names, function)?;
        names.attach_span(expect_unchanged(&mut step, &positions))?;
    }
    if expects_throw(&step) && !step.expected.after.is_empty() {
        return Err(table.error("arguments are not looked at after a call that throws"));
    }
    Ok(step)
}

fn read_expression(
    loader: &RubricLoader,
    table: &CaseTable,
    expr: &Spanned<String>,
) -> SpannedResult<Action> {
    if table.args.is_some() {
        return Err(expr.error("give `args` or `expr`, not both"));
    }
    for language in &loader.languages {
        if !language.can(Capability::Expressions) {
            return Err(expr
                .error(format!("`expr` cannot be evaluated in {}", language.name))
                .help("use `args`, with a helper function if need be"));
        }
    }
    Ok(Action::Expression(expr.trim().to_owned()))
}

fn read_call(
    loader: &RubricLoader,
    table: &Spanned<CaseTable>,
    function: Option<&Signature>,
) -> SpannedResult<Action> {
    // If only some of the languages lack calls, the rubric loads with a warning.
    if !loader.languages.iter().any(|language| language.can(Capability::Calls)) {
        let cause = "a language with its own commands can only be run as a program";
        return Err(table.error(cause).help("use `stdin` and `stdout`"));
    }
    let Some(function) = function else {
        let help = "add function = \"name(n: int) -> int\" to the problem";
        return Err(table
            .error("the case is a call, and its problem has no `function`")
            .help(help));
    };
    Ok(Action::Call(read_arguments(table, function)?))
}

fn read_arguments(table: &Spanned<CaseTable>, function: &Signature) -> SpannedResult<Vec<Value>> {
    let given = match &table.args {
        Some(args) => args.as_slice(),
        None => &[],
    };
    if given.len() != function.parameters.len() {
        let wanted = text::count(function.parameters.len(), "argument");
        let cause = format!("`{}` takes {wanted}, not {}", function.name, given.len());
        let help = format!("write args = [{}]", parameter_names(function).join(", "));
        return Err(table.error(cause).help(help));
    }
    let mut arguments = Vec::new();
    for (written, parameter) in given.iter().zip(&function.parameters) {
        arguments.push(written.attach_span(read_value(&written.0, &parameter.kind))?);
    }
    Ok(arguments)
}

fn read_ending(table: &CaseTable, result_type: &Type) -> SpannedResult<ExpectedEnding> {
    if let Some(throws) = &table.throws {
        if table.returns.is_some() {
            return Err(throws.error("give `returns` or `throws`, not both"));
        }
        return match throws.value() {
            ThrowsValue::Named(names) => Ok(ExpectedEnding::Throws(names.to_vec())),
            ThrowsValue::Any(true) => Ok(ExpectedEnding::Throws(Vec::new())),
            ThrowsValue::Any(false) => {
                Err(throws.error("a call must not throw unless the case says so"))
            }
        };
    }
    if let Some(returns) = &table.returns {
        let pattern = returns.attach_span(read_pattern(&returns.0, result_type))?;
        return Ok(ExpectedEnding::Returns(pattern));
    }
    if *result_type == Type::Void {
        return Ok(ExpectedEnding::Returns(Pattern::Anything));
    }
    Ok(ExpectedEnding::Unblessed)
}

fn read_after(
    name: &str,
    written: &toml::Value,
    function: Option<&Signature>,
) -> Result<ArgumentAfter, RubricError> {
    let function = function.ok_or(NEEDS_ARGS)?;
    let position = parameter_position(name, function)?;
    let value = read_value(written, &function.parameters[position].kind)?;
    Ok(ArgumentAfter { position, value })
}

/// The positions of the parameters that an `unchanged` key names.
pub fn parameter_positions(
    names: &Spanned<StringOrList>,
    function: Option<&Signature>,
) -> SpannedResult<Vec<usize>> {
    let mut positions = Vec::new();
    for name in names.to_vec() {
        let Some(function) = function else { return Err(names.error(NEEDS_ARGS)) };
        positions.push(names.attach_span(parameter_position(&name, function))?);
    }
    Ok(positions)
}

fn parameter_position(name: &str, function: &Signature) -> Result<usize, RubricError> {
    let names = parameter_names(function);
    match names.iter().position(|known| *known == name) {
        Some(position) => Ok(position),
        None => Err(RubricError::unknown("parameter", name, &names)),
    }
}

fn parameter_names(function: &Signature) -> Vec<&str> {
    function.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
}

/// Demands that the arguments at these positions hold after the call what they held before.
pub fn expect_unchanged(step: &mut Step, positions: &[usize]) -> Result<(), RubricError> {
    let Action::Call(arguments) = &step.action else {
        return Err("`unchanged` is for cases with `args`".into());
    };
    // A group's `unchanged` reaches all its cases, and passes over those that throw.
    if expects_throw(step) {
        return Ok(());
    }
    let after = &mut step.expected.after;
    for (position, before) in arguments.iter().enumerate() {
        if !positions.contains(&position) {
            continue;
        }
        match after.iter().find(|stated| stated.position == position) {
            Some(stated) if stated.value != *before => {
                let cause = "`after` gives a new value to an argument that is to be unchanged";
                return Err(cause.into());
            }
            Some(_) => {}
            None => after.push(ArgumentAfter { position, value: before.clone() }),
        }
    }
    Ok(())
}

fn expects_throw(step: &Step) -> bool {
    matches!(step.expected.ending, ExpectedEnding::Throws(_))
}
