//! The other files that a target's own file needs. Only these are built with it, so that a broken
//! file elsewhere costs nothing.

use super::candidate::Candidate;
use crate::results::Flag;
use std::collections::BTreeSet;

pub struct Dependencies {
    /// Places among the candidates, starting with the roots.
    pub files: Vec<usize>,
    /// One for each name that several different files provide.
    pub flags: Vec<Flag>,
}

/// The program that uses `root`, for a file that has no `main` of its own.
pub fn program_using(candidates: &[Candidate], root: &Candidate) -> Option<usize> {
    // A class that is asked for by name must hold its own main.
    if root.outline.has_main || root.has_classes() {
        return None;
    }
    let mut programs: Vec<usize> = (0..candidates.len()).collect();
    programs.retain(|index| candidates[*index].outline.has_main && candidates[*index].uses(root));
    programs.into_iter().min_by_key(|index| candidates[*index].rank(&[]))
}

/// Adds one provider for each name that the files, or the instructor's helpers, use and lack.
///
/// This is no plain walk of a graph: a file that was taken for one name also settles the others
/// that it provides, and so keeps their rivals out.
pub fn close_over(
    candidates: &[Candidate],
    roots: Vec<usize>,
    helpers_use: &BTreeSet<String>,
) -> Dependencies {
    let mut found = Dependencies { files: roots, flags: Vec::new() };
    let mut next = 0;
    while let Some(index) = found.files.get(next) {
        let user = &candidates[*index];
        next += 1;
        for name in user.outline.uses.iter().chain(helpers_use) {
            if found.files.iter().any(|taken| candidates[*taken].provides(name, user)) {
                continue;
            }
            let providers = providers(candidates, name, user);
            if let Some(&best) = providers.first() {
                let all: Vec<&Candidate> =
                    providers.iter().map(|index| &candidates[*index]).collect();
                found.flags.extend(candidates[best].rivalry(&all));
                found.files.push(best);
            }
        }
    }
    found
}

/// The files that provide a name, the likeliest first.
fn providers(candidates: &[Candidate], name: &String, user: &Candidate) -> Vec<usize> {
    let mut providers: Vec<usize> = (0..candidates.len()).collect();
    providers.retain(|index| candidates[*index].provides(name, user));
    providers.sort_by_cached_key(|index| {
        let other = &candidates[*index];
        let is_elsewhere = other.source.file_name().folder() != user.source.file_name().folder();
        (other.is_backup(), other.is_starter, is_elsewhere, other.rank(std::slice::from_ref(name)))
    });
    providers
}
