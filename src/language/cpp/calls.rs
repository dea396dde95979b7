//! Builds one library for all the functions that plans take from the same files.

use super::declarations::CppFunction;
use super::declarator::CppParameter;
use super::files::CppFiles;
use super::glue::{self, CppCall};
use super::linking::CppLinker;
use super::roles::CppRole;
use super::{roles, types};
use crate::language::c_family::tokens::tokens;
use crate::language::plan::{Plan, Product};
use crate::language::shared::naming::{self, WantedName};
use crate::language::shared::similar_names::Likeness;
use crate::language::source::Definition;
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use crate::value::Signature;
use std::collections::BTreeSet;

const GLUE: &str = "fairmark_calls.hpp";
/// Of one function, each of which may take a run of the compiler.
const MOST_WAYS: usize = 6;

/// A function that was found.
struct Callee {
    /// Its plan's position among those that are built together.
    number: usize,
    name: String,
    file: usize,
    /// Code that may call it, the likeliest first.
    ways: Vec<String>,
    /// What to say if none of them compiles.
    mismatch: Obstacle,
}

enum LibraryFailure {
    /// The calls do not fit the code.
    Mismatch,
    Other(Obstacle),
}

pub fn build(plans: &[&Plan], linker: &CppLinker) -> BuildResult<Vec<Result<Entry, Obstacle>>> {
    let found: Vec<_> =
        plans.iter().enumerate().map(|(at, plan)| find(plan, at, linker.files)).collect();
    let all: Vec<_> = found.iter().flatten().map(|callee| (callee, &callee.ways[0])).collect();
    let is_one_file = all.iter().all(|(callee, _)| callee.file == all[0].0.file);
    let shared = if all.len() > 1 && is_one_file { library(&all, linker)?.ok() } else { None };
    // A file that does not compile may well have been misread, so its errors come first.
    let mut own_errors = None;
    if shared.is_none() && (all.len() != 1 || found.len() > 1) {
        own_errors = errors_in(all.first().map_or(0, |(callee, _)| callee.file), linker)?;
    }
    let mut entries = Vec::new();
    for callee in &found {
        entries.push(match (callee, &shared, &own_errors) {
            (Ok(callee), Some(library), _) => Ok(linker.driver_entry(library, callee.number)),
            (Ok(callee), _, Some(obstacle)) if is_one_file && callee.file == all[0].0.file => {
                Err(obstacle.clone())
            }
            (Ok(callee), _, _) => build_alone(callee, linker)?,
            (Err(obstacle), _, _) => Err(own_errors.as_ref().unwrap_or(obstacle).clone()),
        });
    }
    Ok(entries)
}

fn errors_in(file: usize, linker: &CppLinker) -> BuildResult<Option<Obstacle>> {
    let text = including(&roots(file, linker), linker.files);
    let made = linker.compile_generated(&text, linker.recipe.is_united)?;
    Ok(made.err().map(|complaint| complaint.obstacle))
}

fn build_alone(callee: &Callee, linker: &CppLinker) -> BuildResult<Result<Entry, Obstacle>> {
    for way in &callee.ways {
        match library(&[(callee, way)], linker)? {
            Ok(library) => return Ok(Ok(linker.driver_entry(&library, callee.number))),
            Err(LibraryFailure::Other(obstacle)) => return Ok(Err(obstacle)),
            Err(LibraryFailure::Mismatch) => {}
        }
    }
    Ok(Err(callee.mismatch.clone()))
}

/// The files to include for a function of this one.
fn roots(file: usize, linker: &CppLinker) -> Vec<usize> {
    let mut roots = if linker.recipe.is_united { linker.files.units() } else { Vec::new() };
    roots.push(linker.files.way_into(file));
    roots
}

fn including(roots: &[usize], files: &CppFiles) -> String {
    roots.iter().map(|file| files.include_line(*file)).collect()
}

/// The functions are all of one file.
fn library(
    calls: &[(&Callee, &String)],
    linker: &CppLinker,
) -> BuildResult<Result<String, LibraryFailure>> {
    let files = linker.files;
    let mut code = "#pragma GCC system_header\n".to_owned();
    // A macro may have renamed a function, but must do nothing else to this code.
    let macros = files.declared.iter().flat_map(|declared| &declared.macros);
    let macros = macros.filter(|name| calls.iter().all(|(callee, _)| callee.name != **name));
    code.extend(macros.map(|name| format!("#undef {name}\n")));
    code += &glue::opening(files);
    code.extend(calls.iter().map(|(_, way)| way.as_str()));
    code += &glue::closing(calls.iter().map(|(callee, _)| callee.number));
    files.workspace.save(GLUE, code)?;
    let roots = roots(calls[0].0.file, linker);
    let text = format!("{}#include \"{GLUE}\"\n", including(&roots, files));
    let object = match linker.compile_generated(&text, linker.recipe.is_united)? {
        Ok(object) => object,
        Err(complaint) if complaint.obstacle.at.is_empty() && !complaint.errors.is_empty() => {
            let is_ours = complaint.errors.iter().all(|it| it.place_in(files.workspace).is_none());
            let other = LibraryFailure::Other(complaint.obstacle);
            return Ok(Err(if is_ours { LibraryFailure::Mismatch } else { other }));
        }
        Err(complaint) => return Ok(Err(LibraryFailure::Other(complaint.obstacle))),
    };
    let linked = linker.link(object, &files.reach(roots), Product::Calls)?;
    Ok(linked.map_err(|complaint| LibraryFailure::Other(linker.explain_link(complaint))))
}

fn find(plan: &Plan, number: usize, files: &CppFiles) -> Result<Callee, Obstacle> {
    let signature = plan.function.as_ref().ok_or_else(|| naming::calls_need_a_function("C++"))?;
    let mut kinds = signature.parameters.iter().map(|it| &it.kind).chain([&signature.returns]);
    if let Some(kind) = kinds.find(|kind| types::has_big_integer(kind)) {
        let message = format!("The rubric's type {kind} has no form in C++.");
        return Err(Obstacle::new(ObstacleKind::Undecided, message));
    }
    let wanted = WantedName::new(&signature.name, &naming::SNAKE_CASE);
    let named = files.functions().filter(|(_, function)| wanted.accepts(&function.name));
    let named: Vec<(usize, &CppFunction)> = named.collect();
    let members = named.iter().filter(|(_, it)| it.is_in_class && !it.is_static);
    let with_objects: BTreeSet<_> = members.map(|(_, it)| (it.owner(), &it.name)).collect();
    let needs_object = |it: &CppFunction| with_objects.contains(&(it.owner(), &it.name));
    let defined = named.iter().copied().filter(|(_, function)| function.body.is_some());
    let best =
        defined.min_by_key(|(_, it)| (needs_object(it), it.name != wanted.styled, it.owners.len()));
    let Some((file, first)) = best else { return unseen(plan, signature, number, files) };
    let at = files.place(file, first.line);
    if needs_object(first) {
        let story = format!(
            "defines {} as a method of {}, but it must be static or outside the class.",
            first.name,
            first.owner()
        );
        let remedy = Some(Box::new(Remedy::Detach { name: first.name.clone() }));
        return Err(Obstacle { remedy, ..naming::near_miss(at, &story) });
    }
    let is_overload = |it: &&CppFunction| it.name == first.name && it.owner() == first.owner();
    let overloads: Vec<_> = named.iter().map(|(_, it)| *it).filter(is_overload).collect();
    let mismatch = naming::mistyped(
        at,
        &files.header_of(file, first),
        &types::prototype(signature, &first.name),
    );
    let ways = ways_to_call(signature, &overloads, number);
    if ways.is_empty() {
        return Err(mismatch);
    }
    Ok(Callee { number, name: first.name.clone(), file, ways, mismatch })
}

/// `overloads` has prototypes too, since a default argument may be given there.
fn ways_to_call(signature: &Signature, overloads: &[&CppFunction], number: usize) -> Vec<String> {
    let mut definitions: Vec<_> = overloads.iter().filter(|it| it.body.is_some()).collect();
    definitions.sort_by_key(|function| function.parameters.len());
    let has_template = overloads.iter().any(|function| function.is_template);
    let mut ways = Vec::new();
    for &&function in definitions.iter().take(4 * MOST_WAYS) {
        let alike =
            || overloads.iter().filter(|it| it.parameters.len() == function.parameters.len());
        let required =
            |it: &&CppFunction| it.parameters.iter().filter(|it| !it.has_default).count();
        let least = alike().map(required).min().unwrap_or(0);
        let Some(roles) = roles::assign(signature, function, least) else { continue };
        let call = CppCall { signature, function, roles, number };
        let is_alone = !has_template && alike().filter(|it| it.body.is_some()).count() == 1;
        // Two with the same types lie in different branches of an `#ifdef`.
        let kinds =
            |it: &&CppFunction| it.parameters.iter().map(|it| it.kind.clone()).collect::<Vec<_>>();
        if is_alone || (!has_template && alike().map(kinds).collect::<BTreeSet<_>>().len() == 1) {
            ways.push(call.with_own_types());
        }
        if !is_alone {
            ways.extend(types::NUMBER_NAMES.map(|numbers| call.with_natural_types(numbers)));
        }
    }
    let mut seen = BTreeSet::new();
    ways.retain(|way| seen.insert(way.clone()));
    ways.truncate(MOST_WAYS);
    ways
}

/// Where the syntax tree shows no such function, the name may still be one that can be called: a
/// macro's, a lambda's, or one in text that the grammar could not read.
fn unseen(
    plan: &Plan,
    signature: &Signature,
    number: usize,
    files: &CppFiles,
) -> Result<Callee, Obstacle> {
    let wanted = WantedName::new(&signature.name, &naming::SNAKE_CASE);
    let (declared, path) = (&files.declared[0], files.workspace.name_of(0));
    let is_other = |name: &&str| {
        declared.names.get(*name).is_some_and(|outer| outer.is_defined)
            || declared.macros.contains(*name)
            || (!declared.is_clean && tokens(&files.texts[0]).any(|token| token.text == *name))
    };
    let Some(name) = wanted.spellings().into_iter().find(is_other) else {
        let defined: Vec<_> =
            declared.definitions().map(|it| Definition::new(&it.name, it.line)).collect();
        return Err(wanted.missing(plan, path, &defined, Likeness::Loose));
    };
    let parameters = signature.parameters.iter().map(|_| CppParameter::default()).collect();
    let function = &CppFunction { name: name.to_owned(), parameters, ..CppFunction::default() };
    let roles = (0..signature.parameters.len()).map(CppRole::Argument).collect();
    let call = CppCall { signature, function, roles, number };
    let ways = vec![call.with_own_types(), call.with_natural_types(types::NUMBER_NAMES[0])];
    let message = format!("{path} compiles, but its function could not be called.");
    let mismatch = Obstacle::new(ObstacleKind::Undecided, message);
    Ok(Callee { number, name: name.to_owned(), file: 0, ways, mismatch })
}
