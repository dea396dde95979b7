//! A group's keys for how closely answers must match, which are checked against each other.
//!
//! A key that would be ignored is refused: it shows that the instructor expects something that will
//! not happen.

use super::tables::group::{CompareWord, GroupTable, ToleranceValue};
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::group::{Compare, Comparison, Group, Tolerance};
use crate::rubric::spanned::Spanned;

pub fn read(table: &GroupTable) -> SpannedResult<Comparison> {
    let output = read_compare(table)?;
    if let Some(ignore_case) = &table.ignore_case
        && *ignore_case.value()
        && !can_be_loosened(&output)
    {
        return Err(ignore_case.error("`ignore_case` goes with compare = \"tokens\" or \"lines\""));
    }
    let tolerance = table.tolerance.as_ref().map(read_tolerance).transpose()?;
    let insists_on_case = table.ignore_case.as_deref() == Some(&false);
    Ok(Comparison { output, tolerance, insists_on_case, ..Comparison::default() })
}

/// The checks that must wait for the group's cases, and for what a Kattis package says.
pub fn check_keys_apply(
    table: &Spanned<GroupTable>,
    group: &Group,
    is_blessing: bool,
) -> SpannedResult<()> {
    if let Some(tolerance) = &table.tolerance
        && !can_be_loosened(&group.comparison.output)
    {
        let cause = "a tolerance on output needs compare = \"lines\" or \"tokens\"";
        return Err(tolerance.error(cause));
    }
    let runs_program = group.cases().iter().any(|case| case.runs_program());
    if let Some(exit_code) = table.exit_code.as_ref().filter(|_| !runs_program) {
        return Err(exit_code
            .error("`exit_code` is for programs")
            .help("no case of this group runs one"));
    }
    let compares_text =
        table.compare.is_some() || table.checker.is_some() || table.ignore_case.is_some();
    let has_text = runs_program
        || !group.scenario_files().is_empty()
        || group.steps().any(|step| step.expected.outputs().next().is_some());
    if compares_text && !has_text && !is_blessing {
        return Err(table
            .error("`compare`, `checker` and `ignore_case` are for programs and what calls print")
            .help("every case of this group is a call with no `stdout` or `writes`"));
    }
    Ok(())
}

/// Whether `ignore_case` and `tolerance` can have any effect on it.
fn can_be_loosened(compare: &Compare) -> bool {
    match compare {
        Compare::Lines | Compare::IgnoreCase | Compare::Tokens { .. } => true,
        Compare::Exact | Compare::Regex | Compare::Checker(_) => false,
    }
}

fn read_compare(table: &GroupTable) -> SpannedResult<Compare> {
    if let Some(checker) = &table.checker {
        if table.compare.is_some() {
            return Err(checker.error("give `compare` or `checker`, not both"));
        }
        let command = checker.words()?;
        if command.is_empty() {
            return Err(checker.error("the command is empty"));
        }
        return Ok(Compare::Checker(command));
    }
    let ignore_case = table.ignore_case.as_deref() == Some(&true);
    Ok(match table.compare.as_deref().unwrap_or(&CompareWord::Lines) {
        CompareWord::Exact => Compare::Exact,
        CompareWord::Lines if ignore_case => Compare::IgnoreCase,
        CompareWord::Lines => Compare::Lines,
        CompareWord::IgnoreCase => Compare::IgnoreCase,
        CompareWord::Tokens => Compare::Tokens { ignore_case },
        CompareWord::Regex => Compare::Regex,
    })
}

fn read_tolerance(key: &Spanned<ToleranceValue>) -> SpannedResult<Tolerance> {
    let tolerance = match *key.value() {
        ToleranceValue::Both(bound) => Tolerance { absolute: bound, relative: bound },
        ToleranceValue::Each { absolute, relative } => {
            Tolerance { absolute: absolute.unwrap_or(0.0), relative: relative.unwrap_or(0.0) }
        }
    };
    // `tolerance = 2` looks like "within 2", but as a relative bound it lets 0 pass for anything.
    let is_sensible = (0.0..f64::INFINITY).contains(&tolerance.absolute)
        && (0.0..1.0).contains(&tolerance.relative);
    if !is_sensible {
        return Err(key
            .error("a tolerance is 0 or more, and a relative one is below 1")
            .help("one number sets both bounds; for one alone, write { absolute = 2 }"));
    }
    Ok(tolerance)
}
