//! Compiles a submission's plans so that one file's errors cost only the problems that need it.

use super::bundle::ClassBundle;
use super::compilation::{Compilation, Javac};
use super::compiler::WarmCompilers;
use super::inputs::JavaInput;
use super::jdk::Jdk;
use super::junit::SuiteTools;
use super::jvm::{Jvm, JvmRole, for_student};
use super::libraries::ClassPath;
use super::mending;
use super::scenario::{self, ScenarioSource};
use crate::error::{Context, Result};
use crate::language::plan::{Plan, Product};
use crate::language::shared::scripts::{ScriptAttempt, ScriptSet, build_scripts};
use crate::language::spec::{Language, LanguageSpec};
use crate::language::toolchain::{BuildRequest, BuildResult, Built, Entry, Toolchain};
use crate::sandbox::{Launch, Sandbox};
use std::fs;
use std::path::{Path, PathBuf};

struct JavaTools {
    spec: &'static LanguageSpec,
    jvm: Jvm,
    compilers: WarmCompilers,
    suites: SuiteTools,
}

/// Plans that differ only in their product, and so share their classes.
struct SameCode<'a> {
    plans: &'a [&'a Plan],
    spec: &'a LanguageSpec,
    /// Among the request's.
    position: usize,
    inputs: Vec<JavaInput>,
    /// The inputs that are tried first.
    first_choice: Vec<JavaInput>,
    javac: Javac<'a>,
    /// Ready for a main class.
    launch: &'a Launch,
    folder: &'a Path,
}

pub fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let compilers = WarmCompilers::new(sandbox, language.flags.clone().unwrap_or_default());
    let (jvm, suites) = (Jvm::new(Jdk::find()?), SuiteTools::new(sandbox));
    Ok(Box::new(JavaTools { spec: language.spec, jvm, compilers, suites }))
}

impl Toolchain for JavaTools {
    fn version(&self) -> String {
        format!("JDK {}", self.jvm.jdk.version)
    }

    fn build(&self, request: &BuildRequest) -> Result<Vec<Built>> {
        let (jvm, compilers) = (&self.jvm, &self.compilers);
        let class_paths = (request.plans_by_code())
            .map(|plans| compilers.jars.class_path(&plans[0].libraries, &jvm.jdk))
            .collect::<Result<Vec<ClassPath>>>()?;
        if let ([plan], [class_path]) = (request.plans, &class_paths[..])
            && let Some(suite) = &plan.suite
        {
            let javac = Javac { jvm, compilers, class_path, limits: request.limits };
            return Ok(vec![self.suites.build(javac, plan, suite, request.folder)?]);
        }
        let mut launch = jvm.launch(JvmRole::Student)?.reading(request.folder);
        if class_paths.iter().any(|class_path| !class_path.paths().is_empty()) {
            launch = launch.reading(compilers.jars.folder()?);
        }
        let launch = &for_student(launch);

        let mut targets = Vec::new();
        for (position, (plans, class_path)) in request.plans_by_code().zip(&class_paths).enumerate()
        {
            let inputs = JavaInput::all_of(plans[0]);
            let first_choice = mending::loadable(mending::first_choice(&inputs), class_path);
            let javac = Javac { jvm, compilers, class_path, limits: request.limits };
            let (spec, folder) = (self.spec, request.folder);
            targets.push(SameCode {
                plans,
                spec,
                position,
                inputs,
                first_choice,
                javac,
                launch,
                folder,
            });
        }
        let mut built = Vec::new();
        for alike in targets.chunk_by(|a, b| a.javac.class_path == b.javac.class_path) {
            built.extend(build_together(alike)?);
        }
        Ok(built)
    }
}

/// One compilation serves a submission that has no errors. The `targets` have the same jars.
fn build_together(targets: &[SameCode]) -> Result<Vec<Built>> {
    let mut all: Vec<JavaInput> = Vec::new();
    for input in targets.iter().flat_map(|code| &code.first_choice) {
        if !all.contains(input) {
            all.push(input.clone());
        }
    }
    let javac = targets[0].javac;
    let mut files: Vec<Vec<ScenarioSource>> = targets.iter().map(SameCode::first_files).collect();
    let mut together = javac.compile(with_scenarios(&all, files.iter().flatten()))?;
    if !together.has_classes() && together.inputs.len() > all.len() {
        files.fill_with(Vec::new);
        together = javac.compile(all.clone())?;
    }

    let mut built = Vec::new();
    if together.has_classes() {
        for (code, files) in targets.iter().zip(&files) {
            built.extend(code.finish(&together, files)?);
        }
        return Ok(built);
    }
    let mut together = Some(together);
    for code in targets {
        let first = together.take_if(|_| code.first_choice == all);
        built.extend(match javac.compile_mended(&code.inputs, first) {
            Ok(compilation) => code.finish(&compilation, &[])?,
            Err(failure) => vec![Built::new(Err(failure), Vec::new())?; code.plans.len()],
        });
    }
    Ok(built)
}

/// The files' own inputs come last.
fn with_scenarios<'a>(
    inputs: &[JavaInput],
    files: impl IntoIterator<Item = &'a ScenarioSource>,
) -> Vec<JavaInput> {
    let generated: Vec<JavaInput> = files.into_iter().map(|file| file.input.clone()).collect();
    let declaration = (!generated.is_empty()).then(scenario::steps_declaration);
    inputs.iter().cloned().chain(declaration).chain(generated).collect()
}

impl SameCode<'_> {
    /// The files that `build_scripts` asks for if all goes well.
    fn first_files(&self) -> Vec<ScenarioSource> {
        let mut files = Vec::new();
        let _no_entries = build_scripts(self.plans[0], self.spec, |set| {
            files.push(self.write(set, &self.first_choice));
            Ok(ScriptAttempt::Compiled(Vec::new()))
        });
        files
    }

    fn write(&self, set: &ScriptSet, inputs: &[JavaInput]) -> ScenarioSource {
        ScenarioSource::write(set, inputs, self.javac.class_path, self.position)
    }

    /// Gives a result for each plan. The `compilation` has the student's classes, and those of `files`.
    fn finish(&self, compilation: &Compilation, files: &[ScenarioSource]) -> Result<Vec<Built>> {
        let inputs = compilation.inputs_among(&self.inputs);
        let repairs = Vec::from_iter(mending::package_repair(self.plans[0], &inputs));
        if !self.plans[0].scripts.is_empty() {
            let entry = self.build_scenarios(&inputs, compilation, files);
            return Ok(vec![Built::new(entry, repairs)?; self.plans.len()]);
        }
        let (bundle, path) = self.save(compilation, None)?;
        let mut built = Vec::new();
        for plan in self.plans {
            let entry = match bundle.obstacle_to(plan.product) {
                Some(obstacle) => Err(obstacle.clone()),
                None if plan.product == Product::Program && bundle.needs_real_streams => {
                    let launch = self.launch.clone().arg("fairmark.Program").arg(&path);
                    Ok(Entry::Process { launch, prompts_visible: true })
                }
                None => Ok(self.driver(path.to_string_lossy().into())),
            };
            built.push(Built { entry, repairs: repairs.clone() });
        }
        Ok(built)
    }

    fn build_scenarios(
        &self,
        inputs: &[JavaInput],
        compilation: &Compilation,
        files: &[ScenarioSource],
    ) -> BuildResult<Entry> {
        let mut entry = build_scripts(self.plans[0], self.spec, |set| {
            let positions = || set.scripts.iter().map(|(position, _)| position);
            match files.iter().find(|file| positions().eq(&file.scripts)) {
                Some(file) => self.entries(compilation, file),
                None => self.compile_scripts(set, inputs),
            }
        })?;
        if let Entry::PerScript(entries) = &mut entry {
            scenario::refuse_strangers(self.plans[0], inputs, entries);
            scenario::flag_hidden_library_classes(self.plans[0], inputs, entries);
            scenario::flag_out_of_reach(inputs, entries);
        }
        Ok(entry)
    }

    /// The `inputs` are known to compile.
    fn compile_scripts(&self, set: &ScriptSet, inputs: &[JavaInput]) -> BuildResult<ScriptAttempt> {
        let compile = |inputs: &[JavaInput]| -> Result<_> {
            let file = self.write(set, inputs);
            Ok((self.javac.compile(with_scenarios(inputs, [&file]))?, file))
        };
        let (mut compilation, mut file) = compile(inputs)?;
        let position = compilation.inputs.len() - 1;
        if file.crosses_packages && !compilation.errors().is_empty() {
            // A scenario may use what is private to any package.
            let moved = compile(&mending::in_one_package(inputs, self.javac.class_path))?;
            if moved.0.errors().iter().all(|error| error.source == position) {
                (compilation, file) = moved;
            }
        }
        if compilation.errors().is_empty() {
            return self.entries(&compilation.into_attempt().into_result()?, &file);
        }
        let errors = scenario::script_errors(&file, position, set, compilation.errors());
        Ok(ScriptAttempt::Refused(errors))
    }

    fn entries(
        &self,
        compilation: &Compilation,
        file: &ScenarioSource,
    ) -> BuildResult<ScriptAttempt> {
        let (bundle, path) = self.save(compilation, Some(file))?;
        let targets = file.targets(&path, &bundle.scenario_classes);
        Ok(ScriptAttempt::Compiled(targets.into_iter().map(|it| self.driver(it)).collect()))
    }

    fn driver(&self, target: serde_json::Value) -> Entry {
        Entry::Driver { launch: self.launch.clone().arg("fairmark.Driver"), target }
    }

    /// Saves the classes for the driver to load.
    fn save(
        &self,
        compilation: &Compilation,
        file: Option<&ScenarioSource>,
    ) -> Result<(ClassBundle, PathBuf)> {
        let inputs = self.inputs.iter().chain(file.map(|file| &file.input));
        let classes = compilation.classes_of(&inputs.cloned().collect::<Vec<_>>())?;
        let Javac { jvm, class_path, .. } = self.javac;
        let bundle = ClassBundle::assemble(classes, self.plans, class_path, jvm.jdk.release)?;
        let first_script = file.and_then(|file| file.scripts.first()).unwrap_or(&0);
        let path = self.folder.join(format!("{}-{first_script}.unit", self.position));
        fs::write(&path, &bundle.bytes).or_fault("cannot save compiled classes")?;
        Ok((bundle, path))
    }
}
