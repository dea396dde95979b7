//! Chooses the files for a problem of rules that names none, in a rubric that grades no others.

use super::candidate::Candidate;
use super::located::{Located, not_found};
use super::naming::stem_mentions;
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
    let chosen = kept.iter().copied().chain(given).filter(|it| it.language.name == *language);
    let mut located = Located::from_files(chosen)?;
    for file in &kept {
        let is_rival = |other: &&Candidate| !other.source.is_provided && has_same_name(other, file);
        located
            .flags
            .extend(file.rivalry(&Vec::from_iter(candidates.iter().filter(is_rival)), &[]));
    }
    Ok(located)
}

/// As a second download of a file has, or its notebook.
fn has_same_name(file: &Candidate, other: &Candidate) -> bool {
    let (name, others) = (file.source.file_name(), other.source.file_name());
    is_same_kind(file, other)
        && name.dotted_module() == others.dotted_module()
        && name.folder() == others.folder()
}

fn is_same_kind(file: &Candidate, other: &Candidate) -> bool {
    let [ending, others] = [file, other].map(|it| it.source.file_name().own_ending());
    ending == others || file.is_notebook() != other.is_notebook()
}

fn is_version_of(file: &Candidate, other: &Candidate, is_old: bool) -> bool {
    // A name such as `deep_copy` only looks like an old draft's.
    let shares_a_name = || {
        let mut functions = other.outline.functions.iter().filter(|it| it.name != "main");
        stem_mentions(file.source.file_name(), other.source.file_name().module())
            || functions.any(|it| file.line_of(&it.name).is_some())
    };
    !file.differs_from(other)
        || has_same_name(file, other)
        || (is_old && is_same_kind(file, other) && shares_a_name())
}
