//! Advice that never changes a mark: the instructor's hints, and a minimal failing input.
//!
//! Both need code of the instructor's. Where that is absent or cannot run, there is no advice.

pub mod answer;
mod hints;
mod minimal;
mod oracle;
pub mod search;
mod simpler;

pub use oracle::{Oracle, read_solution};

use crate::judge::case::Verdict;
use crate::results::ProblemResult;
use crate::run::{Engine, Session, Site};
use hints::Answers;
use oracle::Memory;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Shared by all submissions of a run, so that the instructor's code runs once.
#[derive(Default)]
pub struct Coach {
    memory: OnceLock<Memory>,
    /// By place in the rubric's `reference`.
    references: Lazy<usize, Option<Oracle>>,
    /// By problem and hint.
    wrong_answers: Lazy<(usize, usize), Answers>,
}

impl Coach {
    /// Keeps what the instructor's code answers in this folder, for the next run.
    pub fn remember_in(&self, folder: &Path, reuses: bool) {
        self.memory.get_or_init(|| Memory { folder: folder.to_owned(), reuses });
    }

    /// `verdicts` are those of the problem at `index`, by group and case.
    pub fn advise(
        &self,
        engine: &Arc<Engine>,
        session: &mut Session,
        index: usize,
        verdicts: &[Vec<Verdict>],
        result: &mut ProblemResult,
    ) {
        if engine.sandbox.relies_on_user_alone()
            || !verdicts.iter().flatten().any(search::is_wrong_answer)
        {
            return;
        }
        result.hints = self.matching_hints(engine, index, verdicts);
        let located = session.located(Site { problem: index, group: 0 });
        let place = reference_for(engine, located.map(|located| located.language.name()));
        let reference = |site, case: &_| {
            let place = place?;
            let start = || self.start(engine, &engine.rubric.reference[place].path);
            self.references.get(place, start).as_ref().as_ref()?.observe(site, case).ok()
        };
        if place.is_some() {
            result.minimal_failure = minimal::failure(session, index, verdicts, &reference);
        }
    }

    fn matching_hints(
        &self,
        engine: &Arc<Engine>,
        index: usize,
        verdicts: &[Vec<Verdict>],
    ) -> Vec<crate::text::SafeText> {
        let problem = &engine.rubric.problems[index];
        let mut messages = Vec::new();
        for (place, hint) in problem.hints.iter().enumerate() {
            let answers = self.wrong_answers.get((index, place), || {
                Answers::of(self.start(engine, &hint.solution), index).unwrap_or_default()
            });
            if answers.are_shared(problem, verdicts) && !messages.contains(&hint.message) {
                messages.push(hint.message.clone());
            }
        }
        messages
    }

    fn start(&self, engine: &Arc<Engine>, solution: &Path) -> Option<Oracle> {
        Oracle::start(engine, read_solution(solution).ok()?, self.memory.get()).ok()
    }
}

/// The student's language comes first, since its tools are sure to be installed.
fn reference_for(engine: &Engine, language: Option<&str>) -> Option<usize> {
    let references = engine.rubric.reference.iter().enumerate();
    let present = references.filter(|(_, solution)| solution.path.exists());
    present.min_by_key(|(_, solution)| solution.language.as_deref() != language).map(|(at, _)| at)
}

/// Values made on first need. Making one does not hold up those who want another.
struct Lazy<K, V>(Mutex<BTreeMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K, V> Default for Lazy<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V> Lazy<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(key).or_default());
        drop(cells);
        Arc::clone(cell.get_or_init(|| Arc::new(make())))
    }
}
