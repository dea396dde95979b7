//! Writes the two files of a set of scenarios.
//!
//! The first includes the student's code, under the rubric's warnings. The second has the helpers and
//! steps, and is marked as a system's header: a student must not lose marks for a warning there.

use super::files::CppFiles;
use super::glue;
use super::includes::IncludeLine;
use super::scenario_scope::ScenarioScope;
use crate::language::c_family::tokens::{free_names, tokens};
use crate::language::script::Script;
use crate::language::shared::Edits;
use crate::language::shared::scripts::{ScriptPlace, ScriptSet, ScriptWriter};
use lazy_regex::regex_is_match;
use std::collections::BTreeSet;

pub const STEPS_FILE: &str = "fairmark_steps.hpp";
pub const HELPER_PREFIX: &str = "fairmark_helper_";

/// What is done to a scenario that compiles beside the reference, but not beside this submission.
#[derive(Default)]
pub struct ScenarioMends {
    /// Lines for the names of the standard's that it had only through the reference's headers.
    pub includes: BTreeSet<&'static str>,
    pub usings: BTreeSet<String>,
    /// Its helpers whose names the student has used too.
    pub renamed: BTreeSet<String>,
}

pub struct ScenarioFiles {
    /// The student's code, and the preamble as far as the `#include` lines that ask for it.
    pub opening: String,
    pub steps: ScriptWriter,
}

impl ScenarioFiles {
    pub fn write(
        set: &ScriptSet,
        scope: &ScenarioScope,
        mends: &ScenarioMends,
        files: &CppFiles,
    ) -> Self {
        let mut opening: String =
            scope.before.iter().map(|file| files.include_line(*file)).collect();
        let mut from = 0;
        let lines = &scope.preamble.includes;
        let is_own = |line: &IncludeLine| line.is_quoted || files.resolve(line, None).is_some();
        let last_own = lines.iter().rposition(is_own);
        for (at, (line, file)) in lines.iter().zip(&scope.asked).enumerate() {
            if Some(at) > last_own && tokens(&set.preamble[from..line.span.start]).next().is_some()
            {
                break;
            }
            opening += &mends.applied_to(&set.preamble[from..line.span.start]);
            match file {
                Some(file) => opening += &files.include_line(*file),
                // The student has no such file, or it is broken. The steps say what that costs.
                None if is_own(line) => {}
                None => opening += &set.preamble[line.span.clone()],
            }
            from = line.span.end;
        }
        let mut helpers = mends.applied_to(&set.preamble[from..]);
        // A condition must end in the file where it starts.
        if regex_is_match!(r"(?m)^\s*#\s*if", &set.preamble[..from]) {
            opening += &std::mem::take(&mut helpers);
        }
        opening.push('\n');
        opening.extend(scope.after.iter().map(|file| files.include_line(*file)));

        let mut steps = ScriptWriter::default();
        steps.add("#pragma GCC system_header");
        mends.includes.iter().for_each(|line| steps.add(line));
        mends.usings.iter().for_each(|name| steps.add(&format!("using std::{name};")));
        for path in &scope.namespaces {
            steps.add(&format!("using namespace ::{};", path.join("::")));
        }
        steps.add(&helpers);
        steps.add(&glue::opening(files));
        for &(number, script) in &set.scripts {
            write_script(number, script, mends, &mut steps);
        }
        steps.add(&glue::closing(set.scripts.iter().map(|(number, _)| *number)));
        Self { opening, steps }
    }

    pub fn whole(&self) -> String {
        format!("{}#include \"{STEPS_FILE}\"\n", self.opening)
    }
}

impl ScenarioMends {
    fn applied_to(&self, code: &str) -> String {
        let mut edits = Edits::default();
        for name in free_names(code).into_iter().filter(|name| self.renamed.contains(name.text)) {
            if !code[..name.start].ends_with("::") {
                edits.insert(name.start, HELPER_PREFIX);
            }
        }
        edits.apply(code)
    }
}

/// The steps after a statement lie inside its `try`, where they can see what it declares. Each has a
/// `try` of its own, so a variable is never destroyed before the step that threw has been reported.
fn write_script(number: usize, script: &Script, mends: &ScenarioMends, writer: &mut ScriptWriter) {
    const CATCH: &str = "} catch (...) { fairmark_step_threw(); }";
    writer.add(&format!("static void fairmark_case_{number}(const fairmark_json *) {{"));
    let mut open = Vec::new();
    for (step, written) in script.steps.iter().enumerate() {
        let place = ScriptPlace { script: number, step };
        let code = mends.applied_to(written.without_last_comment());
        let taken = if written.is_expression() {
            format!("(({code}), fairmark_result());")
        } else {
            // It may end in the `}` of an initialiser.
            format!("{code}\n;")
        };
        writer.add_step(
            place,
            &format!("fairmark_begin_step(); try {{\n{taken}\nfairmark_end_step();"),
        );
        if written.is_expression() || written.keeps_no_names {
            writer.add_step(place, CATCH);
        } else {
            open.push(place);
        }
    }
    // A variable's destructor is called here.
    open.into_iter().rev().for_each(|place| writer.add_step(place, CATCH));
    writer.add("}");
}
