//! The source file for a set of cases: a class of the helpers, and a class inside it for each case.

use super::file_level::FileLevel;
use super::nested::NestedClasses;
use super::packages::ClassPlaces;
use super::steps::write_steps;
use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::syntax::SYNTAX;
use crate::language::script::Script;
use crate::language::shared::preamble::Preamble;
use crate::language::shared::scripts::{ScriptPlace, ScriptSet, ScriptWriter};
use crate::language::source::Source;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Opens the name of each class that is made up. `driver/Unit.java` knows it too.
pub const SCENARIO_PREFIX: &str = "Fairmark_";
/// The method that takes a case's steps.
pub const TAKE_STEPS: &str = "fairmark$steps";

pub struct ScenarioSource {
    pub input: JavaInput,
    /// Positions among the plan's scripts.
    pub scripts: Vec<usize>,
    /// Whether it might compile only once all the files are in one package.
    pub crosses_packages: bool,
    pub(super) writer: ScriptWriter,
    /// The scripts that seem to have a syntax error.
    pub(super) unparsed: BTreeSet<usize>,
    /// With its package.
    class: String,
}

/// What javac must know of `driver/Steps.java`.
pub fn steps_declaration() -> JavaInput {
    let text = "package fairmark; public class Steps { public static native void keep(Object o); \
        public static native void called(); public static native void done(); \
        public static native void threw(Throwable t); }";
    JavaInput::helper(Source::from_text(&format!("{SCENARIO_PREFIX}Steps.java"), text))
}

impl ScenarioSource {
    /// `inputs` are the files that it is to be compiled with. `plan` tells it from other plans'.
    pub fn write(
        set: &ScriptSet,
        inputs: &[JavaInput],
        class_path: &ClassPath,
        plan: usize,
    ) -> Self {
        let places = ClassPlaces::new(inputs, class_path);
        let steps = set.scripts.iter().flat_map(|(_, script)| &script.steps).cloned().collect();
        let all = Script { preamble: set.preamble.into(), steps };
        // The plan may lack the files that other cases' helpers need.
        let preamble = Preamble::read(set.preamble, Some(&SYNTAX)).needed_by(&all);
        let codes: Vec<&str> = all.steps.iter().map(|step| step.code.as_str()).collect();
        let nested = NestedClasses::of(inputs)
            .unless_taken_by(&format!("{preamble}\n{}", codes.join("\n")), class_path);
        let codes: Vec<String> = codes.iter().map(|code| nested.qualify(code)).collect();
        let level = FileLevel::read(&nested.qualify(&preamble), &codes, &places);

        let scripts: Vec<usize> = set.scripts.iter().map(|(position, _)| *position).collect();
        let name = format!("{SCENARIO_PREFIX}{plan}_{}", scripts.first().unwrap_or(&0));
        let mut writer = ScriptWriter::default();
        let mut class = name.clone();
        if !level.package.is_empty() {
            writer.add(&format!("package {};", level.package));
            class = format!("{}.{name}", level.package);
        }
        writer.add(&level.imports.join("\n"));
        // The rubric's flags may make errors of warnings.
        writer.add(
            "@java.lang.SuppressWarnings({\"unchecked\", \"rawtypes\", \"static\", \"cast\", \
            \"serial\", \"deprecation\", \"removal\", \"auxiliaryclass\", \"divzero\", \"try\"})",
        );
        writer.add(&format!("class {name} {{\n{}", level.members));
        let mut unparsed = BTreeSet::new();
        for &(position, script) in &set.scripts {
            // Without `extends`, Object's `toString` and `equals` would hide helpers of those names.
            writer.add(&format!(
                "static class {SCENARIO_PREFIX}{position} extends {name} {{ \
                 static void {TAKE_STEPS}() throws java.lang.Throwable {{"
            ));
            for (step, written) in
                write_steps(script, |code| places.requalify(&nested.qualify(code)))
                    .iter()
                    .enumerate()
            {
                writer.add_step(ScriptPlace { script: position, step }, &written.lines);
                unparsed.extend((!written.parses).then_some(position));
            }
            writer.add("} }");
        }
        writer.add("}");
        let input = JavaInput::helper(Source::from_text(&format!("{name}.java"), &writer.text));
        Self { input, scripts, crosses_packages: level.crosses_packages, writer, unparsed, class }
    }

    /// What the driver is sent for each script: its own of the file's `classes`, and the helpers'.
    pub fn targets(&self, unit: &Path, classes: &[(String, Vec<u8>)]) -> Vec<Json> {
        let opening = format!("{}${SCENARIO_PREFIX}", self.class);
        let mut by_script: BTreeMap<Option<usize>, Vec<(&str, String)>> = BTreeMap::new();
        for (name, bytes) in classes {
            let script =
                name.strip_prefix(&opening).and_then(|it| it.split('$').next()?.parse().ok());
            by_script.entry(script).or_default().push((name, BASE64_STANDARD.encode(bytes)));
        }
        let target = |script: &usize| {
            let own = [None, Some(*script)].into_iter().filter_map(|key| by_script.get(&key));
            let classes: BTreeMap<_, _> = own.flatten().cloned().collect();
            let entry = format!("{opening}{script}");
            json!({ "unit": unit.to_string_lossy(), "entry": entry, "classes": classes })
        };
        self.scripts.iter().map(target).collect()
    }
}
