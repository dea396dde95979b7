//! The other files that a target's own file needs. Only these are built with it, so that a broken
//! file elsewhere costs nothing.

use super::candidate::{Candidate, Testing};
use crate::language::MOST_FILES;
use crate::results::Flag;
use std::collections::{BTreeSet, HashMap};

pub struct Dependencies {
    /// Places among the candidates, starting with the roots.
    pub files: Vec<usize>,
    /// One for each name that several different files provide.
    pub flags: Vec<Flag>,
}

impl Dependencies {
    pub fn own_files<'a>(
        &self,
        candidates: &'a [Candidate],
    ) -> impl Iterator<Item = &'a Candidate> {
        self.files.iter().map(|index| &candidates[*index]).filter(|file| !file.source.is_provided)
    }
}

/// Which files provide each name, in each language.
pub struct Providers<'a> {
    candidates: &'a [Candidate],
    /// The files of a name are a run of this, which is sorted.
    names: Vec<(&'a str, usize)>,
}

impl<'a> Providers<'a> {
    pub fn among(candidates: &'a [Candidate]) -> Self {
        let mut names = Vec::new();
        for (index, file) in candidates.iter().enumerate() {
            names.extend(file.outline.provides.iter().map(|name| (name.as_str(), index)));
        }
        names.sort_unstable();
        Self { candidates, names }
    }

    fn of(&self, name: &str, user: &Candidate) -> impl Iterator<Item = usize> {
        let start = self.names.partition_point(|(other, _)| *other < name);
        let files = self.names[start..].iter().take_while(move |(other, _)| *other == name);
        let files = files.map(|(_, index)| *index);
        files.filter(|index| self.candidates[*index].language.name == user.language.name)
    }

    /// For each name that `user` uses, the first other file that provides it.
    pub fn used_by(&self, user: &'a Candidate) -> impl Iterator<Item = &'a Candidate> {
        user.outline.uses.iter().filter_map(move |name| {
            let mut files = self.of(name, user).map(|index| &self.candidates[index]);
            files.find(|file| file.source.path != user.source.path)
        })
    }

    /// The files that some other file uses, which is not merely a test of them.
    pub fn libraries(&self) -> BTreeSet<usize> {
        let mut users = HashMap::new();
        for user in self
            .candidates
            .iter()
            .filter(|user| user.testing == Testing::No && !user.source.is_provided)
        {
            let provided = user.needs().filter(|name| self.has(name));
            users.extend(provided.map(|name| ((name, &user.language.name), user)));
        }
        users.into_iter().flat_map(|((name, _), user)| self.of(name, user)).collect()
    }

    fn has(&self, name: &str) -> bool {
        self.names.binary_search_by_key(&name, |(other, _)| other).is_ok()
    }
}

/// The program that uses `root`, for a file that has no `main` of its own.
pub fn program_using(candidates: &[Candidate], root: &Candidate) -> Option<usize> {
    // A class that is asked for by name must hold its own main.
    if root.outline.has_main || root.has_classes() {
        return None;
    }
    let mut programs: Vec<usize> = (0..candidates.len()).collect();
    programs.retain(|index| {
        let file = &candidates[*index];
        file.outline.has_main && !file.source.is_provided && file.uses(root)
    });
    programs
        .into_iter()
        .min_by_key(|index| (candidates[*index].testing, candidates[*index].rank(&[])))
}

/// Adds one provider for each name that the files, or the instructor's helpers, use and lack.
///
/// This is no plain walk of a graph: a file that was taken for one name also settles the others
/// that it provides, and so keeps their rivals out. It stops once it has more than [`MOST_FILES`].
pub fn close_over(
    providers: &Providers,
    roots: Vec<usize>,
    helpers_use: &BTreeSet<String>,
) -> Dependencies {
    let candidates = providers.candidates;
    let provided_by = |index: &usize| &candidates[*index].outline.provides;
    let mut provided: BTreeSet<&String> = roots.iter().flat_map(provided_by).collect();
    let mut found = Dependencies { files: roots, flags: Vec::new() };
    let mut next = 0;
    while let Some(index) = found.files.get(next) {
        let user = &candidates[*index];
        next += 1;
        for name in user.outline.uses.iter().chain(helpers_use) {
            if provided.contains(name) || found.files.len() > MOST_FILES {
                continue;
            }
            let likeliest = likeliest_first(providers, name, user);
            if let Some(best) = likeliest.first() {
                let all: Vec<&Candidate> =
                    likeliest.iter().map(|index| &candidates[*index]).collect();
                found.flags.extend(candidates[*best].rivalry(&all, std::slice::from_ref(name)));
                found.files.push(*best);
                provided.extend(provided_by(best));
            }
        }
    }
    found
}

/// The files that provide a name.
fn likeliest_first(providers: &Providers, name: &String, user: &Candidate) -> Vec<usize> {
    let mut files: Vec<usize> = providers.of(name, user).collect();
    // On the student's own machine, an import never meant a notebook.
    files.retain(|index| user.source.is_provided || !providers.candidates[*index].is_notebook());
    files.sort_by_cached_key(|index| {
        let other = &providers.candidates[*index];
        let is_elsewhere = other.source.file_name().folder() != user.source.file_name().folder();
        let rank = other.rank(std::slice::from_ref(name));
        (
            !other.source.is_provided,
            other.is_backup(),
            other.is_starter,
            other.testing,
            is_elsewhere,
            rank,
        )
    });
    files
}
