//! The rule `no-imports`: the judged code may not rely on the named libraries.

use super::finding::RuleFinding;
use super::forbidden::{self, Breaches, JudgedCode, ResolvedUse};
use crate::error::Result;
use crate::groups::ProblemRun;
use crate::rubric::Requirement;
use crate::run::Runner;
use crate::syntax::{Import, ScopeId};
use std::collections::BTreeSet;
use std::ptr;

pub fn check(required: &Requirement, run: &ProblemRun, runner: &mut Runner) -> Result<RuleFinding> {
    Ok(forbidden::check(required, run, runner, find))
}

pub fn find(code: &JudgedCode, names: &[String], breaches: &mut Breaches) {
    let used: BTreeSet<*const Import> =
        code.uses().filter_map(|resolved| resolved.meaning.import.map(ptr::from_ref)).collect();
    let files: BTreeSet<usize> = code.scopes.iter().map(|id| id.file).collect();
    for name in names {
        let library = (code.names.split_library)(name);
        if library.is_empty() {
            continue;
        }
        let mut is_imported = false;
        for &file in &files {
            for import in code.program.imports(file) {
                if (code.names.is_in_library)(&import.path, &library)
                    && serves(code, &used, file, import)
                {
                    breaches.add(
                        code.place(ScopeId::of_file(file), import.line),
                        &format!("an import of {name}"),
                    );
                    is_imported = true;
                }
            }
        }
        if !is_imported
            && let Some(first) = code.uses().find(|resolved| reaches(code, resolved, &library))
        {
            breaches.add(code.place(first.from, first.used.line), &format!("a use of {name}"));
        }
    }
}

/// Whether an import is there for the judged code, and not just for another problem's.
fn serves(code: &JudgedCode, used: &BTreeSet<*const Import>, file: usize, import: &Import) -> bool {
    let is_at_top_level = import.scope == 0;
    // What `*` and `#include` bring in is not known, so they count for the whole file.
    if code.is_whole || (is_at_top_level && import.binds.is_none()) {
        return true;
    }
    if !is_at_top_level && code.scopes.contains(&ScopeId { file, index: import.scope }) {
        return true;
    }
    used.contains(&ptr::from_ref(import))
}

/// Whether a use gets at the library with no import of its own: by its full name, or through an
/// import of its parent.
fn reaches(
    code: &JudgedCode,
    ResolvedUse { meaning, .. }: &ResolvedUse,
    library: &[String],
) -> bool {
    (code.names.libraries_need_no_import || meaning.import.is_some())
        && meaning.outside.iter().any(|path| (code.names.is_in_library)(path, library))
}
