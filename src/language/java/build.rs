//! Compiles a submission's plans so that one file's errors cost only the problems that need it.

use super::bundle::{self, Class};
use super::compiler::{CompileError, Compiled, Compilers, File};
use super::jdk::{Jdk, Role};
use super::mending::{MENDINGS, first_choice};
use crate::error::{Context, Result};
use crate::language::plan::{Plan, Product};
use crate::language::toolchain::{BuildRequest, Built, Entry, Toolchain};
use crate::limits::Limits;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::sandbox::Sandbox;
use crate::text::{SafeText, count};
use std::fs;

const MOST_ERRORS: usize = 5;
/// The JVM's own code, compiler and stacks, beside the heap.
const RUNTIME_MB: u64 = 256;

pub struct JavaTools {
    jdk: Jdk,
    compilers: Compilers,
}

/// A file to compile.
#[derive(Clone, PartialEq)]
pub struct Input {
    /// The student's name for it; `None` for the instructor's helper.
    pub path: Option<String>,
    pub file: File,
}

impl JavaTools {
    pub fn new(jdk: Jdk, flags: Vec<String>, sandbox: &Sandbox) -> Self {
        Self { jdk, compilers: Compilers::new(sandbox, flags) }
    }

    fn compile(&self, inputs: &[Input], limits: &Limits) -> Result<Compiled> {
        self.compilers.compile(
            &self.jdk,
            &inputs.iter().map(|input| &input.file).collect::<Vec<_>>(),
            limits,
        )
    }

    /// Compiles one plan alone, trying each harmless mending in turn. `known` is what came of the
    /// first choice of files, if that has been tried.
    fn compile_alone(
        &self,
        inputs: &[Input],
        mut known: Option<Compiled>,
        limits: &Limits,
    ) -> Result<Result<Compilation, Obstacle>> {
        let mut failures: Vec<(Vec<Input>, Vec<CompileError>)> = Vec::new();
        for mend in MENDINGS {
            let files =
                mend(inputs, failures.last().map(|(files, errors)| (&files[..], &errors[..])));
            if failures.iter().any(|(tried, _)| *tried == files) {
                continue;
            }
            match known.take().map_or_else(|| self.compile(&files, limits), Ok)? {
                Compiled::Classes(classes) => {
                    return Ok(Ok(Compilation { inputs: files, classes }));
                }
                Compiled::Errors(errors) => failures.push((files, errors)),
                Compiled::NoAnswer => {
                    let message = format!("The compiler hung or gave up on {}.", shown(&inputs[0]));
                    return Ok(Err(Obstacle::new(ObstacleKind::Undecided, message)));
                }
            }
        }
        // Show the errors of the files as they were handed in.
        let (files, errors) =
            failures.iter().find(|(files, _)| files == inputs).unwrap_or(&failures[0]);
        Ok(Err(compile_errors(files, errors)))
    }

    fn unit(
        &self,
        build: &BuildRequest,
        index: usize,
        plans: &[&Plan],
        own: &[Input],
        built: &Compilation,
    ) -> Result<Vec<Built>> {
        let mut classes = Vec::new();
        for (source, bytes) in &built.classes {
            let Some(input) = built.inputs.get(*source) else { continue };
            if let Some(position) = own
                .iter()
                .position(|mine| mine.path == input.path && mine.file.name == input.file.name)
            {
                classes.push(Class::read(bytes, input, position == 0)?);
            }
        }
        let bundled = bundle::assemble(classes, plans, self.jdk.release)?;
        let path = build.folder.join(format!("{index}.unit"));
        fs::write(&path, &bundled.bytes).or_fault("cannot save compiled classes")?;

        let jvm = self.jdk.launch(Role::Student)?.reading(build.folder).runtime_mb(RUNTIME_MB);
        let jvm =
            jvm.args(["-Xmx{memory_mb}m", "-Xms{memory_mb}m", "-Xmn8m", "-Djava.io.tmpdir=."]);
        let driver = Entry::Driver {
            launch: jvm.clone().arg("fairmark.Driver"),
            target: path.to_string_lossy().into(),
        };
        let program = match bundled.needs_real_streams {
            true => Entry::Process {
                launch: jvm.arg("fairmark.Program").arg(path),
                prompts_visible: true,
            },
            false => driver.clone(),
        };
        let mut built = Vec::new();
        for plan in plans {
            let entry = match plan.product {
                Product::Calls => bundled.function.clone().map(|()| driver.clone()),
                Product::Program => bundled.main.clone().map(|()| program.clone()),
            };
            built.push(Built { entry, repairs: bundled.repairs.clone() });
        }
        Ok(built)
    }
}

struct Compilation {
    inputs: Vec<Input>,
    classes: Vec<(usize, Vec<u8>)>,
}

impl Toolchain for JavaTools {
    fn version(&self) -> String {
        format!("JDK {}", self.jdk.version)
    }

    fn build(&self, build: &BuildRequest) -> Result<Vec<Built>> {
        let runs: Vec<&[&Plan]> = build.plans_by_code().collect();
        let each: Vec<Vec<Input>> = runs.iter().map(|plans| inputs(plans[0])).collect();
        let mut all: Vec<Input> = Vec::new();
        for input in each.iter().flat_map(|own| first_choice(own)) {
            if !all.contains(&input) {
                all.push(input);
            }
        }
        // One compilation serves a submission that has no errors.
        let mut failed = match self.compile(&all, build.limits)? {
            Compiled::Classes(classes) => {
                let built = Compilation { inputs: all, classes };
                let mut units = Vec::new();
                for (index, own) in each.iter().enumerate() {
                    units.extend(self.unit(
                        build,
                        index,
                        runs[index],
                        &first_choice(own),
                        &built,
                    )?);
                }
                return Ok(units);
            }
            failed => Some(failed),
        };
        let mut units = Vec::new();
        for (index, own) in each.iter().enumerate() {
            let first = failed.take_if(|_| first_choice(own) == all);
            units.extend(match self.compile_alone(own, first, build.limits)? {
                Ok(built) => self.unit(build, index, runs[index], own, &built)?,
                Err(obstacle) => {
                    vec![Built { entry: Err(obstacle), repairs: Vec::new() }; runs[index].len()]
                }
            });
        }
        Ok(units)
    }
}

fn inputs(plan: &Plan) -> Vec<Input> {
    let file = |path: &str, text: &str| {
        let stem =
            path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name
        } else {
            format!("File{name}")
        };
        File { name, text: text.to_owned() }
    };
    let own = plan.sources.iter().map(|source| Input {
        path: Some(source.path.clone()),
        file: file(&source.path, &source.text),
    });
    let helpers = plan
        .support
        .iter()
        .map(|helper| Input { path: None, file: file(&helper.name, &helper.text) });
    own.chain(helpers).collect()
}

fn shown(input: &Input) -> String {
    input.path.as_ref().map_or_else(
        || "the instructor's test code".to_owned(),
        |path| SafeText::line(path, 200).into(),
    )
}

fn compile_errors(inputs: &[Input], errors: &[CompileError]) -> Obstacle {
    let mut obstacle = Obstacle::new(ObstacleKind::DoesNotCompile, "The code does not compile:");
    let placed = || errors.iter().filter_map(|error| Some((error, inputs.get(error.source)?)));
    for (error, input) in placed().take(MOST_ERRORS) {
        if input.path.is_none() {
            obstacle.message += &format!("\nIn {}: {}", shown(input), error.message);
            continue;
        }
        let at = Location { file: shown(input).into(), line: error.line };
        let (summary, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        let line =
            input.file.text.lines().nth(error.line.saturating_sub(1) as usize).unwrap_or_default();
        obstacle.message +=
            format!("\n{at}: {summary}\n    {}\n{details}", SafeText::line(line.trim(), 160))
                .trim_end();
        obstacle.at.push(at);
    }
    if errors.len() > MOST_ERRORS {
        obstacle.message += &format!("\nand {}.", count(errors.len() - MOST_ERRORS, "more error"));
    }
    // The student's own files are sound, so a name or type differs from what the helper expects.
    if placed().all(|(_, input)| input.path.is_none()) {
        obstacle.kind = ObstacleKind::NearMiss;
    }
    obstacle
}
