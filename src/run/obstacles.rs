//! Obstacles that show only once a driver has loaded the code, as in a language with no compiler.
//! They get the same search and the same words as those that a build finds.

use crate::error::{Error, Result};
use crate::file_name::FileName;
use crate::language::protocol::{NotAFunction, ReportedCompileError, UndefinedName, WrongArity};
use crate::language::{
    Diagnostic, Language, Plan, Source, Toolchain, WantedName, does_not_compile,
    does_not_compile_anywhere, near_miss, not_defined,
};
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use crate::results::Location;
use crate::text::{count, fold};
use crate::value::Conventions;

// A student's code can write a reply itself. These keep the work on one in proportion to its length.
const MOST_PLACES: usize = 20;
const LONGEST_MESSAGE: usize = 10_000;
const MOST_NAMES: usize = 2000;
const LONGEST_NAME: usize = 100;

pub fn compile_error(
    error: &ReportedCompileError,
    plan: &Plan,
    toolchain: &dyn Toolchain,
) -> Result<Obstacle> {
    let Some(source) = file_with(error, plan, toolchain)? else {
        let graded_file = plan.sources.first().map(AsRef::as_ref);
        return Ok(does_not_compile_anywhere(graded_file, &error.message));
    };
    let message = &error.message[..error.message.floor_char_boundary(LONGEST_MESSAGE)];
    let (first_line, other_lines) = message.split_once('\n').unwrap_or((message, ""));
    let mut diagnostics = Vec::new();
    for place in error.at.iter().take(MOST_PLACES) {
        diagnostics.push(Diagnostic {
            source: &source,
            is_helper: error.in_helper,
            line: place.line,
            message: first_line.to_owned(),
            details: other_lines.to_owned(),
        });
    }
    let mut obstacle = does_not_compile(&diagnostics);
    if let Some(definition) = &error.definition {
        obstacle.message += &format!("\nThis stops the cases that use {definition}.");
    }
    Ok(obstacle)
}

/// The file that the error is in. A driver counts lines as the student's editor does, so the text
/// is the listing's, which may lack a hidden header.
fn file_with(
    error: &ReportedCompileError,
    plan: &Plan,
    toolchain: &dyn Toolchain,
) -> Result<Option<Source>> {
    let Some(place) = error.at.first().map(Location::bounded) else { return Ok(None) };
    if error.in_helper {
        let mut helpers = plan.support.iter();
        let helper = helpers.find(|helper| FileName::new(&helper.name).name() == &*place.file);
        return Ok(helper.map(Source::from));
    }
    match plan.sources.iter().find(|source| source.file_name().shown() == place.file) {
        Some(source) => Ok(Some(Source::from_text(&source.path, &toolchain.listing(source)?))),
        None => Ok(None),
    }
}

/// A near miss if the graded file defines a name like it.
pub fn undefined(fact: &UndefinedName, plan: &Plan, language: &Language) -> Result<Obstacle> {
    let Some(source) = plan.sources.first() else {
        return Err(Error::fault("a plan has no files"));
    };
    if fact.name.len() > LONGEST_NAME {
        return Ok(not_defined(&source.path, &fact.name));
    }
    // The driver has put the name in its language's style already.
    let wanted = WantedName::new(&fact.name, &Conventions::PLAIN);
    let likeness = language.spec.failures.likeness;
    let Some(defined) = &fact.defined else {
        let outline = (language.spec.outline)(source);
        return Ok(wanted.missing(plan, &source.path, &outline.functions, likeness));
    };
    let names = defined.iter().map(|other| other.name.as_str());
    let mut names: Vec<&str> =
        names.filter(|name| name.len() <= LONGEST_NAME).take(MOST_NAMES).collect();
    names.retain(|name| !plan.is_for_other_cases(name));
    if let Some(meant) = likeness.closest(&fact.name, &names)
        && let Some(other) = defined.iter().find(|other| other.name == meant)
    {
        return Ok(wanted.misnamed(Location::new(&source.path, other.line), meant));
    }
    let mut obstacle = not_defined(&source.path, &fact.name);
    if let Some(unreadable) = &fact.unreadable {
        obstacle.message += &format!(" Part of it cannot be read: {}", unreadable.message);
        obstacle.at.push(Location::new(&source.path, unreadable.line));
    }
    Ok(obstacle)
}

pub fn wrong_arity(fact: &WrongArity, plan: &Plan) -> Obstacle {
    let mut story =
        format!("defines {}, but it must take {}", fact.name, count(fact.given, "argument"));
    // An `expr` may call any function, and the rubric names only its own function's parameters.
    if let Some(function) = &plan.function
        && fold(&function.name) == fold(&fact.name)
        && function.parameters.len() == fact.given
        && fact.given > 0
    {
        let names: Vec<&str> = function.parameters.iter().map(|own| own.name.as_str()).collect();
        story += &format!(" ({})", names.join(", "));
    }
    if let Some(takes) = fact.takes {
        story += &format!(", not {takes}");
    }
    if let Some(message) = &fact.message {
        story += &format!(": {message}");
    }
    near_miss_at(fact.at.as_ref(), &format!("{story}."))
}

pub fn not_a_function(fact: &NotAFunction) -> Obstacle {
    let name = &fact.name;
    let story = match &fact.owner {
        Some(owner) => format!("makes {name} a method of {owner}. It must stand on its own."),
        None => format!("defines {name}, but it must be a function."),
    };
    let is_method = fact.owner.is_some() && name.len() <= LONGEST_NAME;
    let remedy = is_method.then(|| Box::new(Remedy::Detach { name: name.clone() }));
    Obstacle { remedy, ..near_miss_at(fact.at.as_ref(), &story) }
}

/// A definition that a macro made has no line.
fn near_miss_at(place: Option<&Location>, story: &str) -> Obstacle {
    match place {
        Some(place) => near_miss(place.bounded(), story),
        None => Obstacle::new(ObstacleKind::NearMiss, format!("The code {story}")),
    }
}
