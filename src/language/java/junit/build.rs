//! Builds the plan of a suite.

use super::arrangement::SuiteLineup;
use super::compile::{CompiledSuite, compile};
use super::frameworks::{self, SHARED_PACKAGES, SystemJars};
use super::manifest;
use super::runtime::{SuiteRuntime, SuiteRuntimes};
use crate::error::Result;
use crate::files;
use crate::language::java::bundle::ClassBundle;
use crate::language::java::bytecode::find_classes_anywhere;
use crate::language::java::compilation::Javac;
use crate::language::java::inputs::JavaInput;
use crate::language::java::jvm::for_student;
use crate::language::java::scenario::{NestedClasses, out_of_reach};
use crate::language::java::tokens::words_of;
use crate::language::plan::Plan;
use crate::language::suite::TestSuite;
use crate::language::toolchain::{BuildResult, Built, Entry};
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::Sandbox;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

pub struct SuiteTools {
    jars: SystemJars,
    runtimes: SuiteRuntimes,
}

impl SuiteTools {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self { jars: SystemJars::default(), runtimes: SuiteRuntimes::new(sandbox) }
    }

    /// `javac` has the course's jars. No other plan is built in the `folder`.
    pub fn build(
        &self,
        javac: Javac,
        plan: &Plan,
        suite: &TestSuite,
        folder: &Path,
    ) -> Result<Built> {
        let mut repairs = Vec::new();
        let entry = self.entry(javac, (plan, suite), folder, &mut repairs);
        Built::new(entry, repairs)
    }

    fn entry(
        &self,
        javac: Javac,
        (plan, suite): (&Plan, &TestSuite),
        folder: &Path,
        repairs: &mut Vec<String>,
    ) -> BuildResult<Entry> {
        let Javac { jvm, compilers, class_path: course_jars, .. } = javac;
        let provided = plan.sources.iter().filter(|it| it.is_provided).map(|it| &*it.text);
        let tests = suite.sources.iter().chain(&plan.support).map(|file| &*file.text);
        let used = frameworks::used_by(tests.chain(provided));
        let jars = self.jars.complete(&plan.libraries, course_jars, &used)?;
        let class_path = &compilers.jars.class_path(&jars, &jvm.jdk)?;
        let runtime = SuiteRuntime::new(class_path, &used);

        let arrangement = SuiteLineup::new(plan, suite, class_path);
        let CompiledSuite { compilation, mut losses } =
            compile(Javac { class_path, ..javac }, &arrangement, suite.is_students, repairs)?;
        let inputs = &compilation.inputs;
        if losses.reasons.is_empty() && !suite.is_students {
            check_is_tested(inputs)?;
        }
        for reason in &mut losses.reasons {
            reason.obstacle =
                out_of_reach(inputs, &reason.obstacle).unwrap_or(reason.obstacle.clone());
        }

        let mut classes = compilation.classes_of(inputs)?;
        for class in classes.iter_mut().filter(|class| !class.is_own()) {
            find_classes_anywhere(&mut class.file);
        }
        let names: Vec<String> =
            classes.iter().filter(|it| it.is_helper()).map(|it| it.name()).collect();
        let libraries = course_jars.sharing(&SHARED_PACKAGES);
        let bundle = ClassBundle::assemble(classes, &[plan], &libraries, jvm.jdk.release)?;
        let (unit, described) = (folder.join("suite.unit"), folder.join("suite.json"));
        files::save(&unit, &bundle.bytes)?;
        let manifest = manifest::write(suite, (inputs, &names), &losses, &runtime.runners());
        files::save(&described, manifest.to_string())?;

        let mut launch = self.runtimes.launch(jvm, &runtime)?.reading(folder);
        if !plan.libraries.is_empty() {
            launch = launch.reading(compilers.jars.folder()?);
        }
        Ok(Entry::Driver {
            launch: for_student(launch).with_files(&suite.data).arg("fairmark.Driver"),
            target: json!({ "unit": unit.to_string_lossy(), "suite": described.to_string_lossy() }),
        })
    }
}

/// Beside `import java.util.*;`, tests of a `Stack` would compile and pass with the library's.
fn check_is_tested(inputs: &[JavaInput]) -> Result<(), Obstacle> {
    let course = || inputs.iter().filter(|input| !input.is_own()).map(|it| &*it.source.text);
    let named: BTreeSet<&str> = course().flat_map(words_of).collect();
    let own = inputs.iter().filter(|input| input.is_own()).flat_map(JavaInput::classes);
    let mut own = own
        .map(String::as_str)
        .chain(NestedClasses::of(inputs).names_in_reach().collect::<Vec<_>>());
    let may_find_any = named.contains("forName") || named.contains("loadClass");
    if may_find_any || own.any(|class| named.contains(class)) {
        return Ok(());
    }
    let message = "The submission has none of the classes that the tests use, and the library's do not count.";
    Err(Obstacle::new(ObstacleKind::NotFound, message))
}
