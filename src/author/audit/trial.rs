//! Grades one reference's mutants, and looks for inputs that expose those that lose nothing.

use super::mutants::{self, Mutant};
use super::settings::AuditSettings;
use crate::author::bless::as_line;
use crate::author::shown;
use crate::coach::{Counterexample, InputSearch, RunningSolution, read_solution};
use crate::error::Result;
use crate::grade::grade_problem;
use crate::groups::run_case;
use crate::observation::ObstacleKind;
use crate::parallel;
use crate::points::Points;
use crate::rubric::{Case, ExpectedOutput, Group, Problem, Rubric, is_case_file, transcript};
use crate::run::{Cache, Engine, Runner};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const CALLS: usize = 600;
/// Each is a process of its own in most languages.
const PROGRAM_RUNS: usize = 100;

pub struct Trial {
    pub reference: String,
    /// How many mutants there are, tried or not.
    pub possible: usize,
    pub fates: Vec<(Mutant, Fate)>,
}

pub enum Fate {
    Caught,
    DoesNotCompile,
    /// It lost nothing, though it is wrong.
    Exposed(Proposal),
    /// It lost nothing, and may be right.
    Survived {
        was_searched: bool,
    },
}

/// A case that would catch a mutant.
pub struct Proposal {
    /// How the mutant fails it.
    pub story: String,
    /// Where the case belongs, as the start of a sentence.
    pub place: String,
    pub text: String,
}

pub fn run(
    engine: &Arc<Engine>,
    path: &Path,
    settings: &AuditSettings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Trial> {
    let reference = read_solution(path)?;
    let all = mutants::all(&engine.rubric, &engine.locator.locate(&reference));
    let possible = all.len();
    let chosen = mutants::sample(all, settings.most_mutants);
    let running = RunningSolution::new(engine, &reference, None);
    let done = AtomicUsize::new(0);
    // Handed from mutant to mutant, so that files without a change are not built again.
    let fates = parallel::map(&chosen, settings.threads(), |cache: &mut Cache, mutant| {
        let mut runner = Runner::new(engine, &mutant.applied_to(&reference), std::mem::take(cache));
        let fate = fate(&engine.rubric, &mut runner, mutant, &running)?;
        *cache = runner.into_cache();
        progress(done.fetch_add(1, Relaxed) + 1, chosen.len());
        Ok(fate)
    })?;
    let fates = chosen.into_iter().zip(fates).collect();
    Ok(Trial { reference: shown(&engine.rubric.path, path), possible, fates })
}

/// A group in which a failure costs something.
#[derive(Clone, Copy)]
struct PaidGroup<'a> {
    problem: &'a Problem,
    group: &'a Group,
}

fn paid_groups<'a>(rubric: &'a Rubric, mutant: &Mutant) -> Vec<PaidGroup<'a>> {
    let mut paid = Vec::new();
    for problem in mutant.problems.iter().map(|position| &rubric.problems[*position]) {
        let groups = problem.groups().iter().filter(|group| group.points > Points::ZERO);
        paid.extend(groups.map(|group| PaidGroup { problem, group }));
    }
    paid
}

fn fate(
    rubric: &Rubric,
    runner: &mut Runner,
    mutant: &Mutant,
    reference: &RunningSolution,
) -> Result<Fate> {
    let groups = paid_groups(rubric, mutant);
    for PaidGroup { group, .. } in &groups {
        for case in group.cases() {
            let verdict = run_case(runner, group, case)?;
            if verdict.obstacle() == Some(ObstacleKind::DoesNotCompile) {
                return Ok(Fate::DoesNotCompile);
            }
            if !verdict.passed() {
                return Ok(Fate::Caught);
            }
        }
    }
    for position in &mutant.problems {
        if !grade_problem(runner, &rubric.problems[*position])?.result.deductions.is_empty() {
            return Ok(Fate::Caught);
        }
    }
    Ok(search(rubric, runner, &groups, reference))
}

fn search(
    rubric: &Rubric,
    runner: &mut Runner,
    groups: &[PaidGroup],
    reference: &RunningSolution,
) -> Fate {
    let find_reference = || Some(reference);
    let mut searched = Vec::new();
    for &paid in groups {
        let Some(model) = paid.group.cases().iter().max_by_key(|case| arguments_watched(case))
        else {
            continue;
        };
        let Some(step) = model.only_step() else { continue };
        // Groups that agree in these would try the same inputs and look for the same things.
        let kind = (paid.group.target.id, model.runs_program(), arguments_watched(model));
        if searched.contains(&kind) {
            continue;
        }
        let Some(mut search) =
            InputSearch::new(paid.problem, paid.group, step, model.limits, &find_reference)
        else {
            continue;
        };
        searched.push(kind);
        let tries = if model.runs_program() { PROGRAM_RUNS } else { CALLS };
        if let Some(found) = search.find(runner, None, tries) {
            return Fate::Exposed(proposal(rubric, paid, &search.shrink(runner, found, tries)));
        }
    }
    Fate::Survived { was_searched: !searched.is_empty() }
}

fn arguments_watched(case: &Case) -> usize {
    case.steps.iter().map(|step| step.expected.after.len()).sum()
}

fn proposal(
    rubric: &Rubric,
    PaidGroup { problem, mut group }: PaidGroup,
    found: &Counterexample,
) -> Proposal {
    // A repeated call belongs with the calls that it repeats, where `bless` will give it a result.
    while let Some(original) = group.repeats() {
        group = &problem.groups()[original];
    }
    let source = group.source().unwrap_or(&rubric.path);
    let name = shown(&rubric.path, source);
    let story =
        found.verdict.failure().map(|failure| failure.message.to_string()).unwrap_or_default();
    let step = found.case.only_step();
    if let Some(step) = step
        && let Some(input) = step.action.program()
    {
        if let Some(ExpectedOutput::Transcript(printed)) = &step.expected.output {
            let text = transcript::write(&input.stdin, printed);
            return Proposal { story, place: format!("Add a transcript to {name}"), text };
        }
        if !is_case_file(source) {
            let place = format!("Add a .in file to {name}, and run `fairmark bless`");
            return Proposal { story, place, text: input.stdin.clone() };
        }
    }
    let text = step.and_then(|step| as_line(step, group)).unwrap_or_default();
    Proposal { story, place: format!("Add to {name}"), text }
}
