//! A `[[problem.group]]` table.

use super::case_file::{self, CaseSetting, exit_code, keep_unchanged, unchanged_positions};
use super::case_folder::{self, is_case_file};
use super::languages::words;
use super::loader::{Loader, check_id, points};
use super::target::{self, TargetKeys};
use super::{limits, written};
use crate::limits::Limits;
use crate::rubric::document::{At, Checked, Flaw};
use crate::rubric::model::case::{Case, ExpectedEnding, Pattern, Step};
use crate::rubric::model::group::{
    Compare, Comparison, Group, GroupKind, Needs, Scoring, Tolerance,
};
use crate::rubric::model::problem::DeclaredInputs;
use crate::rubric::model::target::Target;
use std::sync::Arc;

/// The problem that a group belongs to, with the groups before it.
pub struct ProblemSoFar<'a> {
    pub id: &'a str,
    pub target: &'a Target,
    pub limits: Limits,
    pub inputs: &'a DeclaredInputs,
    pub groups: &'a [Group],
}

pub fn read(
    loader: &mut Loader,
    written: &At<written::Group>,
    problem: &ProblemSoFar,
) -> Checked<Group> {
    let id = id(written, problem)?;
    let mut group = Group {
        title: written.title.clone().unwrap_or_else(|| id.clone()),
        id,
        points: points(&written.points)?,
        target: shared_target(loader, written, problem)?,
        scoring: match written.scoring {
            Some(written::Scoring::All) => Scoring::AllOrNothing,
            _ => Scoring::PerCase,
        },
        needs: written.needs.as_ref().map(|table| needs(table, problem)).transpose()?,
        hidden: written.hidden.unwrap_or(false),
        comparison: Comparison {
            output: compare(written)?,
            tolerance: written.tolerance.as_ref().map(tolerance).transpose()?,
        },
        hint: written.hint.as_deref().map(|hint| hint.trim().into()),
        kind: GroupKind::Withheld { source: None },
    };
    let is_withheld = written.withheld.unwrap_or(false);
    match (&written.cases, &written.calls_of) {
        (Some(path), None) if !is_withheld => {
            group.kind = listed(loader, written, path, problem, &mut group)?;
        }
        (Some(path), _) => {
            return Err(path.mistake("`cases` cannot go with `calls_of` or `withheld`"));
        }
        (None, Some(other)) => group.kind = repeated(loader, written, other, problem, &mut group)?,
        (None, None) if is_withheld => {}
        (None, None) => {
            let help = "add cases = \"FILE.toml\", or name a folder of NAME.in files";
            return Err(written.mistake("the group has no cases").help(help));
        }
    }
    // What rests on a withheld group cannot be tested either.
    let mut rests_on = group.repeats().into_iter().chain(group.needs.map(|needs| needs.group));
    if is_withheld || rests_on.any(|earlier| problem.groups[earlier].is_withheld()) {
        group.kind = GroupKind::Withheld { source: group.source().map(ToOwned::to_owned) };
        return Ok(group);
    }
    add_unchanged(written, &mut group)?;
    check_output_keys(written, &group)?;
    Ok(group)
}

/// The group's target, under the id of the problem's or an earlier group's if it is the same.
fn shared_target(
    loader: &mut Loader,
    written: &written::Group,
    problem: &ProblemSoFar,
) -> Checked<Target> {
    let written::Group { module, function, helpers, .. } = written;
    let own = target::read(loader, Some(problem.target), TargetKeys { module, function, helpers })?;
    let earlier = problem.groups.iter().map(|group| &group.target);
    let same =
        [problem.target].into_iter().chain(earlier).find(|other| other.names_same_code(&own));
    Ok(same.cloned().unwrap_or(own))
}

/// Reads the cases at `path`. A Kattis package may also set the group's comparison.
fn listed(
    loader: &mut Loader,
    written: &written::Group,
    path: &At<String>,
    problem: &ProblemSoFar,
    group: &mut Group,
) -> Checked<GroupKind> {
    let setting = CaseSetting {
        function: group.target.function.as_ref(),
        inputs: problem.inputs,
        limits: limits::overlay(problem.limits, written.limits.as_ref(), &loader.languages)?,
        exit_code: written.exit_code.as_deref().map(exit_code).unwrap_or_default(),
        compare: &group.comparison.output,
    };
    let named = loader.named(path);
    let (source, cases) = if is_case_file(&named) {
        let file = path.blame(loader.read(&named))?;
        let cases =
            case_file::read(loader, &file, &setting).map_err(|mistake| file.error(mistake))?;
        (loader.absolute(path), cases)
    } else {
        let is_compare_stated = written.compare.is_some() || written.checker.is_some();
        let folder = case_folder::read(loader, path, &setting, is_compare_stated)?;
        if let Some(own) = folder.comparison {
            group.comparison =
                Comparison { tolerance: group.comparison.tolerance.or(own.tolerance), ..own };
        }
        (folder.source, folder.cases)
    };
    if cases.is_empty() {
        let help = "a file lists cases = [...]; a folder holds NAME.in or NAME.transcript files";
        return Err(path.mistake(format!("{} has no cases", named.display())).help(help));
    }
    Ok(GroupKind::Listed { source, cases: cases.into_iter().map(Arc::new).collect() })
}

/// Copies the calls of the group that `other` names. The group takes on its target, and is hidden
/// if that one is.
fn repeated(
    loader: &Loader,
    written: &written::Group,
    other: &At<String>,
    problem: &ProblemSoFar,
    group: &mut Group,
) -> Checked<GroupKind> {
    let of_group = earlier_group(other, problem)?;
    let original = &problem.groups[of_group];
    if written.unchanged.as_ref().is_none_or(|names| names.to_vec().is_empty()) {
        let help = "add unchanged = [\"PARAMETER\"]";
        return Err(other.mistake("the repeated calls would check nothing").help(help));
    }
    if group.target.id != problem.target.id && group.target.id != original.target.id {
        return Err(other.mistake("repeated calls keep their `module`, `function` and `helpers`"));
    }
    group.target = original.target.clone();
    group.hidden |= original.hidden;
    let mut cases = Vec::new();
    for case in original.cases() {
        if case.runs_program() {
            return Err(other.mistake("that group runs a program, and makes no calls"));
        }
        let any_result = ExpectedEnding::Returns(Pattern::Anything);
        let steps =
            case.steps.iter().map(|step| Step::call(step.action.clone(), any_result.clone()));
        cases.push(Arc::new(Case {
            name: case.name.clone(),
            steps: steps.collect(),
            varies: None,
            limits: limits::overlay(case.limits, written.limits.as_ref(), &loader.languages)?,
            hint: None,
        }));
    }
    Ok(GroupKind::Repeated { of_group, cases })
}

fn id(written: &At<written::Group>, problem: &ProblemSoFar) -> Checked<String> {
    let id = match (&written.id, &written.title) {
        (Some(id), _) => check_id(id).map(|()| (**id).clone())?,
        (None, title) => {
            let title = title.as_deref().unwrap_or_default().to_lowercase();
            let words = title.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty());
            words.collect::<Vec<_>>().join("-")
        }
    };
    if id.is_empty() {
        return Err(written.mistake("the group has no name").help("add a `title` or an `id`"));
    }
    if problem.groups.iter().any(|earlier| earlier.id == id) {
        let cause = format!("two groups of `{}` have the id `{id}`", problem.id);
        return Err(written.mistake(cause).help("give each its own `id`"));
    }
    Ok(id)
}

fn earlier_group(id: &At<String>, problem: &ProblemSoFar) -> Checked<usize> {
    let ids = || problem.groups.iter().map(|group| group.id.as_str());
    let position = ids().position(|earlier| earlier == **id);
    id.blame(position.ok_or_else(|| Flaw::unknown("earlier group", id, ids())))
}

fn needs(written: &written::Needs, problem: &ProblemSoFar) -> Checked<Needs> {
    let group = earlier_group(&written.group, problem)?;
    match &written.percent {
        Some(percent) if !(1..=100).contains(&**percent) => {
            Err(percent.mistake("`percent` is from 1 to 100"))
        }
        percent => Ok(Needs { group, percent: percent.as_deref().copied().unwrap_or(100) }),
    }
}

fn compare(written: &written::Group) -> Checked<Compare> {
    let ignore_case = written.ignore_case.as_deref().copied().unwrap_or(false);
    let compare = match (&written.checker, written.compare.as_deref()) {
        (Some(checker), Some(_)) => {
            return Err(checker.mistake("give `compare` or `checker`, not both"));
        }
        (Some(checker), None) => match words(checker)? {
            command if command.is_empty() => return Err(checker.mistake("the command is empty")),
            command => Compare::Checker(command),
        },
        (None, Some(written::Compare::Exact)) => Compare::Exact,
        (None, Some(written::Compare::Regex)) => Compare::Regex,
        (None, Some(written::Compare::Tokens)) => Compare::Tokens { ignore_case },
        (None, Some(written::Compare::Lines) | None) if !ignore_case => Compare::Lines,
        (None, _) => Compare::IgnoreCase,
    };
    match (&written.ignore_case, &compare) {
        (Some(key), Compare::Exact | Compare::Regex | Compare::Checker(_)) if **key => {
            Err(key.mistake("`ignore_case` goes with compare = \"tokens\" or \"lines\""))
        }
        _ => Ok(compare),
    }
}

fn tolerance(written: &At<written::Tolerance>) -> Checked<Tolerance> {
    let (absolute, relative) = match **written {
        written::Tolerance::Both(bound) => (bound, bound),
        written::Tolerance::Each { absolute, relative } => {
            (absolute.unwrap_or(0.0), relative.unwrap_or(0.0))
        }
    };
    if !(0.0..f64::INFINITY).contains(&absolute) || !(0.0..1.0).contains(&relative) {
        return Err(written
            .mistake("a tolerance is 0 or more, and a relative one is below 1")
            .help("one number sets both bounds; for one alone, write { absolute = 2 }"));
    }
    Ok(Tolerance { absolute, relative })
}

fn add_unchanged(written: &written::Group, group: &mut Group) -> Checked<()> {
    let Some(names) = &written.unchanged else { return Ok(()) };
    let positions = unchanged_positions(names, group.target.function.as_ref())?;
    for step in group.cases_mut().flat_map(|case| &mut case.steps) {
        names.blame(keep_unchanged(step, &positions))?;
    }
    Ok(())
}

/// A key that would be ignored shows that the instructor expects something that will not happen.
fn check_output_keys(written: &At<written::Group>, group: &Group) -> Checked<()> {
    let numbers_unseen =
        matches!(group.comparison.output, Compare::Exact | Compare::Regex | Compare::Checker(_));
    if let Some(tolerance) = written.tolerance.as_ref().filter(|_| numbers_unseen) {
        return Err(
            tolerance.mistake("a tolerance on output needs compare = \"lines\" or \"tokens\"")
        );
    }
    let compares = written.compare.is_some() || written.checker.is_some();
    let program_key = compares || written.exit_code.is_some() || written.ignore_case.is_some();
    if program_key && !group.cases().iter().any(|case| case.runs_program()) {
        return Err(written
            .mistake("`compare`, `checker`, `ignore_case` and `exit_code` are for programs")
            .help("every case of this group is a call"));
    }
    Ok(())
}
