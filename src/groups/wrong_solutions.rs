//! Makes the mutants that a student's tests are to catch.
//!
//! Many small changes leave code right, and no test could catch those. So a mutant is kept only if
//! the course's own tests or cases catch it.

use super::catching::{Catch, passes_on, try_on};
use super::counted_tests::mistake;
use super::first_failure::first_failure;
use super::own_suite::{OwnSuite, as_solution, sources_in, whole};
use super::solution::read_solution;
use crate::error::Result;
use crate::intake::Submission;
use crate::language::Language;
use crate::observation::ObstacleKind;
use crate::rubric::Problem;
use crate::rubric::{Group, SeededGenerator, StudentTestsGroup, WrongSolutions};
use crate::run::{Cache, Engine, Runner};
use crate::sandbox::InputFile;
use crate::syntax::descendants;
use crate::syntax::mutation::{MAIN, Mutator, Runs};
use std::sync::Arc;

const MOST_MUTANTS: usize = 15;
const MOST_TRIED: usize = 60;

pub fn mutants(
    engine: &Arc<Engine>,
    (group, tests): (&Group, &StudentTestsGroup),
    language: &Language,
) -> Result<WrongSolutions> {
    let right = as_solution(&tests.right, &group.target, language);
    let mut runner = Runner::new(engine, &right, Cache::default());
    let model = model_tests(&mut runner, (group, tests), &right)?;
    let mut groups = Vec::new();
    for other in engine.scope.problems(&engine.rubric).flat_map(Problem::groups) {
        let judges = model.is_none() && other.student_tests().is_none() && !other.is_withheld();
        if judges && first_failure(&mut runner, other)?.is_none() {
            groups.push(other);
        }
    }
    let are_unproven = model.is_none() && groups.is_empty();
    let mut each = Vec::new();
    for files in candidates(&right, language) {
        if each.len() == MOST_MUTANTS {
            break;
        }
        let mutant = whole(&files);
        let by_model =
            model.as_ref().map(|(suite, keys)| try_on(&mut runner, suite, &mutant, keys));
        let is_wrong = match by_model.transpose()? {
            Some(catch) => catch == Catch::Caught,
            None if are_unproven => true,
            None => fails_any(&mut Runner::new(engine, &mutant, Cache::default()), &groups)?,
        };
        each.extend(is_wrong.then_some(files));
    }
    if each.is_empty() {
        return Err(mistake(group, "no mutant of `right` is wrong. List wrong solutions instead"));
    }
    Ok(WrongSolutions { each, are_unproven })
}

fn fails_any(runner: &mut Runner, groups: &[&Group]) -> Result<bool> {
    for group in groups {
        if let Some(verdict) = first_failure(runner, group)? {
            return Ok(verdict.obstacle() != Some(ObstacleKind::DoesNotCompile));
        }
    }
    Ok(false)
}

/// The tests in the right solution's folder or in a reference, and the keys of those that pass.
fn model_tests(
    runner: &mut Runner,
    (group, tests): (&Group, &StudentTestsGroup),
    right: &Submission,
) -> Result<Option<(OwnSuite, Vec<String>)>> {
    let engine = Arc::clone(runner.engine());
    let references = engine.rubric.reference.iter().filter_map(|own| read_solution(&own.path).ok());
    for work in [whole(&tests.right)].into_iter().chain(references) {
        let code = engine.locator.locate(&work);
        let Some(located) = code.code_of(&group.target) else { continue };
        let suite = OwnSuite::new(located, right, &group.target, tests.limits);
        let keys = passes_on(runner, &suite, right)?.keys;
        if !keys.is_empty() {
            return Ok(Some((suite, keys)));
        }
    }
    Ok(None)
}

/// The solution with one small change, in an order that is mixed and always the same.
fn candidates(right: &Submission, language: &Language) -> Vec<Vec<InputFile>> {
    let Some(syntax) = language.spec.syntax else { return Vec::new() };
    let sources: Vec<_> = sources_in(right, language).collect();
    let mut changes = Vec::new();
    for source in &sources {
        let Some(tree) = syntax.parse(&source.text) else { continue };
        let mutator = Mutator::new(&syntax.mutation, tree.root_node(), &source.text);
        let mut unrun_until = 0;
        for node in descendants(tree.root_node()).skip(1) {
            let runs = (syntax.mutation.runs)(node, &source.text);
            if node.start_byte() >= unrun_until
                && matches!(runs, Runs::Never | Runs::WhenNamed(MAIN))
            {
                unrun_until = node.end_byte();
            }
            let replacements = mutator.replacements(node).into_iter();
            let differing = replacements.filter(|other| *other != source.text[node.byte_range()]);
            let own = differing.map(|other| (source, node.byte_range(), other));
            changes.extend(own.filter(|_| node.start_byte() >= unrun_until));
        }
    }
    SeededGenerator::new(0).shuffle(&mut changes);
    let changed = changes.into_iter().take(MOST_TRIED).map(|(source, range, other)| {
        let text = [&source.text[..range.start], &other, &source.text[range.end..]].concat();
        let files = right.files.iter().map(|file| {
            let bytes = if file.path == source.path { text.as_bytes() } else { &file.bytes };
            InputFile::new(&file.path, bytes)
        });
        files.collect()
    });
    changed.collect()
}
