//! Compiles a suite with a submission, and again without whatever fails, until the rest compiles.

use super::arrangement::{Layout, SuiteLineup, is_of_suite};
use super::losses::Losses;
use super::{set_aside, unwritten};
use crate::error::Error;
use crate::language::java::compilation::{self, Compilation, Javac};
use crate::language::java::compiler::JavacError;
use crate::language::java::inputs::JavaInput;
use crate::language::shared::diagnostics::{self, Diagnostic};
use crate::language::source::Source;
use crate::language::toolchain::{BuildError, BuildResult};
use crate::observation::{Obstacle, ObstacleKind};
use lazy_regex::regex_is_match;
use std::collections::BTreeMap;

/// A round follows each link in a chain of things that need each other.
const MOST_ROUNDS: usize = 40;

pub struct CompiledSuite {
    pub compilation: Compilation,
    pub losses: Losses,
}

pub fn compile(
    javac: Javac,
    arrangement: &SuiteLineup,
    is_students: bool,
    repairs: &mut Vec<String>,
) -> BuildResult<CompiledSuite> {
    let mut layout = Layout::Nearby;
    let mut inputs = arrangement.inputs(layout, repairs);
    let mut losses = Losses::default();
    let mut is_as_written = true;
    for _ in 0..MOST_ROUNDS {
        let compilation = javac.compile_for_all_errors(inputs.clone())?;
        let errors = compilation.errors();
        if errors.is_empty() {
            return Ok(CompiledSuite {
                compilation: compilation.into_attempt().into_result()?,
                losses,
            });
        }
        let is_lost = |name: &str| losses.names.contains_key(name);
        if let Some(next) = arrangement.remedy(layout, errors, &inputs, is_lost) {
            (layout, losses) = (next, Losses::default());
            inputs = arrangement.inputs(layout, repairs);
            continue;
        }
        let mut by_file = BTreeMap::<usize, Vec<&JavacError>>::new();
        for error in errors.iter().filter(|error| error.source < inputs.len()) {
            by_file.entry(error.source).or_default().push(error);
        }
        // The other files' errors may be only echoes of the student's.
        if by_file.keys().any(|at| inputs[*at].is_own()) {
            let own: Vec<&JavacError> = by_file
                .iter()
                .filter(|(at, _)| inputs[**at].is_own())
                .flat_map(|it| it.1)
                .copied()
                .collect();
            let is_unwritten = |error: &&JavacError| error.message.contains("is not abstract and");
            let is_all_of_its_file =
                |error: &&&JavacError| by_file[&error.source].iter().all(is_unwritten);
            if own
                .iter()
                .filter(is_all_of_its_file)
                .any(|it| unwritten::supply(it, &mut inputs, &mut losses))
            {
                continue;
            }
            inputs = without_broken_files(&inputs, &by_file, &mut losses);
            if inputs.iter().any(JavaInput::is_own) {
                continue;
            }
            let first =
                losses.broken_classes.values().min().map(|at| &losses.reasons[*at].obstacle);
            let whole = || compilation::obstacle_of(&compilation.inputs, errors);
            return Err(first.cloned().unwrap_or_else(whole).into());
        }
        let mut has_changed = false;
        for (at, errors) in &by_file {
            let input = &mut inputs[*at];
            if is_as_written && errors.iter().any(|error| is_of_syntax(error)) {
                return Err(unreadable(input, errors, is_students));
            }
            let text = set_aside::without_errors(input, errors, &mut losses);
            has_changed |= text != *input.file.text;
            input.file.text = text.into();
        }
        is_as_written = false;
        if !has_changed {
            return Err(compilation::obstacle_of(&inputs, errors).into());
        }
    }
    let message = "The compiler's errors in the tests did not come to an end.";
    Err(Obstacle::new(ObstacleKind::Undecided, message).into())
}

fn without_broken_files(
    inputs: &[JavaInput],
    by_file: &BTreeMap<usize, Vec<&JavacError>>,
    losses: &mut Losses,
) -> Vec<JavaInput> {
    let mut kept = Vec::new();
    for (at, input) in inputs.iter().enumerate() {
        let Some(errors) = by_file.get(&at).filter(|_| input.is_own()) else {
            kept.push(input.clone());
            continue;
        };
        let inherited =
            errors.iter().find_map(|it| losses.broken_classes.get(it.unknown_name()?).copied());
        let reason = inherited.unwrap_or_else(|| {
            let errors: Vec<JavacError> = errors.iter().copied().cloned().collect();
            losses.add(compilation::obstacle_of(inputs, &errors), None)
        });
        // A broken file's braces may not show which of its classes are outermost.
        let stem = input.source.file_name().module().to_owned();
        let is_elsewhere = inputs.iter().any(|other| other.classes().contains(&stem));
        for class in input.classes().iter().chain([&stem].into_iter().filter(|_| !is_elsewhere)) {
            losses.lose_name(class, reason);
            losses.broken_classes.insert(class.clone(), reason);
        }
    }
    kept
}

/// Nothing that a submission has or lacks can cause one of these in another file.
fn is_of_syntax(error: &JavacError) -> bool {
    regex_is_match!(
        r"^(\S+|class, interface, .*|\S+ or \S+) expected|^illegal (start|character)|^reached end of file|^unclosed |^not a statement",
        &error.message
    )
}

fn unreadable(input: &JavaInput, errors: &[&JavacError], is_students: bool) -> BuildError {
    let source = Source::from_text(input.source.file_name().name(), &input.source.text);
    let placed = errors.iter().map(|error| Diagnostic {
        source: &source,
        is_helper: false,
        line: error.line,
        message: error.message.clone(),
        details: String::new(),
    });
    let obstacle = diagnostics::does_not_compile(&placed.collect::<Vec<_>>());
    if is_students && is_of_suite(input) {
        return obstacle.into();
    }
    Error::rubric(format_args!("the course's {}", obstacle.message)).into()
}
