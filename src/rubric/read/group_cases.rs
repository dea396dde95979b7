//! Where a group's cases come from. Each [`GroupKind`] is chosen and filled here.

use super::case_defaults::CaseDefaults;
use super::case_paths::is_case_file;
use super::loader::RubricLoader;
use super::problem_so_far::ProblemSoFar;
use super::tables::group::GroupTable;
use super::tables::shared::PathByLanguage;
use super::{case_file, case_folder, limits, randomness, scenario_files, student_tests, suite};
use crate::limits::Limits;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::case::{Case, ExitCode, ExpectedEnding, Pattern, Step};
use crate::rubric::model::group::{Comparison, Group, GroupKind};
use crate::rubric::spanned::Spanned;
use std::sync::Arc;

/// Sets the group's kind. A withheld group, which names no cases, is left as it is.
pub fn add_to(
    group: &mut Group,
    loader: &mut RubricLoader,
    table: &Spanned<GroupTable>,
    problem: &ProblemSoFar,
) -> SpannedResult<()> {
    let is_withheld = table.withheld == Some(true);
    check_keys_of_tests(table)?;
    if let Some(key) = &table.suite {
        group.kind = GroupKind::Suite(suite::read(loader, table, key, (problem, group))?);
        Ok(())
    } else if let Some(key) = &table.student_tests {
        let limits = limits::overlay(problem.limits, table.limits.as_ref(), &loader.languages)?;
        group.kind =
            GroupKind::StudentTests(student_tests::read(loader, key, &group.target, limits)?);
        Ok(())
    } else if let Some(path) = &table.cases {
        if is_withheld || table.calls_of.is_some() {
            return Err(path.error("`cases` cannot go with `calls_of` or `withheld`"));
        }
        add_listed(group, loader, table, path, problem)
    } else if let Some(calls_of) = &table.calls_of {
        add_repeated(group, loader, table, calls_of, problem)
    } else if is_withheld {
        Ok(())
    } else {
        let help = "add cases = \"FILE.toml\" or a folder of NAME.in files, or a `suite` of tests";
        Err(table.error("the group has no cases").help(help))
    }
}

/// A framework does its own judging, so most keys about cases would mean nothing beside its tests.
fn check_keys_of_tests(table: &Spanned<GroupTable>) -> SpannedResult<()> {
    if table.suite.is_none() && (table.only.is_some() || table.weights.is_some()) {
        return Err(table.error("`only` and `weights` are for a `suite`"));
    }
    let own = match (&table.suite, &table.student_tests) {
        (None, None) => return Ok(()),
        (Some(_), _) => "suite",
        (None, Some(_)) => "student_tests",
    };
    let others = [
        ("student_tests", table.suite.is_some() && table.student_tests.is_some()),
        ("cases", table.cases.is_some()),
        ("calls_of", table.calls_of.is_some()),
        ("withheld", table.withheld == Some(true)),
        ("unchanged", table.unchanged.is_some()),
        ("tolerance", table.tolerance.is_some()),
        ("compare", table.compare.is_some()),
        ("checker", table.checker.is_some()),
        ("draws", table.draws.is_some()),
        ("seeds", table.seeds.is_some()),
    ];
    match others.iter().find(|(_, is_given)| *is_given) {
        Some((other, _)) => Err(table.error(format!("`{other}` cannot go with `{own}`"))),
        None => Ok(()),
    }
}

/// Reads the cases that `key` names. A Kattis package may also set the group's comparison.
fn add_listed(
    group: &mut Group,
    loader: &mut RubricLoader,
    table: &GroupTable,
    key: &Spanned<PathByLanguage>,
    problem: &ProblemSoFar,
) -> SpannedResult<()> {
    let draws = table.draws.as_ref().map(|draws| randomness::read_draws(draws, &loader.languages));
    let draws = draws.transpose()?.unwrap_or_default();
    let defaults = CaseDefaults {
        file: if let PathByLanguage::One(path) = key.value() { path } else { "" },
        draws: &draws,
        seeds: table.seeds.as_ref().map(randomness::read_seeds).transpose()?,
        function: group.target.function.as_ref(),
        inputs: problem.inputs,
        limits: limits::overlay(problem.limits, table.limits.as_ref(), &loader.languages)?,
        exit_code: table.exit_code.as_ref().map_or(ExitCode::Unstated, |code| code.to_exit_code()),
        compare: &group.comparison.output,
        is_compare_stated: table.compare.is_some() || table.checker.is_some(),
    };
    let path = match key.value() {
        PathByLanguage::One(path) if !scenario_files::are_named_by(key) => &key.with(path.clone()),
        _ => {
            group.kind = GroupKind::Scenarios(scenario_files::read(loader, key, &defaults)?);
            return Ok(());
        }
    };
    let user_path = loader.user_path(path);
    let mut source = loader.absolute_path(path);
    let cases = if is_case_file(&user_path) {
        let file = path.attach_span(loader.read(&user_path))?;
        case_file::read(loader, &file, &defaults).map_err(|error| file.draw_error(error))?
    } else {
        let folder = case_folder::read(loader, path, &defaults)?;
        if let Some(of_package) = folder.comparison {
            let tolerance = group.comparison.tolerance.or(of_package.tolerance);
            group.comparison = Comparison { tolerance, ..of_package };
        }
        source = folder.source;
        folder.cases
    };
    if cases.is_empty() {
        let help = "a file lists cases = [...]; a folder holds NAME.in or NAME.transcript files";
        return Err(path.error(format!("{} has no cases", user_path.display())).help(help));
    }
    group.kind = GroupKind::Listed { source, cases: cases.into_iter().map(Arc::new).collect() };
    Ok(())
}

/// Copies the calls of the group that `calls_of` names, and takes on its target.
fn add_repeated(
    group: &mut Group,
    loader: &RubricLoader,
    table: &GroupTable,
    calls_of: &Spanned<String>,
    problem: &ProblemSoFar,
) -> SpannedResult<()> {
    let of_group = problem.position_of_group(calls_of)?;
    let original = &problem.groups[of_group];
    if !original.scenario_files().is_empty() {
        return Err(calls_of.error("that group runs scenarios, whose calls cannot be repeated"));
    }
    if original.suite().is_some() || original.student_tests().is_some() {
        return Err(calls_of.error("that group runs tests, whose calls cannot be repeated"));
    }
    if table.draws.is_some() || table.seeds.is_some() {
        return Err(calls_of.error("repeated calls keep their `draws`, and run with one seed"));
    }
    if table.unchanged.as_ref().is_none_or(|names| names.to_vec().is_empty()) {
        let help = "add unchanged = [\"PARAMETER\"]";
        return Err(calls_of.error("the repeated calls would check nothing").help(help));
    }
    // A group that names no code of its own has the problem's target.
    if group.target.id != problem.target.id && group.target.id != original.target.id {
        return Err(calls_of.error("repeated calls keep their `module`, `function` and `helpers`"));
    }
    group.target = original.target.clone();
    // Its failures would show the hidden calls.
    group.hidden |= original.hidden;

    let mut cases = Vec::new();
    for case in original.cases() {
        if case.runs_program() {
            return Err(calls_of.error("that group runs a program, and makes no calls"));
        }
        let limits = limits::overlay(case.limits, table.limits.as_ref(), &loader.languages)?;
        cases.push(Arc::new(with_any_result(case, limits)));
    }
    group.kind = GroupKind::Repeated { of_group, cases };
    Ok(())
}

/// A wrong result costs points in the group that lists the call, and must not cost them twice.
fn with_any_result(case: &Case, limits: Limits) -> Case {
    let mut steps = Vec::new();
    for step in &case.steps {
        let call = Step::call(step.action.clone(), ExpectedEnding::Returns(Pattern::Anything));
        let mut repeated = Step { setting: step.setting.clone(), ..call };
        repeated.keep_what_is_judged();
        steps.push(repeated);
    }
    Case { name: case.name.clone(), steps, varies: None, seeds: None, limits, hint: None }
}
