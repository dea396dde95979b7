//! A `[[problem.group]]` table: what the group is worth, and the code that it tests.
//! `group_cases` finds its cases.

use super::checks::{check_id, read_points};
use super::loader::RubricLoader;
use super::problem_so_far::ProblemSoFar;
use super::tables::group::{GroupTable, NeedsTable, ScoringWord};
use super::tables::shared::PathByLanguage;
use super::target::{self, TargetKeys};
use super::{answer_room, call, comparison, group_cases, provided, scenario_files};
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::group::{Group, GroupKind, Needs, Scoring};
use crate::rubric::model::target::Target;
use crate::rubric::spanned::Spanned;
use std::path::Path;

pub fn read(
    loader: &mut RubricLoader,
    table: &Spanned<GroupTable>,
    problem: &ProblemSoFar,
) -> SpannedResult<Group> {
    let id = read_id(table, problem)?;
    let mut group = Group {
        title: table.title.clone().unwrap_or_else(|| id.clone()),
        id,
        points: read_points(&table.points)?,
        target: read_target(loader, table, problem)?,
        scoring: match table.scoring {
            Some(ScoringWord::All) => Scoring::AllOrNothing,
            Some(ScoringWord::Each) | None => Scoring::PerCase,
        },
        needs: read_needs(table.needs.as_ref(), problem)?,
        hidden: table.hidden.unwrap_or(false),
        comparison: comparison::read(table)?,
        hint: table.hint.as_deref().map(|hint| hint.trim().into()),
        // Until it is given cases.
        kind: GroupKind::Withheld { source: None },
        linked_files: Vec::new(),
    };
    group_cases::add_to(&mut group, loader, table, problem)?;
    group.linked_files = loader.take_linked_files();
    if table.withheld == Some(true) || depends_on_withheld(&group, problem) {
        group.kind = GroupKind::Withheld { source: group.source().map(Path::to_owned) };
        return Ok(group);
    }
    add_unchanged(table, &mut group)?;
    comparison::check_keys_apply(table, &group, loader.is_blessing())?;
    answer_room::make_in(&mut group);
    Ok(group)
}

fn read_id(table: &Spanned<GroupTable>, problem: &ProblemSoFar) -> SpannedResult<String> {
    let id = match &table.id {
        Some(id) => {
            check_id(id)?;
            id.value().clone()
        }
        None => id_from_title(table.title.as_deref().unwrap_or_default()),
    };
    if id.is_empty() {
        return Err(table.error("the group has no name").help("add a `title` or an `id`"));
    }
    if problem.groups.iter().any(|earlier| earlier.id == id) {
        let cause = format!("two groups of `{}` have the id `{id}`", problem.id);
        return Err(table.error(cause).help("give each its own `id`"));
    }
    Ok(id)
}

/// "Large n (up to 50)" gives `large-n-up-to-50`.
fn id_from_title(title: &str) -> String {
    let title = title.to_lowercase();
    let mut words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).collect();
    words.retain(|word| !word.is_empty());
    words.join("-")
}

/// Groups that name the same code get one target id, so that the code is built once.
fn read_target(
    loader: &mut RubricLoader,
    table: &GroupTable,
    problem: &ProblemSoFar,
) -> SpannedResult<Target> {
    let GroupTable { module, function, helpers, .. } = table;
    let mut own =
        target::read(loader, Some(problem.target), TargetKeys { module, function, helpers })?;
    if let Some(cases) = &table.cases
        && let PathByLanguage::One(path) = cases.value()
    {
        cases.attach_span(provided::add_included(loader, path, &mut own.provided))?;
    }
    // Tests are built with the code, and other groups' must not be able to read them.
    if table.suite.is_some() || table.student_tests.is_some() {
        return Ok(own);
    }
    let has_scenarios = table.cases.as_deref().is_some_and(scenario_files::are_named_by);
    let is_secret = has_scenarios && table.hidden == Some(true);
    Ok(problem.same_target(&own, is_secret).cloned().unwrap_or(own))
}

fn read_needs(table: Option<&NeedsTable>, problem: &ProblemSoFar) -> SpannedResult<Option<Needs>> {
    let Some(table) = table else { return Ok(None) };
    let mut needs = Needs { group: problem.position_of_group(&table.group)?, percent: 100 };
    if let Some(percent) = &table.percent {
        needs.percent = *percent.value();
        if !(1..=100).contains(&needs.percent) {
            return Err(percent.error("`percent` is from 1 to 100"));
        }
    }
    Ok(Some(needs))
}

/// A group that repeats or needs a withheld one cannot be tested either.
fn depends_on_withheld(group: &Group, problem: &ProblemSoFar) -> bool {
    let earlier = problem.groups;
    group.repeats().is_some_and(|original| earlier[original].is_withheld())
        || group.needs.is_some_and(|needs| earlier[needs.group].is_withheld())
}

fn add_unchanged(table: &GroupTable, group: &mut Group) -> SpannedResult<()> {
    let Some(names) = &table.unchanged else { return Ok(()) };
    if !group.scenario_files().is_empty() {
        let help = "add a step that looks at the argument after the call";
        return Err(names.error("`unchanged` is for calls, and these are scenarios").help(help));
    }
    let positions = call::parameter_positions(names, group.target.function.as_ref())?;
    for case in group.cases_mut() {
        for step in &mut case.steps {
            names.attach_span(call::expect_unchanged(step, &positions))?;
        }
    }
    Ok(())
}
