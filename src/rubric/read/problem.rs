//! A `[[problem]]` table.

use super::group::{self, ProblemSoFar};
use super::loader::{Loader, check_id, check_sum, points};
use super::target::{self, TargetKeys};
use super::{inputs, limits, written};
use crate::limits::Limits;
use crate::results::RuleKind;
use crate::rubric::document::{At, Checked, compile_pattern};
use crate::rubric::model::problem::{
    AutomaticMarking, Hint, ManualMarking, Marking, Problem, Requirement,
};

pub fn read(
    loader: &mut Loader,
    written: &At<written::Problem>,
    limits: Limits,
) -> Checked<Problem> {
    check_id(&written.id)?;
    let written::Problem { id, module, function, helpers, .. } = &**written;
    let target = target::read(loader, None, TargetKeys { module, function, helpers })?;
    let inputs = inputs::of_problem(written, target.function.as_ref())?;
    let points = points(&written.points)?;
    let limits = limits::overlay(limits, written.limits.as_ref(), &loader.languages)?;
    let rules: Vec<_> =
        written.require.iter().flatten().map(requirement).collect::<Checked<_>>()?;
    let mut groups = Vec::new();
    for table in written.group.iter().flatten() {
        let problem =
            ProblemSoFar { id, target: &target, limits, inputs: &inputs, groups: &groups };
        groups.push(group::read(loader, table, &problem)?);
    }

    let marking = match &written.manual {
        Some(table) if !groups.is_empty() || !rules.is_empty() => {
            return Err(table
                .mistake("a problem that a person marks has no groups or rules")
                .help("make the manual part a problem of its own"));
        }
        Some(table) => Marking::Manual(manual(table)?),
        None if groups.is_empty() => {
            return Err(written
                .mistake(format!("nothing marks problem `{}`", **id))
                .help("add a [[problem.group]], or manual = { guide = \"...\" }"));
        }
        None => {
            check_sum(&written.points, "groups", groups.iter().map(|g| (&g.id, g.points)))?;
            let hints = written.hint.iter().flatten().map(|table| hint(loader, table)).collect();
            Marking::Automatic(AutomaticMarking { groups, rules, hints, inputs })
        }
    };
    let id = (**id).clone();
    let title = written.title.clone().unwrap_or_else(|| id.clone());
    Ok(Problem { id, title, points, target, limits, marking })
}

fn hint(loader: &Loader, written: &written::Hint) -> Hint {
    Hint { solution: loader.absolute(&written.solution), message: written.message.trim().into() }
}

fn requirement(written: &At<written::Requirement>) -> Checked<Requirement> {
    let names = written.names.as_ref().map(|names| names.to_vec()).unwrap_or_default();
    let takes_names = match written.rule {
        RuleKind::NoCalls | RuleKind::NoImports => true,
        RuleKind::Recursion | RuleKind::NoRecursion | RuleKind::NoLoops => false,
    };
    if takes_names && names.is_empty() {
        return Err(written.mistake("the rule forbids nothing").help("add names = [\"...\"]"));
    }
    if !takes_names && !names.is_empty() {
        return Err(written.mistake("only `no-calls` and `no-imports` take `names`"));
    }
    Ok(Requirement { rule: written.rule, names, deduct: points(&written.deduct)? })
}

fn manual(written: &written::Manual) -> Checked<ManualMarking> {
    Ok(ManualMarking {
        guide: written.guide.as_deref().unwrap_or_default().trim().to_owned(),
        comments: patterns(&written.comments)?,
        definitions: patterns(&written.definitions)?,
        tests: written.tests.clone(),
    })
}

fn patterns(list: &Option<Vec<At<String>>>) -> Checked<Vec<regex::Regex>> {
    list.iter().flatten().map(|pattern| pattern.blame(compile_pattern(pattern))).collect()
}
