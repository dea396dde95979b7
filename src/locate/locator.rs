//! Locates all of a rubric's targets in one submission.

use super::candidate::Candidate;
use super::dependencies::Providers;
use super::located::Located;
use super::own_tests;
use super::reading::SourceGate;
use super::script_needs::ScriptNeeds;
use super::wanted::Wanted;
use super::{choose, scenarios};
use crate::intake::{Submission, SubmittedFile};
use crate::language::{Language, Product};
use crate::observation::{Obstacle, ObstacleKind};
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
}

/// A submission's source files, and which of them each target has.
pub struct LocatedSubmission {
    candidates: Vec<Candidate>,
    /// In the rubric's order.
    targets: Vec<(TargetId, Result<Located, Obstacle>)>,
    /// The paths of the files that some target uses.
    used: BTreeSet<String>,
}

impl Locator {
    pub fn new(languages: &[Arc<Language>], uses: &[TargetUse], starters: &[Submission]) -> Self {
        let course_gate = SourceGate::new(languages, Vec::new(), Vec::new());
        let mut wanted = Vec::new();
        for used in uses {
            let helpers = read_helpers(&used.target, &course_gate);
            let programs = helpers.iter().filter(|helper| helper.can_start_others());
            wanted.push(Wanted {
                target: used.target.clone(),
                is_run: used.products.contains(&Product::Program),
                has_other_cases: used.products.iter().any(|it| *it != Product::Scenarios),
                started_by_helper: programs.map(|helper| helper.language.name.clone()).collect(),
                scripts: script_needs(used, languages),
                helpers_use: names_that_helpers_need(helpers),
            });
        }
        let modules = uses.iter().flat_map(|used| used.target.modules.clone()).collect();
        let functions = uses.iter().flat_map(|used| &used.target.function);
        let functions = functions.map(|function| function.name.clone()).collect();
        Self {
            gate: SourceGate::new(languages, modules, functions),
            wanted,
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
        let providers = Providers::among(&candidates);
        let mut targets = Vec::new();
        for wanted in &self.wanted {
            targets.push((wanted.target.id, find(&candidates, &providers, wanted)));
        }
        let located = targets.iter().flat_map(|(_, outcome)| outcome);
        let used = located.flat_map(|code| &code.sources).map(|file| file.path.clone()).collect();
        LocatedSubmission { candidates, targets, used }
    }
}

fn find(files: &[Candidate], providers: &Providers, wanted: &Wanted) -> Result<Located, Obstacle> {
    if wanted.scripts.is_empty() {
        return choose::find(files, providers, wanted);
    }
    let for_scenarios = scenarios::find(files, providers, wanted);
    match (wanted.has_other_cases.then(|| choose::find(files, providers, wanted)), for_scenarios) {
        (Some(Ok(located)), Ok(found)) => Ok(located.with_scenarios(found)),
        (Some(Ok(located)), Err(_)) => Ok(located),
        (_, found) => found,
    }
}

fn script_needs(
    used: &TargetUse,
    languages: &[Arc<Language>],
) -> BTreeMap<String, Vec<ScriptNeeds>> {
    let each = languages.iter().filter_map(|language| {
        let scripts = used.scripts.get(&language.name)?.iter();
        let needs = scripts.map(|script| ScriptNeeds::of(script, language));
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
        files.find_map(|file| Some(format!("{} {}", file.shown(), file.unread.as_ref()?.limit)))
    }

    /// Whether some target uses the file at this path.
    pub fn is_used(&self, path: &str) -> bool {
        self.used.contains(path)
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
