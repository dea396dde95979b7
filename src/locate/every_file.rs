//! Chooses the files for a problem of rules that names none, in a rubric that grades no others.

use super::candidate::Candidate;
use super::located::{Located, not_found};
use crate::language::MOST_FILES;
use crate::observation::Obstacle;
use std::cmp::Reverse;

/// All of the student's in the language that they wrote most of, and one version of each.
pub fn find(candidates: &[Candidate]) -> Result<Located, Obstacle> {
    let mut files: Vec<&Candidate> =
        candidates.iter().filter(|file| !file.source.is_provided && !file.is_spare()).collect();
    files.sort_by_cached_key(|file| (file.is_starter, file.rank(&[])));
    let is_current = |file: &Candidate| !file.rank(&[]).looks_stale();
    let has_current = files.iter().any(|file| is_current(file) && file.is_own_work());
    let mut kept: Vec<&Candidate> = Vec::new();
    for file in files {
        let is_old = has_current && !is_current(file);
        if kept.len() <= MOST_FILES && !kept.iter().any(|other| is_version_of(file, other, is_old))
        {
            kept.push(file);
        }
    }
    let written_in = |language: &str| -> usize {
        let own = kept.iter().filter(|file| file.language.name == language && file.is_own_work());
        own.map(|file| file.source.text.len()).sum()
    };
    let first = kept.iter().min_by_key(|file| Reverse(written_in(&file.language.name)));
    let language = &first.ok_or_else(|| not_found(&[], None))?.language.name;
    let given = candidates.iter().filter(|file| file.source.is_provided);
    Located::from_files(
        kept.iter().copied().chain(given).filter(|it| it.language.name == *language),
    )
}

/// Whether it is a second download of `other`, its export or its notebook, or an old draft of it.
fn is_version_of(file: &Candidate, other: &Candidate, is_old: bool) -> bool {
    let (name, others) = (file.source.file_name(), other.source.file_name());
    let is_same_kind =
        name.own_ending() == others.own_ending() || file.is_notebook() != other.is_notebook();
    let is_same_name =
        name.dotted_module() == others.dotted_module() && name.folder() == others.folder();
    // A name such as `deep_copy` only looks like an old draft's.
    let shares_a_name = || {
        name.module().contains(others.module())
            || other
                .outline
                .functions
                .iter()
                .any(|it| it.name != "main" && file.line_of(&it.name).is_some())
    };
    !file.differs_from(other) || (is_same_kind && (is_same_name || (is_old && shares_a_name())))
}
