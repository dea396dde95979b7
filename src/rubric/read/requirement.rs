//! One of a problem's `require` tables.

use super::checks::read_points;
use super::tables::problem::RequirementTable;
use crate::language::Language;
use crate::results::RuleKind;
use crate::rubric::errors::SpannedResult;
use crate::rubric::model::problem::{Inheritance, Requirement};
use crate::rubric::spanned::Spanned;
use std::sync::Arc;

pub fn read(
    table: &Spanned<RequirementTable>,
    languages: &[Arc<Language>],
) -> SpannedResult<Requirement> {
    let rule = table.rule;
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
    Ok(Requirement { rule, names, deduct: read_points(&table.deduct)? })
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
