//! Chooses the file that holds one target, and says what is doubtful about the choice.

use super::candidate::{Candidate, Testing};
use super::dependencies::{self, Providers};
use super::located::{Located, not_found};
use super::naming::{NameStyle, stem_mentions};
use super::wanted::Wanted;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::{Flag, FlagKind, Location};
use crate::rubric::Target;
use crate::text::{self, fold};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// How well a file answers a target, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It might hold a misnamed function.
    Possible,
    /// It has a function with a similar name, or something that an `expr` names.
    Similar,
    /// Only its name is right.
    FileName,
    /// It has the function or program, though not in the class that was asked for.
    Content,
    /// It has the class, but not the function.
    Class,
    Whole,
}

struct Contender<'a> {
    index: usize,
    file: &'a Candidate,
    fit: Fit,
    /// A program is wanted and another file uses this one, so this is less likely to be it.
    is_library: bool,
}

pub fn find(
    candidates: &[Candidate],
    providers: &Providers,
    wanted: &Wanted,
) -> Result<Located, Obstacle> {
    let Target { modules, function, .. } = &wanted.target;
    let function = function.as_ref().map(|function| function.name.as_str());
    let contenders = contenders(candidates, providers, wanted);
    let Some(chosen) = contenders.first() else { return Err(not_found(modules, function)) };
    // A lone file is worth a look for a misnamed function; choosing among several would be a guess.
    let mut others = contenders.iter().skip(1).filter(|it| it.file.testing != Testing::Surely);
    if chosen.fit == Fit::Possible && others.next().is_some() && !modules.is_empty() {
        return Err(not_found(modules, function));
    }
    if chosen.file.is_empty() {
        let message = format!("{} is empty.", chosen.file.shown());
        return Err(Obstacle::new(ObstacleKind::NotFound, message));
    }

    let mut roots = vec![chosen.index];
    if wanted.needs_main_for(chosen.file) {
        roots.extend(dependencies::program_using(candidates, chosen.file));
    }
    let needed = dependencies::close_over(providers, roots, &wanted.helpers_use);
    let mut located = Located::from_files(needed.files.iter().map(|index| &candidates[*index]))?;
    located.repairs.extend(name_repair(chosen, modules));
    let line = function.and_then(|function| chosen.file.line_of(function));
    Ok(Located {
        definition: line.map(|line| Location::new(&chosen.file.source.path, line)),
        flags: [doubts(chosen, &contenders, wanted), needed.flags].concat(),
        ..located
    })
}

/// The files that could hold the target, the best first.
fn contenders<'a>(
    candidates: &'a [Candidate],
    providers: &Providers,
    wanted: &Wanted,
) -> Vec<Contender<'a>> {
    let is_program = wanted.target.function.is_none();
    let libraries = if is_program { providers.libraries() } else { BTreeSet::new() };
    let mut contenders = Vec::new();
    for (index, file) in candidates.iter().enumerate().filter(|(_, it)| !it.source.is_provided) {
        if let Some(fit) = fit(file, wanted) {
            let is_library = libraries.contains(&index);
            contenders.push(Contender { index, file, fit, is_library });
        }
    }
    contenders.sort_by_cached_key(|&Contender { file, fit, is_library, .. }| {
        // Either may stand in for a lost file, but never for a file that is there and wrong.
        let fit = if file.is_backup() || file.is_starter { fit.min(Fit::Similar) } else { fit };
        (Reverse(fit), file.testing, is_library, file.rank(&wanted.target.modules))
    });
    contenders
}

fn fit(file: &Candidate, wanted: &Wanted) -> Option<Fit> {
    let Target { modules, function, .. } = &wanted.target;
    let has_content = match function {
        Some(function) => file.line_of(&function.name).is_some(),
        None if wanted.is_started_for(file) => {
            !file.outline.provides.is_disjoint(&wanted.helpers_use)
        }
        None => wanted.is_run && file.outline.has_main,
    };
    let is_named = file.testing != Testing::Surely
        && modules.iter().any(|module| stem_mentions(file.source.file_name(), module));
    let is_module = if file.has_classes() {
        modules.iter().any(|module| file.declares(module))
    } else {
        is_named
    };
    if is_module && has_content {
        return Some(Fit::Whole);
    }
    if is_module && file.has_classes() {
        return Some(Fit::Class);
    }
    // Any program has a main, so another problem's must not stand in for a missing one.
    if function.is_none() && file.is_spoken_for && !is_named && !modules.is_empty() {
        return None;
    }
    if has_content {
        // A test is the program only where no file is even named for it.
        let is_test = function.is_none() && file.testing == Testing::Surely;
        return Some(if is_test { Fit::FileName } else { Fit::Content });
    }
    if is_named {
        return Some(Fit::FileName);
    }
    if function.is_none() && wanted.expression_words.iter().any(|word| file.defines(word)) {
        return Some(Fit::Similar);
    }
    if file.has_classes() && !modules.is_empty() {
        return None;
    }
    let names = file.outline.functions.iter().map(|own| own.name.as_str());
    match function {
        Some(function) if text::closest(&function.name, names).is_some() => Some(Fit::Similar),
        _ => Some(Fit::Possible),
    }
}

fn doubts(chosen: &Contender, contenders: &[Contender], wanted: &Wanted) -> Vec<Flag> {
    let (file, modules) = (chosen.file, &wanted.target.modules);
    let rivals = contenders.iter().filter(|other| has_as_good_a_claim(other, chosen, wanted));
    let rivals: Vec<&Candidate> = rivals.map(|other| other.file).collect();
    let mut flags = Vec::from_iter(file.rivalry(&rivals, modules));
    if chosen.fit == Fit::Content
        && file.has_classes()
        && let Some(class) = modules.first()
    {
        let reason =
            format!("There is no class {class}, so the code in {} was graded.", file.shown());
        flags.push(Flag::new(FlagKind::NearMiss, reason));
    }
    if modules.iter().filter(|module| file.declares(module)).count() > 1 {
        let reason =
            format!("{} declares more than one of {}.", file.shown(), modules.join(" and "));
        flags.push(Flag::new(FlagKind::Candidates, reason));
    }
    flags.extend(file.backup_doubt());
    flags
}

fn has_as_good_a_claim(other: &Contender, chosen: &Contender, wanted: &Wanted) -> bool {
    if wanted.target.function.is_none() {
        if other.fit != chosen.fit {
            return false;
        }
        if wanted.is_started_for(chosen.file) && chosen.fit >= Fit::Content {
            // Files that give the helper different things are parts of one answer.
            let mut both = other.file.outline.provides.intersection(&chosen.file.outline.provides);
            return both.any(|name| wanted.helpers_use.contains(name));
        }
        return other.is_library == chosen.is_library;
    }
    // A function may hand its work to one of the same name in a file that it uses.
    let is_delegate = chosen.fit != Fit::Class && chosen.file.uses(other.file);
    other.fit >= Fit::Content && !is_delegate
}

fn name_repair(chosen: &Contender, modules: &[String]) -> Option<String> {
    let file = chosen.file;
    let stem = file.source.file_name().base();
    // A class's file must have its very name; any other may follow its language's style.
    let has_modules_stem = modules
        .iter()
        .any(|module| if file.has_classes() { module == stem } else { fold(module) == fold(stem) });
    let is_well_named =
        file.style <= NameStyle::Notebook && (modules.is_empty() || has_modules_stem);
    if is_well_named || chosen.fit < Fit::FileName {
        return None;
    }
    let role = modules.first().map_or("source code", String::as_str);
    Some(format!("{}: read as {role}, despite its name", file.shown()))
}
