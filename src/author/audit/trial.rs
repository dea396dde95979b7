//! Grades one reference's mutants, and looks for inputs that expose those that lose nothing.

use super::Options;
use super::mutants::{self, Mutant};
use crate::author::bless::as_line;
use crate::author::shown;
use crate::coach::search::{Counterexample, Search};
use crate::coach::{Oracle, read_solution};
use crate::error::Result;
use crate::grade::grade_problem;
use crate::judge::case::judge_case;
use crate::language::ObstacleKind;
use crate::parallel;
use crate::points::Points;
use crate::rubric::{Case, Check, Group, Output, ProgramCheck, Rubric, is_case_file, transcript};
use crate::run::{Cache, Engine, Session, Site};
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
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Trial> {
    let reference = read_solution(path)?;
    let all = mutants::all(&Session::new(engine, &reference, Cache::default()));
    let possible = all.len();
    let chosen = mutants::sample(all, options.mutants);
    let oracle = Oracle::start(engine, reference.clone(), None)?;
    let done = AtomicUsize::new(0);
    // Handed from mutant to mutant, so that files without a change are not built again.
    let fates = parallel::map(&chosen, options.jobs, |cache: &mut Cache, mutant| {
        let mut session =
            Session::new(engine, &mutant.applied_to(&reference), std::mem::take(cache));
        let fate = fate(&mut session, mutant, &oracle)?;
        *cache = session.into_cache();
        progress(done.fetch_add(1, Relaxed) + 1, chosen.len());
        Ok(fate)
    })?;
    let fates = chosen.into_iter().zip(fates).collect();
    Ok(Trial { reference: shown(&engine.rubric.path, path), possible, fates })
}

/// The groups of the mutant's problems in which a failure costs something.
fn groups<'a>(rubric: &'a Rubric, mutant: &Mutant) -> Vec<(Site, &'a Group)> {
    let of_problem = |&problem: &usize| {
        let groups = rubric.problems[problem].groups.iter().enumerate();
        groups.map(move |(at, group)| (Site { problem, group: at }, group))
    };
    mutant
        .problems
        .iter()
        .flat_map(of_problem)
        .filter(|(_, group)| group.points > Points::ZERO)
        .collect()
}

fn fate(session: &mut Session, mutant: &Mutant, reference: &Oracle) -> Result<Fate> {
    let rubric = session.rubric();
    let groups = groups(rubric, mutant);
    for (site, group) in &groups {
        for case in &group.cases {
            let verdict = judge_case(session, *site, group, case)?;
            match verdict.obstacle() {
                Some(ObstacleKind::DoesNotCompile) => return Ok(Fate::DoesNotCompile),
                _ if !verdict.passed() => return Ok(Fate::Caught),
                _ => {}
            }
        }
    }
    for problem in &mutant.problems {
        if !grade_problem(session, *problem)?.0.deductions.is_empty() {
            return Ok(Fate::Caught);
        }
    }
    Ok(search(session, &groups, reference))
}

fn search(session: &mut Session, groups: &[(Site, &Group)], reference: &Oracle) -> Fate {
    let rubric = session.rubric();
    let ask = |site, case: &Case| reference.observe(site, case).ok();
    let mut searched = Vec::new();
    for (site, group) in groups {
        let Some(model) = group.cases.iter().max_by_key(|case| watched(case)) else { continue };
        let is_call = matches!(model.check, Check::Call(_));
        let kind = (site.problem, &group.target, is_call, watched(model));
        let search =
            Search::new(rubric, *site, model.clone(), &ask).filter(|_| !searched.contains(&kind));
        let Some(mut search) = search else { continue };
        searched.push(kind);
        let tries = if is_call { CALLS } else { PROGRAM_RUNS };
        if let Some(found) = search.find(session, None, tries) {
            return Fate::Exposed(proposal(rubric, *site, &search.shrink(session, found, tries)));
        }
    }
    Fate::Survived { was_searched: !searched.is_empty() }
}

fn watched(case: &Case) -> usize {
    if let Check::Call(check) = &case.check { check.after.len() } else { 0 }
}

fn proposal(rubric: &Rubric, site: Site, found: &Counterexample) -> Proposal {
    let groups = &rubric.problems[site.problem].groups;
    let mut group = &groups[site.group];
    let case = &found.case;
    // A repeated call belongs with the calls that it repeats, where `bless` will give it a result.
    while let Some(original) = group.calls_of {
        group = &groups[original];
    }
    let source = group.source.as_deref().unwrap_or(&rubric.path);
    let name = shown(&rubric.path, source);
    let (place, text) = match &case.check {
        Check::Program(ProgramCheck { input, output: Output::Transcript(printed), .. }) => {
            (format!("Add a transcript to {name}"), transcript::write(&input.stdin, printed))
        }
        Check::Program(ProgramCheck { input, .. }) if !is_case_file(source) => {
            (format!("Add a .in file to {name}, and run `fairmark bless`"), input.stdin.clone())
        }
        _ => (format!("Add to {name}"), as_line(case, group).unwrap_or_default()),
    };
    let story = found.verdict.failure().map(|failure| failure.message.clone()).unwrap_or_default();
    Proposal { story: story.into(), place, text }
}
