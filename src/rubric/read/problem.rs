//! A `[[problem]]` table, which is marked by its groups and rules, or by a person.

use super::checks::{NamedPoints, check_id, check_sum, compile_regex, read_points};
use super::loader::RubricLoader;
use super::problem_so_far::ProblemSoFar;
use super::requirement;
use super::settle::{self, SettleLevel};
use super::tables::problem::{ManualTable, ProblemTable};
use super::target::{self, TargetKeys};
use super::{group, inputs, items, limits, provided};
use crate::limits::Limits;
use crate::points::Points;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::group::Group;
use crate::rubric::model::problem::{AutomaticMarking, Hint, ManualMarking, Marking, Problem};
use crate::rubric::model::settlements::Settlements;
use crate::rubric::model::target::ProvidedFile;
use crate::rubric::spanned::Spanned;
use regex::Regex;

pub fn read(
    loader: &mut RubricLoader,
    table: &Spanned<ProblemTable>,
    rubric_limits: Limits,
    rubric_settle: &Settlements,
    rubric_provided: &[ProvidedFile],
) -> SpannedResult<Problem> {
    check_id(&table.id)?;
    let ProblemTable { id, module, function, helpers, .. } = table.value();
    let mut target = target::read(loader, None, TargetKeys { module, function, helpers })?;
    target.provided = provided::read(loader, table.provided.as_ref(), rubric_provided)?;
    let inputs = inputs::read_declared(table, target.function.as_ref())?;
    let points = read_points(&table.points)?;
    let limits = limits::overlay(rubric_limits, table.limits.as_ref(), &loader.languages)?;
    let settle =
        settle::overlay(rubric_settle.clone(), table.settle.as_ref(), SettleLevel::Problem)?;
    let mut rules = Vec::new();
    for rule_table in table.require.iter().flatten() {
        rules.push(requirement::read(loader, rule_table, &target)?);
    }
    let mut groups = Vec::new();
    for group_table in table.group.iter().flatten() {
        let so_far = ProblemSoFar { id, target: &target, limits, inputs: &inputs, groups: &groups };
        groups.push(group::read(loader, group_table, &so_far)?);
    }

    let start = items::read_start(table, points)?;
    let marking = if let Some(manual_table) = &table.manual {
        let manual = read_manual(manual_table, start)?;
        if !groups.is_empty() || !rules.is_empty() {
            return Err(manual_table
                .error("a problem that a person marks has no groups or rules")
                .help("make the manual part a problem of its own"));
        }
        Marking::Manual(manual)
    } else {
        check_groups_earn_the_points(table, &groups)?;
        let hints = read_hints(loader, table);
        Marking::Automatic(AutomaticMarking { groups, rules, hints, inputs })
    };
    let id = id.value().clone();
    let title = table.title.clone().unwrap_or_else(|| id.clone());
    let is_extra = table.extra == Some(true);
    let items = items::read(table, points)?;
    Ok(Problem { id, title, points, is_extra, target, limits, marking, settle, items })
}

fn check_groups_earn_the_points(
    table: &Spanned<ProblemTable>,
    groups: &[Group],
) -> SpannedResult<()> {
    let rules = table.require.as_deref().unwrap_or_default();
    if groups.is_empty() && !rules.is_empty() {
        return rules.iter().try_for_each(requirement::check_needs_no_cases);
    }
    if groups.is_empty() {
        return Err(table
            .error(format!("nothing marks problem `{}`", table.id.value()))
            .help("add a [[problem.group]], or manual = { guide = \"...\" }"));
    }
    let mut shares = Vec::new();
    for group in groups {
        shares.push(NamedPoints { id: &group.id, points: group.points });
    }
    check_sum(&table.points, "groups", &shares)
}

fn read_hints(loader: &RubricLoader, problem: &ProblemTable) -> Vec<Hint> {
    let mut hints = Vec::new();
    for table in problem.hint.iter().flatten() {
        let solution = loader.absolute_path(&table.solution);
        hints.push(Hint { solution, message: table.message.trim().into() });
    }
    hints
}

fn read_manual(table: &ManualTable, start: Option<Points>) -> SpannedResult<ManualMarking> {
    Ok(ManualMarking {
        guide: table.guide.as_deref().unwrap_or_default().trim().to_owned(),
        comments: read_regexes(table.comments.as_deref().unwrap_or_default())?,
        definitions: read_regexes(table.definitions.as_deref().unwrap_or_default())?,
        tests: table.tests.clone(),
        start,
    })
}

fn read_regexes(patterns: &[Spanned<String>]) -> SpannedResult<Vec<Regex>> {
    patterns.iter().map(|pattern| pattern.attach_span(compile_regex(pattern))).collect()
}
