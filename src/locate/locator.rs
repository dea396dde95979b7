//! Locates all of a rubric's targets in one submission.

use super::candidate::Candidate;
use super::choose::{self, Located, Wanted};
use crate::intake::Submission;
use crate::language::{Language, Product};
use crate::observation::Obstacle;
use crate::rubric::{Target, TargetId, TargetUse};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What is the same for every submission.
pub struct Locator {
    languages: Vec<Arc<Language>>,
    wanted: Vec<Wanted>,
    /// Those of every target.
    modules: Vec<String>,
    starter: Vec<Candidate>,
}

/// A submission's source files, and which of them each target has.
pub struct LocatedSubmission {
    candidates: Vec<Candidate>,
    /// In the rubric's order.
    targets: Vec<(TargetId, Result<Located, Obstacle>)>,
}

impl Locator {
    pub fn new(languages: &[Arc<Language>], uses: &[TargetUse], starters: &[Submission]) -> Self {
        let mut wanted = Vec::new();
        for used in uses {
            wanted.push(Wanted {
                target: used.target.clone(),
                is_run: used.products.contains(&Product::Program),
                helpers_use: names_that_helpers_need(&used.target, languages),
            });
        }
        let starter_files = starters.iter().flat_map(|starter| &starter.files);
        Self {
            languages: languages.to_vec(),
            wanted,
            modules: uses.iter().flat_map(|used| used.target.modules.clone()).collect(),
            starter: starter_files
                .filter_map(|file| Candidate::read(&file.path, &file.bytes, languages, &[]))
                .collect(),
        }
    }

    /// The source files that students were given to start from.
    pub fn starter(&self) -> &[Candidate] {
        &self.starter
    }

    pub fn locate(&self, submission: &Submission) -> LocatedSubmission {
        let mut candidates = Vec::new();
        for file in &submission.files {
            if let Some(mut candidate) =
                Candidate::read(&file.path, &file.bytes, &self.languages, &self.modules)
            {
                candidate.is_starter =
                    self.starter.iter().any(|given| !given.differs_from(&candidate));
                candidates.push(candidate);
            }
        }
        let mut targets = Vec::new();
        for wanted in &self.wanted {
            targets.push((wanted.target.id, choose::find(&candidates, wanted)));
        }
        LocatedSubmission { candidates, targets }
    }
}

/// The names that a target's helpers use and do not define, in any of the languages.
fn names_that_helpers_need(target: &Target, languages: &[Arc<Language>]) -> BTreeSet<String> {
    let (mut used, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for helper in &target.helpers {
        if let Some(read) = Candidate::read(&helper.name, helper.text.as_bytes(), languages, &[]) {
            used.extend(read.outline.uses);
            defined.extend(read.outline.provides);
        }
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
        self.targets.iter().any(|(_, outcome)| outcome.is_err())
    }

    /// Whether some target uses the file at this path.
    pub fn is_used(&self, path: &str) -> bool {
        let mut found = self.targets.iter().flat_map(|(_, outcome)| outcome);
        found.any(|located| located.sources.iter().any(|source| source.path == path))
    }

    /// Every source file, but for backups and empty files that nothing uses.
    pub fn source_files(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|file| !file.is_spare() || self.is_used(&file.source.path))
    }

    /// The files that are graded, or every source file if none is.
    pub fn files_to_show(&self) -> Vec<&Candidate> {
        let used: Vec<_> =
            self.candidates.iter().filter(|file| self.is_used(&file.source.path)).collect();
        if used.is_empty() { self.candidates.iter().collect() } else { used }
    }
}
