//! The rule `no-calls`: the named library functions may not be used, under any alias.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode, ResolvedUse};
use crate::error::Result;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::syntax::ScopeId;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    Ok(forbidden::check(required, run, runner, find))
}

/// A rubric writes `list.sort` for a method of a built-in type. Any other owner, as in
/// `String.split`, could only be confirmed by knowing the value's type.
const BUILT_IN_OWNERS: [&str; 4] = ["list", "str", "dict", "set"];

enum CallMatch {
    Yes,
    No,
    /// The answer turns on the type of a value.
    Unknown,
}

pub fn find(code: &JudgedCode, names: &[String], breaches: &mut Breaches) {
    for resolved in code.uses() {
        // Where functions are values, one can be passed or renamed and then called by another name.
        let may_be_passed = !code.names.methods_are_apart && !resolved.meaning.on_value;
        if !resolved.used.called && !may_be_passed {
            continue;
        }
        let at = code.place(resolved.from, resolved.used.line);
        for name in names {
            match call_match(code, &resolved, &(code.names.split_function)(name)) {
                CallMatch::Yes => breaches.add(at.clone(), &format!("a call to {name}")),
                CallMatch::Unknown => {
                    breaches.doubt(at.clone(), &format!("may or may not call {name}"))
                }
                CallMatch::No => {}
            }
        }
    }
}

fn call_match(
    code: &JudgedCode,
    ResolvedUse { used, meaning, .. }: &ResolvedUse,
    forbidden: &[String],
) -> CallMatch {
    if !meaning.on_value {
        let mut provided = meaning.own.iter().filter(|id| code.parsed.is_provided(**id));
        let is_named = meaning.outside.iter().any(|path| names_function(path, forbidden))
            || provided.any(|id| names_function(&full_name(code, *id), forbidden));
        return if is_named { CallMatch::Yes } else { CallMatch::No };
    }
    let Some((method, owners)) = forbidden.split_last() else { return CallMatch::No };
    if used.path.last() != Some(method) {
        return CallMatch::No;
    }
    let may_be_students_own = meaning.methods.iter().any(|id| code.scopes.contains(id));
    let is_built_in = owners.iter().all(|owner| BUILT_IN_OWNERS.contains(&owner.as_str()));
    if is_built_in && !may_be_students_own { CallMatch::Yes } else { CallMatch::Unknown }
}

/// That of something that the course provides, which is a library to the student.
fn full_name(code: &JudgedCode, id: ScopeId) -> Vec<String> {
    let name = |id: ScopeId| match &code.program.scope(id).name {
        _ if id.is_file() => code.parsed.sources[id.file].file_name().module().to_owned(),
        name => name.clone(),
    };
    let mut path: Vec<String> = code.program.ancestors(id).map(name).collect();
    path.reverse();
    path
}

/// A class's name forbids its constructor too, which a path spells `new`.
fn names_function(path: &[String], forbidden: &[String]) -> bool {
    match path.split_last() {
        Some((last, class)) if last == "new" && class.ends_with(forbidden) => true,
        _ => path.ends_with(forbidden),
    }
}
