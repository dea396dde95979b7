//! Grades one reference's mutants, and looks for inputs that expose those that lose nothing.
//!
//! A mutant that loses nothing may still be right, as `<=` for `<` often is. So it counts against
//! the cases only once an input is found on which it differs from the reference.

use super::further_scenarios::FurtherScenarios;
use super::mutants::{self, Mutant, PossibleMutants};
use super::proposal::ProposedCase;
use super::reach::has_scenarios;
use super::settings::AuditSettings;
use crate::coach::{InputSearch, RunningSolution};
use crate::error::Result;
use crate::grade::grade_problem;
use crate::groups::{first_failure, read_solution};
use crate::intake::Submission;
use crate::observation::ObstacleKind;
use crate::parallel;
use crate::points::Points;
use crate::results::{Location, RuleKind};
use crate::rubric::{Case, Group, Problem, Rubric, TargetId};
use crate::run::{Cache, Engine, Runner};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MOST_CALLS: usize = 600;
/// Fewer, since each is a process of its own in most languages.
const MOST_PROGRAM_RUNS: usize = 100;

/// What became of one reference's mutants.
pub struct MutantRun {
    pub reference_name: String,
    /// How many mutants there are, tried or not.
    pub possible: usize,
    pub tried: Vec<TriedMutant>,
    /// See [`PossibleMutants::unreached`].
    pub unreached: Vec<(String, Location)>,
}

pub struct TriedMutant {
    pub mutant: Mutant,
    pub outcome: MutantOutcome,
}

pub enum MutantOutcome {
    /// It lost a point, by a case or a rule.
    Caught,
    DoesNotCompile,
    /// It lost nothing, though it is wrong.
    Exposed(ProposedCase),
    /// It lost nothing, and agreed with the reference on every input that was tried.
    NotExposed,
    /// It lost nothing, and the rubric declares no inputs that could be tried.
    NotSearched,
    /// It lost nothing, and no further scenario that was tried exposes it.
    PassesScenarios,
    /// It lost nothing in a suite, whose tests cannot be varied.
    PassesTests,
}

/// A group in which a failure costs something.
#[derive(Clone, Copy)]
struct PaidGroup<'a> {
    problem: &'a Problem,
    group: &'a Group,
}

/// Groups that agree in these would try the same inputs and look for the same things.
#[derive(PartialEq)]
struct SearchKey {
    target: TargetId,
    runs_program: bool,
    parts_judged: usize,
}

pub fn run(
    engine: &Arc<Engine>,
    reference_path: &Path,
    settings: &AuditSettings,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<MutantRun> {
    let reference = read_solution(reference_path)?;
    let PossibleMutants { all, unreached } =
        mutants::possible(&engine.rubric, &engine.locator.locate(&reference));
    let chosen = mutants::sample(&all, settings.most_mutants);
    let running_reference = RunningSolution::new(engine, &reference, None);
    let done = AtomicUsize::new(0);
    // A thread hands its cache from mutant to mutant, so that unchanged files are not built again.
    let mut tried = parallel::map(&chosen, settings.threads(), |cache: &mut Cache, mutant| {
        let mut runner = Runner::new(engine, &mutant.applied_to(&reference), std::mem::take(cache));
        let outcome = try_mutant(&engine.rubric, &mut runner, mutant, &running_reference)?;
        *cache = runner.into_cache();
        progress(done.fetch_add(1, Relaxed) + 1, chosen.len());
        Ok(TriedMutant { mutant: mutant.clone(), outcome })
    })?;
    search_scenarios(engine, &reference, settings, &mut tried)?;
    let reference_name = engine.rubric.shown_path(reference_path);
    Ok(MutantRun { reference_name, possible: all.len(), tried, unreached })
}

/// Tries further scenarios on the mutants that nothing has exposed so far.
fn search_scenarios(
    engine: &Engine,
    reference: &Submission,
    settings: &AuditSettings,
    tried: &mut [TriedMutant],
) -> Result<()> {
    let is_left = |TriedMutant { mutant, outcome }: &TriedMutant| {
        matches!(
            outcome,
            MutantOutcome::NotExposed | MutantOutcome::NotSearched | MutantOutcome::PassesTests
        ) && mutant.problems.iter().any(|at| has_scenarios(&engine.rubric.problems[*at]))
    };
    let mut left: Vec<&mut TriedMutant> = tried.iter_mut().filter(|own| is_left(own)).collect();
    if left.is_empty() {
        return Ok(());
    }
    let further = FurtherScenarios::new(engine, reference)?;
    let mutants: Vec<&Mutant> = left.iter().map(|own| &own.mutant).collect();
    let proposals = parallel::map(&mutants, settings.threads(), |(): &mut (), mutant| {
        further.expose(&mutant.applied_to(reference), &mutant.problems)
    })?;
    for (own, proposal) in left.iter_mut().zip(proposals) {
        own.outcome = proposal.map_or(MutantOutcome::PassesScenarios, MutantOutcome::Exposed);
    }
    Ok(())
}

fn try_mutant(
    rubric: &Rubric,
    runner: &mut Runner,
    mutant: &Mutant,
    reference: &RunningSolution,
) -> Result<MutantOutcome> {
    // Case by case, since most mutants fail an early one and need not be graded in full.
    let groups = paid_groups(rubric, mutant);
    for PaidGroup { group, .. } in &groups {
        if let Some(verdict) = first_failure(runner, group)? {
            let compiles = verdict.obstacle() != Some(ObstacleKind::DoesNotCompile);
            return Ok(if compiles {
                MutantOutcome::Caught
            } else {
                MutantOutcome::DoesNotCompile
            });
        }
    }
    // With every answer right it may still break a rule, as by losing its recursive call.
    for position in &mutant.problems {
        let graded = grade_problem(runner, &rubric.problems[*position])?;
        // A mutant's spacing is no mistake that the cases would show.
        if graded.result.deductions.iter().any(|own| own.rule != RuleKind::Lint) {
            return Ok(MutantOutcome::Caught);
        }
    }
    Ok(search_inputs(rubric, runner, &groups, reference))
}

fn paid_groups<'a>(rubric: &'a Rubric, mutant: &Mutant) -> Vec<PaidGroup<'a>> {
    let mut paid = Vec::new();
    for position in &mutant.problems {
        let problem = &rubric.problems[*position];
        for group in problem.groups() {
            if group.points > Points::ZERO {
                paid.push(PaidGroup { problem, group });
            }
        }
    }
    paid
}

fn search_inputs(
    rubric: &Rubric,
    runner: &mut Runner,
    groups: &[PaidGroup],
    reference: &RunningSolution,
) -> MutantOutcome {
    let find_reference = || Some(reference);
    let mut searched = Vec::new();
    for &PaidGroup { problem, group } in groups {
        // New inputs are judged as this case is, so the one that looks at the most is chosen.
        let Some(model) = group.cases().iter().max_by_key(|case| parts_judged(case)) else {
            continue;
        };
        let Some(step) = model.only_step().filter(|it| it.action.script().is_none()) else {
            continue;
        };
        let key = SearchKey {
            target: group.target.id,
            runs_program: model.runs_program(),
            parts_judged: parts_judged(model),
        };
        if searched.contains(&key) {
            continue;
        }
        let search = InputSearch::new(problem, group, step, model.limits, &find_reference);
        let Some(mut search) = search else { continue };
        searched.push(key);
        let tries = if model.runs_program() { MOST_PROGRAM_RUNS } else { MOST_CALLS };
        if let Some(found) = search.find(runner, None, tries) {
            let smallest = search.shrink(runner, found, tries);
            return MutantOutcome::Exposed(ProposedCase::new(rubric, problem, group, &smallest));
        }
    }
    if searched.is_empty() && groups.iter().any(|paid| paid.group.suite().is_some()) {
        return MutantOutcome::PassesTests;
    }
    if searched.is_empty() { MutantOutcome::NotSearched } else { MutantOutcome::NotExposed }
}

/// Arguments, outputs and files.
fn parts_judged(case: &Case) -> usize {
    case.steps.iter().map(|step| step.expected.after.len() + step.expected.outputs().count()).sum()
}
