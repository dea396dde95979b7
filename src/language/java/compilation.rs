//! One run of javac, and the search for a choice of a plan's files that compiles.

use super::classes::CompiledClass;
use super::compiler::{ClassBytes, JavacAnswer, JavacError, WarmCompilers};
use super::inputs::JavaInput;
use super::jvm::Jvm;
use super::libraries::ClassPath;
use super::tokens::package_of;
use super::{mending, misspelt_override};
use crate::error::Result;
use crate::language::shared::attempts::{Attempt, Attempts, Refusal};
use crate::language::shared::diagnostics::{self, Diagnostic};
use crate::language::toolchain::BuildResult;
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use std::collections::BTreeSet;

/// The compiler, as one plan has it.
#[derive(Clone, Copy)]
pub struct Javac<'a> {
    pub jvm: &'a Jvm,
    pub compilers: &'a WarmCompilers,
    pub class_path: &'a ClassPath,
    pub limits: &'a Limits,
}

pub struct Compilation {
    pub inputs: Vec<JavaInput>,
    answer: JavacAnswer,
}

impl Javac<'_> {
    pub fn compile(self, inputs: Vec<JavaInput>) -> Result<Compilation> {
        self.compile_with(inputs, &[])
    }

    /// javac otherwise stops at a hundred.
    pub fn compile_for_all_errors(self, inputs: Vec<JavaInput>) -> Result<Compilation> {
        self.compile_with(inputs, &["-Xmaxerrs", "20000"])
    }

    fn compile_with(self, inputs: Vec<JavaInput>, flags: &[&str]) -> Result<Compilation> {
        let files: Vec<_> = inputs.iter().map(|input| &input.file).collect();
        let mut answer =
            self.compilers.compile(self.jvm, &files, (self.class_path, flags), self.limits)?;
        if let JavacAnswer::Errors(errors) = &mut answer
            && inputs.iter().any(JavaInput::is_moved)
        {
            for error in errors {
                error.message = mending::without_common_package(&error.message);
            }
        }
        Ok(Compilation { inputs, answer })
    }

    /// Tries each harmless mending in turn. `first` is what came of the first choice of files, if
    /// that has been tried.
    pub fn compile_mended(
        self,
        inputs: &Vec<JavaInput>,
        mut first: Option<Compilation>,
    ) -> BuildResult<Compilation> {
        let moved = mending::in_one_package(inputs, self.class_path);
        let (mut errors_as_given, mut errors_once_moved) = (0, 0);
        let mut attempts = Attempts::new(|recipe: &Vec<JavaInput>| {
            let compilation = first.take().map_or_else(|| self.compile(recipe.clone()), Ok)?;
            if recipe == inputs {
                errors_as_given = compilation.errors().len();
            } else if *recipe == moved {
                errors_once_moved = compilation.errors().len();
            }
            Ok(compilation.into_attempt())
        });
        let unmended = [mending::first_choice(inputs), inputs.clone()];
        let loadable = |recipe| mending::loadable(recipe, self.class_path);
        if let Some(compilation) = attempts.first_to_compile(unmended.map(loadable))? {
            return Ok(compilation);
        }
        let mut mended = Vec::new();
        if let Some(last) = attempts.refused().last() {
            mended.push(mending::without_blamed(&last.recipe, &last.refusal.blamed));
        }
        mended.extend([moved.clone(), loadable(mending::target_alone(inputs))]);
        if let Some(compilation) = attempts.first_to_compile(mended)? {
            return Ok(compilation);
        }
        let (as_given, once_moved) = (attempts.failure(inputs), attempts.failure(&moved));
        // Errors that come of a package line alone would hide the real ones.
        let packages: BTreeSet<_> = inputs.iter().map(|it| package_of(&it.file.text)).collect();
        let is_clearer = packages.len() > 1 && errors_once_moved < errors_as_given;
        Err(if is_clearer { once_moved } else { as_given })
    }
}

impl Compilation {
    pub fn has_classes(&self) -> bool {
        matches!(self.answer, JavacAnswer::Classes(_))
    }

    pub fn errors(&self) -> &[JavacError] {
        if let JavacAnswer::Errors(errors) = &self.answer { errors } else { &[] }
    }

    pub fn into_attempt(self) -> Attempt<Self> {
        match &self.answer {
            JavacAnswer::Classes(_) => Attempt::Compiled(self),
            JavacAnswer::Errors(errors) => Attempt::Refused(refusal(&self.inputs, errors)),
            JavacAnswer::Lost => {
                let name = self.inputs.first().map(|target| target.source.file_name().shown());
                let message =
                    format!("The compiler hung or gave up on {}.", name.unwrap_or_default());
                Attempt::Stopped(Obstacle::new(ObstacleKind::Undecided, message))
            }
        }
    }

    /// Those of one plan's inputs that were compiled, as they were then.
    pub fn inputs_among(&self, own: &[JavaInput]) -> Vec<JavaInput> {
        let compiled = |mine| self.inputs.iter().find(|input| input.has_same_origin(mine));
        own.iter().filter_map(compiled).cloned().collect()
    }

    /// The classes that came from one plan's inputs, of which the first holds its target.
    pub fn classes_of(&self, own: &[JavaInput]) -> Result<Vec<CompiledClass<'_>>> {
        let JavacAnswer::Classes(compiled) = &self.answer else { return Ok(Vec::new()) };
        let mut classes = Vec::new();
        for ClassBytes { source, bytes } in compiled {
            if let Some(input) = self.inputs.get(*source)
                && let Some(position) = own.iter().position(|mine| mine.has_same_origin(input))
            {
                classes.push(CompiledClass::read(bytes, input, position == 0)?);
            }
        }
        Ok(classes)
    }
}

fn refusal(inputs: &[JavaInput], errors: &[JavacError]) -> Refusal {
    let blamed = errors.iter().map(|error| error.source).collect();
    Refusal { reason: obstacle_of(inputs, errors).into(), blamed }
}

pub fn obstacle_of(inputs: &[JavaInput], errors: &[JavacError]) -> Obstacle {
    let mut placed = Vec::new();
    for error in errors {
        let Some(input) = inputs.get(error.source) else { continue };
        let (summary, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        placed.push(Diagnostic {
            source: &input.source,
            is_helper: !input.is_own(),
            line: error.line,
            message: summary.to_owned(),
            details: details.to_owned(),
        });
    }
    let mut obstacle = diagnostics::does_not_compile(&placed);
    // The student's own files are sound, so a name or type differs from what the course expects.
    if placed.iter().all(|error| error.is_helper) {
        obstacle.kind = ObstacleKind::NearMiss;
    }
    if let Some(near_miss) = misspelt_override::near_miss(inputs, errors) {
        let message = format!("{}\n{}", near_miss.message, obstacle.message);
        obstacle = Obstacle { message, ..near_miss };
    }
    obstacle
}
