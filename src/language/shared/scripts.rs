//! Compiles a plan's scenarios together, so that one which does not compile fails alone.
//!
//! A language writes one file for a set of scripts with a [`ScriptWriter`], and says what its compiler
//! made of it. The set is tried again without the scripts that were blamed.

use super::preamble::Preamble;
use crate::error::Error;
use crate::language::plan::Plan;
use crate::language::script::Script;
use crate::language::spec::LanguageSpec;
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::Obstacle;
use std::collections::BTreeMap;

/// Scripts to be compiled into one file.
pub struct ScriptSet<'a> {
    /// The source at file level. After an error there, only what these scripts need of it.
    pub preamble: &'a str,
    /// Each with its position among the plan's scripts.
    pub scripts: Vec<(usize, &'a Script)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScriptPlace {
    /// Among the plan's scripts.
    pub script: usize,
    pub step: usize,
}

/// One complaint of a compiler or linker, already in the student's terms.
pub struct ScriptError {
    /// `None` where it points at no step, as in the preamble or from a linker.
    pub place: Option<ScriptPlace>,
    pub obstacle: Obstacle,
}

pub enum ScriptAttempt {
    /// An entry for each script of the set, in order.
    Compiled(Vec<Entry>),
    /// At least one error.
    Refused(Vec<ScriptError>),
}

/// Generated source that knows which step each of its lines came from.
#[derive(Default)]
pub struct ScriptWriter {
    pub text: String,
    places: Vec<Option<ScriptPlace>>,
}

impl ScriptWriter {
    /// Adds whole lines that belong to no step.
    pub fn add(&mut self, lines: &str) {
        self.add_lines(None, lines);
    }

    /// Adds whole lines of a step, or of the code round it.
    pub fn add_step(&mut self, place: ScriptPlace, lines: &str) {
        self.add_lines(Some(place), lines);
    }

    fn add_lines(&mut self, place: Option<ScriptPlace>, lines: &str) {
        for line in lines.lines() {
            self.text += line;
            self.text.push('\n');
            self.places.push(place);
        }
    }

    /// `line` counts from 1.
    pub fn place_of(&self, line: u32) -> Option<ScriptPlace> {
        *self.places.get(usize::try_from(line).ok()?.checked_sub(1)?)?
    }
}

/// The entry for a plan of scenarios. `attempt` is called once if all compile, and must leave what
/// earlier calls built as it is. It returns an `Err` for trouble that stops every script.
pub fn build_scripts(
    plan: &Plan,
    spec: &LanguageSpec,
    mut attempt: impl FnMut(&ScriptSet) -> BuildResult<ScriptAttempt>,
) -> BuildResult<Entry> {
    let mut results = BTreeMap::new();
    let mut waiting =
        by_preamble(0..plan.scripts.len(), |at| plan.scripts[at].preamble.to_string());
    while let Some((preamble, mut set)) = waiting.pop() {
        let scripts = set.iter().map(|&index| (index, &*plan.scripts[index])).collect();
        let errors = match attempt(&ScriptSet { preamble: &preamble, scripts })? {
            ScriptAttempt::Compiled(entries) => {
                results.extend(set.into_iter().zip(entries.into_iter().map(Ok)));
                continue;
            }
            ScriptAttempt::Refused(errors) if errors.is_empty() => {
                return Err(Error::fault("a compiler refused a scenario with no reason").into());
            }
            ScriptAttempt::Refused(errors) => errors,
        };
        if errors.iter().all(|error| error.place.is_none()) {
            let helpers = Preamble::read(&preamble, spec.syntax);
            let leaner = by_preamble(set.clone(), |at| helpers.needed_by(&plan.scripts[at]));
            if leaner.iter().any(|(needed, _)| needed.len() < preamble.len()) {
                waiting.extend(leaner);
                continue;
            }
        }
        let blamed = first_errors(errors, &set);
        set.retain(|index| !blamed.contains_key(index));
        if blamed.is_empty() {
            waiting.push((preamble.clone(), set.split_off(set.len() / 2)));
        }
        if !set.is_empty() {
            waiting.push((preamble, set));
        }
        results.extend(blamed.into_iter().map(|(at, obstacle)| (at, Err(obstacle))));
    }
    Ok(Entry::PerScript(results.into_values().collect()))
}

fn by_preamble(
    scripts: impl IntoIterator<Item = usize>,
    preamble_of: impl Fn(usize) -> String,
) -> Vec<(String, Vec<usize>)> {
    let mut sets: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for script in scripts {
        sets.entry(preamble_of(script)).or_default().push(script);
    }
    sets.into_iter().collect()
}

/// The error at the earliest step of each script that has one. A lone script takes any blame.
fn first_errors(mut errors: Vec<ScriptError>, set: &[usize]) -> BTreeMap<usize, Obstacle> {
    errors.sort_by_key(|error| error.place.map_or(usize::MAX, |place| place.step));
    let mut blamed = BTreeMap::new();
    for ScriptError { place, obstacle } in errors {
        let script = match (place, set) {
            (_, [only]) => *only,
            (Some(place), _) if set.binary_search(&place.script).is_ok() => place.script,
            _ => continue,
        };
        let step = place.map(|place| place.step).or(obstacle.step);
        blamed.entry(script).or_insert(Obstacle { step, ..obstacle });
    }
    blamed
}
