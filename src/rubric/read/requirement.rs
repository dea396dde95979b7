//! One of a problem's `require` tables.

use super::checks::read_points;
use super::lint;
use super::loader::RubricLoader;
use super::tables::problem::RequirementTable;
use crate::language::Language;
use crate::results::RuleKind;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::problem::{Inheritance, Requirement};
use crate::rubric::model::target::Target;
use crate::rubric::spanned::Spanned;
use std::sync::Arc;

pub fn read(
    loader: &mut RubricLoader,
    table: &Spanned<RequirementTable>,
    target: &Target,
) -> SpannedResult<Requirement> {
    let (rule, languages) = (table.rule, &loader.languages);
    let names = table.names.as_ref().map(|names| names.to_vec()).unwrap_or_default();
    match rule {
        RuleKind::NoCalls | RuleKind::NoImports if names.is_empty() => {
            return Err(table.error("the rule forbids nothing").help("add names = [\"...\"]"));
        }
        RuleKind::NoRecursion
        | RuleKind::NoLoops
        | RuleKind::Lint
        | RuleKind::MemorySafe
        | RuleKind::NoLeaks
            if !names.is_empty() =>
        {
            return Err(table.error(format!("`{rule}` takes no `names`")));
        }
        RuleKind::Implements => {
            check_bases(table, &names)?;
            check_classes_exist(table, languages)?;
        }
        RuleKind::PrivateFields => check_classes_exist(table, languages)?,
        RuleKind::NoCalls
        | RuleKind::NoImports
        | RuleKind::NoRecursion
        | RuleKind::NoLoops
        | RuleKind::Lint
        | RuleKind::MemorySafe
        | RuleKind::NoLeaks
        | RuleKind::Recursion => {}
    }
    let lint = (rule == RuleKind::Lint).then(|| lint::read(loader, table, target)).transpose()?;
    if let Some(key) = key_for_lint(table).filter(|_| lint.is_none()) {
        return Err(table.error(format!("`{rule}` takes no `{key}`")).help("only `lint` does"));
    }
    Ok(Requirement { rule, names, deduct: read_points(&table.deduct)?, lint })
}

fn key_for_lint(table: &RequirementTable) -> Option<&'static str> {
    let keys = [
        ("run", table.run.is_some()),
        ("each", table.each.is_some()),
        ("language", table.language.is_some()),
        ("readable", table.readable.is_some()),
        ("allow_silencing", table.allow_silencing.is_some()),
    ];
    keys.into_iter().find_map(|(key, is_given)| is_given.then_some(key))
}

/// For a problem with no groups.
pub fn check_needs_no_cases(table: &Spanned<RequirementTable>) -> SpannedResult<()> {
    if !matches!(table.rule, RuleKind::Recursion | RuleKind::MemorySafe | RuleKind::NoLeaks) {
        return Ok(());
    }
    let cause =
        format!("`{}` is judged by watching cases run, and this problem has none", table.rule);
    Err(table.error(cause).help("move the rule to a problem that has a [[problem.group]]"))
}

fn check_bases(table: &Spanned<RequirementTable>, names: &[String]) -> SpannedResult<()> {
    let cause = match names.iter().find(|name| Inheritance::read(name).is_none()) {
        Some(name) => format!("`{name}` is not the name of a class or interface"),
        None if names.is_empty() => "the rule requires nothing".to_owned(),
        None => return Ok(()),
    };
    Err(table.error(cause).help("write names = [\"Shape\"], or [\"Circle: Shape\"] for one class"))
}

/// A language whose syntax cannot be read at all gets a warning, as for any rule.
fn check_classes_exist(
    table: &Spanned<RequirementTable>,
    languages: &[Arc<Language>],
) -> SpannedResult<()> {
    let lacks_classes = |language: &&Arc<Language>| {
        language.spec.syntax.is_some_and(|syntax| !syntax.names.has_classes)
    };
    let Some(language) = languages.iter().find(lacks_classes) else { return Ok(()) };
    let cause = format!("`{}` is about classes, and none is read in {}", table.rule, language.name);
    Err(table.error(cause).help("remove the rule, or give that language a rubric of its own"))
}
