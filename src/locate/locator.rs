//! Locates all of a rubric's targets in one submission.

use super::candidate::Candidate;
use super::copies::ReplacedCopy;
use super::dependencies::Providers;
use super::located::{Located, not_found};
use super::own_tests;
use super::provided::ProvidedSet;
use super::reading::SourceGate;
use super::script_needs::ScriptNeeds;
use super::wanted::Wanted;
use super::{choose, every_file, placing, provided_program, scenarios};
use crate::intake::{Submission, SubmittedFile};
use crate::language::{Language, Product};
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::rubric::{Target, TargetId, TargetUse};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Listing a file may take a process of its own.
const MOST_SHOWN_UNUSED: usize = 100;

/// What is the same for every submission.
pub struct Locator {
    gate: SourceGate,
    wanted: Vec<Wanted>,
    starter: Vec<Candidate>,
    provided: Vec<ProvidedSet>,
}

/// A submission's source files, and which of them each target has.
pub struct LocatedSubmission {
    candidates: Vec<Candidate>,
    /// In the rubric's order.
    targets: Vec<(TargetId, Result<Located, Obstacle>)>,
    /// The paths of the files that some target uses.
    used: BTreeSet<String>,
    /// The student's copies of each target's provided files.
    replaced: Vec<(TargetId, ReplacedCopy)>,
}

impl Locator {
    pub fn new(languages: &[Arc<Language>], uses: &[TargetUse], starters: &[Submission]) -> Self {
        let course_gate = SourceGate::new(languages, Vec::new(), Vec::new());
        let mut wanted = Vec::new();
        let (mut listed, mut provided) = (Vec::new(), Vec::new());
        for used in uses {
            let files = &used.target.provided;
            if !files.is_empty() && !listed.contains(&files) {
                listed.push(files);
                provided.push(ProvidedSet::read(files, languages));
            }
            let position = listed.iter().position(|other| *other == files);
            let helpers = read_helpers(&used.target, &course_gate);
            let programs = helpers.iter().filter(|helper| helper.can_start_others());
            wanted.push(Wanted {
                target: used.target.clone(),
                is_run: used.products.contains(&Product::Program),
                is_called: used.products.contains(&Product::Calls),
                expression_words: used.expression_words.clone(),
                provided: position,
                started_by_helper: programs.map(|helper| helper.language.name.clone()).collect(),
                suite: used.suite.clone(),
                takes_every_file: used.takes_every_file,
                scripts: script_needs(used, languages, position.map(|at| &provided[at])),
                helpers_use: names_that_helpers_need(helpers),
            });
        }
        let modules = uses.iter().flat_map(|used| used.target.modules.clone()).collect();
        let functions = uses.iter().flat_map(|used| &used.target.function);
        let functions = functions.map(|function| function.name.clone()).collect();
        Self {
            gate: SourceGate::new(languages, modules, functions),
            wanted,
            provided,
            starter: starters.iter().flat_map(|starter| course_gate.read(&starter.files)).collect(),
        }
    }

    /// The source files that students were given to start from.
    pub fn starter(&self) -> &[Candidate] {
        &self.starter
    }

    pub fn locate(&self, submission: &Submission) -> LocatedSubmission {
        let mut candidates = self.gate.read(&submission.files);
        for candidate in &mut candidates {
            candidate.is_starter = self.starter.iter().any(|given| !given.differs_from(candidate));
        }
        own_tests::mark(&mut candidates, self.gate.modules());
        let pools: Vec<_> =
            self.provided.iter().map(|set| set.pool(submission, &candidates)).collect();
        let in_pools: Vec<_> =
            pools.iter().map(|pool| Providers::among(&pool.candidates)).collect();
        let providers = Providers::among(&candidates);
        let (mut targets, mut replaced) = (Vec::new(), Vec::new());
        for wanted in &self.wanted {
            let id = wanted.target.id;
            let Some(at) = wanted.provided else {
                targets.push((id, find(&candidates, &providers, wanted)));
                continue;
            };
            let mut found = find(&pools[at].candidates, &in_pools[at], wanted);
            if let Ok(located) = &mut found {
                placing::place_provided(located, &pools[at].replaced);
                located.libraries = self.provided[at].libraries_for(&located.language);
                located.provided_data.clone_from(&pools[at].data);
            }
            replaced.extend(pools[at].replaced.iter().map(|copy| (id, copy.clone())));
            targets.push((id, found));
        }
        let sources = targets.iter().flat_map(|(_, outcome)| outcome).flat_map(|it| &it.sources);
        let used: BTreeSet<_> =
            sources.filter(|file| !file.is_provided).map(|file| file.path.clone()).collect();
        // One problem's `main` may be provided, and another's be the student's to write.
        replaced.retain(|(_, copy)| copy.class.is_some() || !used.contains(&copy.path));
        // A header may have been read in two languages, and is still one file.
        candidates.dedup_by(|one, other| one.source.path == other.source.path);
        LocatedSubmission { candidates, targets, used, replaced }
    }
}

/// A product for which nothing is found is built from the files of one for which something is.
fn find(files: &[Candidate], providers: &Providers, wanted: &Wanted) -> Result<Located, Obstacle> {
    if wanted.takes_every_file {
        return every_file::find(files);
    }
    let has_scripts = !wanted.scripts.is_empty();
    let driven = wanted.is_run.then(|| provided_program::find(files, providers, wanted)).flatten();
    let is_direct = wanted.is_called || (driven.is_none() && (wanted.is_run || !has_scripts));
    let found = [
        is_direct.then(|| choose::find(files, providers, wanted)),
        driven,
        has_scripts.then(|| scenarios::find(files, providers, wanted)),
    ];
    let merged = found.into_iter().flatten().reduce(|first, next| match (first, next) {
        (Ok(first), Ok(next)) => Ok(first.merged_with(next)),
        (Err(_), Ok(next)) => Ok(next),
        (first, Err(_)) => first,
    });
    merged.unwrap_or_else(|| Err(not_found(&wanted.target.modules, None)))
}

fn script_needs(
    used: &TargetUse,
    languages: &[Arc<Language>],
    provided: Option<&ProvidedSet>,
) -> BTreeMap<String, Vec<ScriptNeeds>> {
    let each = languages.iter().filter_map(|language| {
        if let Some(suite) = &used.suite {
            let mut needs = ScriptNeeds::of_suite(suite, language);
            for (set, file) in
                provided.iter().flat_map(|set| suite.sources.iter().map(move |it| (set, it)))
            {
                needs.imported.extend(set.also_used_by(&file.text, language));
            }
            let is_tested = used.suite_languages.contains(&language.name);
            return is_tested.then(|| (language.name.clone(), vec![needs]));
        }
        let scripts = used.scripts.get(&language.name)?.iter();
        let needs = scripts.map(|script| {
            let mut needs = ScriptNeeds::of(script, language);
            let included = provided.map(|set| set.also_used_by(&script.preamble, language));
            needs.imported.extend(included.unwrap_or_default());
            needs
        });
        Some((language.name.clone(), needs.collect()))
    });
    each.collect()
}

fn read_helpers(target: &Target, gate: &SourceGate) -> Vec<Candidate> {
    let mut helpers = Vec::new();
    for helper in &target.helpers {
        let bytes = helper.text.as_bytes().to_vec();
        helpers.extend(gate.read(&[SubmittedFile { path: helper.name.clone(), bytes }]));
    }
    helpers
}

/// The names that they use and do not define, in any of the languages.
fn names_that_helpers_need(helpers: Vec<Candidate>) -> BTreeSet<String> {
    let (mut used, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for helper in helpers {
        used.extend(helper.outline.uses);
        defined.extend(helper.outline.provides);
    }
    &used - &defined
}

impl LocatedSubmission {
    pub fn code_of(&self, target: &Target) -> Option<&Located> {
        self.outcome(target)?.as_ref().ok()
    }

    /// Where its function is defined, or else the top of its file.
    pub fn place_of(&self, target: &Target) -> Option<Location> {
        let located = self.code_of(target)?;
        located.definition.clone().or_else(|| located.top())
    }

    /// As [`Self::place_of`], for any function in the target's files.
    pub fn place_of_function(&self, target: &Target, name: &str) -> Option<Location> {
        let located = self.code_of(target)?;
        let defined = located.sources.iter().filter(|own| !own.is_provided).find_map(|own| {
            let file = self.candidates.iter().find(|file| file.source.path == own.path)?;
            Some(Location::new(&own.path, file.line_of(name)?))
        });
        defined.or_else(|| located.top())
    }

    /// Why the target has no code.
    pub fn obstacle(&self, target: &Target) -> Option<&Obstacle> {
        self.outcome(target)?.as_ref().err()
    }

    fn outcome(&self, target: &Target) -> Option<&Result<Located, Obstacle>> {
        self.targets.iter().find(|(id, _)| *id == target.id).map(|(_, outcome)| outcome)
    }

    /// Whether some target has no file at all.
    pub fn lacks_code(&self) -> bool {
        let mut obstacles = self.targets.iter().filter_map(|(_, outcome)| outcome.as_ref().err());
        obstacles.any(|obstacle| obstacle.kind == ObstacleKind::NotFound)
    }

    /// Says which file is past a limit on source, if one is that the student may have meant.
    pub fn first_unread(&self) -> Option<String> {
        let mut files = self.source_files();
        files.find_map(|file| Some(format!("{} {}", file.shown(), file.unread?)))
    }

    /// Whether some target uses the file at this path.
    pub fn is_used(&self, path: &str) -> bool {
        self.used.contains(path)
    }

    /// Whether the file is used, or a provided file has taken its place.
    pub fn is_accounted_for(&self, path: &str) -> bool {
        self.is_used(path) || self.replaced.iter().any(|(_, copy)| copy.path == path)
    }

    /// The student's copies of provided files.
    pub fn replaced(&self) -> impl Iterator<Item = &ReplacedCopy> {
        self.replaced.iter().map(|(_, copy)| copy)
    }

    pub fn replaced_for(&self, target: TargetId) -> impl Iterator<Item = &ReplacedCopy> {
        self.replaced.iter().filter(move |(id, _)| *id == target).map(|(_, copy)| copy)
    }

    /// Every source file, but for backups and empty files that nothing uses.
    pub fn source_files(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|file| !file.is_spare() || self.is_used(&file.source.path))
    }

    /// The files that are graded, or the first of the source files if none is.
    pub fn files_to_show(&self) -> Vec<&Candidate> {
        let used: Vec<_> =
            self.candidates.iter().filter(|file| self.is_used(&file.source.path)).collect();
        let read = self.candidates.iter().filter(|file| file.unread.is_none());
        if used.is_empty() { read.take(MOST_SHOWN_UNUSED).collect() } else { used }
    }
}
