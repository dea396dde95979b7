//! Compiles a submission's plans so that one file's errors cost only the problems that need it.

use super::bundle::ClassBundle;
use super::classes::CompiledClass;
use super::compiler::{ClassBytes, JavacAnswer, JavacError, WarmCompilers};
use super::inputs::JavaInput;
use super::jdk::Jdk;
use super::jvm::{Jvm, JvmRole};
use super::mending;
use crate::error::{Context, Result};
use crate::language::plan::{Plan, Product};
use crate::language::shared::attempts::{Attempt, Attempts, Refusal};
use crate::language::shared::diagnostics::{self, Diagnostic};
use crate::language::spec::Language;
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::Sandbox;
use std::fs;
use std::path::{Path, PathBuf};

/// The JVM's own code, compiler and stacks, beside the heap.
const RUNTIME_MB: u64 = 256;
const STUDENT_FLAGS: [&str; 8] = [
    "-Xmx{memory_mb}m",
    "-Xms{memory_mb}m",
    "-Xmn8m",
    "-Djava.io.tmpdir=.",
    // Touching memory for the first time is a good part of a short life.
    "-XX:+UseTransparentHugePages",
    // Most methods run too few times in it to repay compiling them.
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
];

struct JavaTools {
    jvm: Jvm,
    compilers: WarmCompilers,
}

/// Plans that differ only in their product, and so share one bundle of classes.
struct SameCode<'a> {
    plans: &'a [&'a Plan],
    inputs: Vec<JavaInput>,
    /// The inputs that are tried first.
    first_choice: Vec<JavaInput>,
    bundle_path: PathBuf,
}

struct Compilation {
    inputs: Vec<JavaInput>,
    classes: Vec<ClassBytes>,
}

pub fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let compilers = WarmCompilers::new(sandbox, language.flags.clone().unwrap_or_default());
    Ok(Box::new(JavaTools { jvm: Jvm::new(Jdk::find()?), compilers }))
}

impl Toolchain for JavaTools {
    fn version(&self) -> String {
        format!("JDK {}", self.jvm.jdk.version)
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        let mut targets = Vec::new();
        for (index, plans) in request.plans_by_code().enumerate() {
            let inputs = JavaInput::all_of(plans[0]);
            let first_choice = mending::first_choice(&inputs);
            let bundle_path = request.folder.join(format!("{index}.unit"));
            targets.push(SameCode { plans, inputs, first_choice, bundle_path });
        }
        let mut all: Vec<JavaInput> = Vec::new();
        for input in targets.iter().flat_map(|code| &code.first_choice) {
            if !all.contains(input) {
                all.push(input.clone());
            }
        }

        let mut built = Vec::new();
        // One compilation serves a submission that has no errors.
        let together = self.compile(&all, request.limits)?;
        if let Attempt::Compiled(compilation) = &together {
            for code in &targets {
                let classes = compilation.classes_of(&code.first_choice)?;
                built.extend(self.bundle(code, classes, request.folder)?);
            }
            return Ok(built);
        }
        let mut together = Some(together);
        for code in &targets {
            let first_attempt = together.take_if(|_| code.first_choice == all);
            match self.compile_alone(code, first_attempt, request.limits) {
                Ok(compilation) => {
                    let classes = compilation.classes_of(&code.inputs)?;
                    built.extend(self.bundle(code, classes, request.folder)?);
                }
                Err(failure) => {
                    built.extend(vec![Built::new(Err(failure), Vec::new())?; code.plans.len()]);
                }
            }
        }
        Ok(built)
    }
}

impl JavaTools {
    fn compile(&self, inputs: &[JavaInput], limits: &Limits) -> Result<Attempt<Compilation>> {
        let files: Vec<_> = inputs.iter().map(|input| &input.file).collect();
        Ok(match self.compilers.compile(&self.jvm, &files, limits)? {
            JavacAnswer::Classes(classes) => {
                Attempt::Compiled(Compilation { inputs: inputs.to_vec(), classes })
            }
            JavacAnswer::Errors(errors) => Attempt::Refused(refusal(inputs, &errors)),
            JavacAnswer::Lost => {
                let name = inputs.first().map(|target| target.source.file_name().shown());
                let message =
                    format!("The compiler hung or gave up on {}.", name.unwrap_or_default());
                Attempt::Stopped(Obstacle::new(ObstacleKind::Undecided, message))
            }
        })
    }

    /// Tries each harmless mending in turn. `first_attempt` is what came of the first choice of
    /// files, if that has been tried.
    fn compile_alone(
        &self,
        code: &SameCode,
        mut first_attempt: Option<Attempt<Compilation>>,
        limits: &Limits,
    ) -> BuildResult<Compilation> {
        let mut attempts = Attempts::new(|inputs: &Vec<JavaInput>| match first_attempt.take() {
            Some(attempt) => Ok(attempt),
            None => self.compile(inputs, limits),
        });
        let unmended = [code.first_choice.clone(), mending::every_file(&code.inputs)];
        if let Some(compilation) = attempts.first_to_compile(unmended)? {
            return Ok(compilation);
        }
        let mut mended = Vec::new();
        if let Some(last) = attempts.refused().last() {
            mended.push(mending::without_blamed(&last.recipe, &last.refusal.blamed));
        }
        mended.push(mending::in_one_package(&code.inputs));
        mended.push(mending::target_alone(&code.inputs));
        attempts.first_to_compile(mended)?.ok_or_else(|| attempts.failure(&code.inputs))
    }

    /// Saves the classes for the driver to load, and gives a result for each plan.
    fn bundle(
        &self,
        code: &SameCode,
        classes: Vec<CompiledClass>,
        folder: &Path,
    ) -> Result<Vec<Built>> {
        let bundle = ClassBundle::assemble(classes, code.plans, self.jvm.jdk.release)?;
        fs::write(&code.bundle_path, &bundle.bytes).or_fault("cannot save compiled classes")?;
        let jvm = self.jvm.launch(JvmRole::Student)?.reading(folder).runtime_mb(RUNTIME_MB);
        let jvm = jvm.args(STUDENT_FLAGS);

        let mut built = Vec::new();
        for plan in code.plans {
            let entry = match bundle.obstacle_to(plan.product) {
                Some(obstacle) => Err(obstacle.clone()),
                None if plan.product == Product::Program && bundle.needs_real_streams => {
                    let launch = jvm.clone().arg("fairmark.Program").arg(&code.bundle_path);
                    Ok(Entry::Process { launch, prompts_visible: true })
                }
                None => Ok(Entry::Driver {
                    launch: jvm.clone().arg("fairmark.Driver"),
                    target: code.bundle_path.to_string_lossy().into(),
                }),
            };
            built.push(Built { entry, repairs: bundle.repairs.clone() });
        }
        Ok(built)
    }
}

impl Compilation {
    /// The classes that came from one plan's inputs, of which the first holds its target.
    fn classes_of(&self, own: &[JavaInput]) -> Result<Vec<CompiledClass<'_>>> {
        let mut classes = Vec::new();
        for class in &self.classes {
            if let Some(input) = self.inputs.get(class.source)
                && let Some(position) = own.iter().position(|mine| mine.has_same_origin(input))
            {
                classes.push(CompiledClass::read(&class.bytes, input, position == 0)?);
            }
        }
        Ok(classes)
    }
}

fn refusal(inputs: &[JavaInput], errors: &[JavacError]) -> Refusal {
    let mut placed = Vec::new();
    for error in errors {
        let Some(input) = inputs.get(error.source) else { continue };
        let (summary, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        placed.push(Diagnostic {
            source: &input.source,
            is_helper: input.is_helper,
            line: error.line,
            message: summary.to_owned(),
            details: details.to_owned(),
        });
    }
    let mut obstacle = diagnostics::does_not_compile(&placed);
    // The student's own files are sound, so a name or type differs from what the helper expects.
    if placed.iter().all(|error| error.is_helper) {
        obstacle.kind = ObstacleKind::NearMiss;
    }
    Refusal { reason: obstacle.into(), blamed: errors.iter().map(|error| error.source).collect() }
}
