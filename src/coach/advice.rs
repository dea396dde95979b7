//! Adds hints and a minimal failing input to a problem's result.

use super::hints::KnownAnswers;
use super::minimal;
use super::solution::{CacheFolder, RunningSolution};
use crate::groups::{ProblemRun, Verdict, read_solution};
use crate::results::{GroupResult, ProblemResult};
use crate::rubric::Target;
use crate::run::{Engine, Runner};
use crate::text::SafeText;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Shared by all submissions of a run, so that the instructor's code runs once. Each piece of it is
/// started on first need, which holds up only the threads that want the same piece.
pub struct Coach {
    engine: Arc<Engine>,
    cache_folder: OnceLock<CacheFolder>,
    /// One for each of the rubric's `reference`.
    references: Vec<OnceLock<Option<RunningSolution>>>,
    /// By problem id, one for each hint.
    known_answers: BTreeMap<String, Vec<OnceLock<Option<KnownAnswers>>>>,
}

impl Coach {
    pub fn new(engine: &Arc<Engine>) -> Self {
        let mut known_answers = BTreeMap::new();
        for problem in &engine.rubric.problems {
            known_answers.insert(
                problem.id.clone(),
                problem.hints().iter().map(|_| OnceLock::new()).collect(),
            );
        }
        Self {
            engine: Arc::clone(engine),
            cache_folder: OnceLock::new(),
            references: engine.rubric.reference.iter().map(|_| OnceLock::new()).collect(),
            known_answers,
        }
    }

    /// Keeps what the instructor's code answers in this folder, for the next run.
    pub fn remember_in(&self, folder: &Path, reuses: bool) {
        self.cache_folder.get_or_init(|| CacheFolder { path: folder.to_owned(), reuses });
    }

    pub fn advise(&self, runner: &mut Runner, run: &ProblemRun, result: &mut ProblemResult) {
        // A solution that was built beside the student's code could be read by it.
        if self.engine.sandbox.relies_on_user_alone()
            || !run.verdicts().any(Verdict::is_wrong_answer)
        {
            return;
        }
        // Beside a visible failure goes only what the visible cases give by themselves.
        let beside = if result.visible.is_some() { &mut [][..] } else { &mut result.groups };
        result.hints = self.matching_hints(run, beside);
        if let Some(visible) = &mut result.visible {
            visible.hints = self.matching_hints(&run.without_hidden_cases(), &mut result.groups);
            // Staff see every hint that the student does.
            for hint in &visible.hints {
                if !result.hints.contains(hint) {
                    result.hints.push(hint.clone());
                }
            }
        }
        let mut targets = run.groups.iter().map(|own| &own.group.target);
        let located = targets.find_map(|target| runner.code().code_of(target));
        if let Some(position) =
            self.reference_for(located.map(|located| located.language.name.as_str()))
        {
            result.minimal_failure = minimal::failure(runner, run, &|| self.reference(position));
        }
    }

    /// The reference to hold a student's code for this target against, if one can be run.
    pub fn reference_beside(&self, runner: &Runner, target: &Target) -> Option<&RunningSolution> {
        if self.engine.sandbox.relies_on_user_alone() {
            return None;
        }
        let language = runner.code().code_of(target).map(|located| located.language.name.as_str());
        self.reference(self.reference_for(language)?)
    }

    fn matching_hints(&self, run: &ProblemRun, beside: &mut [GroupResult]) -> Vec<SafeText> {
        let problem = run.problem;
        let mut messages = Vec::new();
        for (hint, slot) in problem.hints().iter().zip(&self.known_answers[&problem.id]) {
            let answers =
                slot.get_or_init(|| KnownAnswers::of(&self.start(&hint.solution)?, problem));
            if let Some(mistake) = answers.as_ref().and_then(|answers| answers.shared_by(run))
                && !messages.contains(&hint.message)
            {
                mistake.explain(&hint.message, beside);
                messages.push(hint.message.clone());
            }
        }
        messages
    }

    /// The student's language comes first, since its tools are sure to be installed.
    fn reference_for(&self, language: Option<&str>) -> Option<usize> {
        let references = &self.engine.rubric.reference;
        let present = (0..references.len()).filter(|position| references[*position].path.exists());
        present.min_by_key(|position| references[*position].language.as_deref() != language)
    }

    fn reference(&self, position: usize) -> Option<&RunningSolution> {
        let path = &self.engine.rubric.reference[position].path;
        self.references[position].get_or_init(|| self.start(path)).as_ref()
    }

    fn start(&self, path: &Path) -> Option<RunningSolution> {
        let solution = read_solution(path).ok()?;
        Some(RunningSolution::new(&self.engine, &solution, self.cache_folder.get()))
    }
}
