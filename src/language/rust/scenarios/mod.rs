//! Scenarios are a module of the student's crate. What they name is made public on the copy and
//! imported for them, wherever it stands.

mod scope;
mod text;

use super::crates::{RustBuild, RustRecipe};
use super::errors::{self, JSON_ERRORS};
use super::layout::CrateMember;
use super::opening::{SCRIPTS, ScriptOpening};
use crate::language::shared::attempts::Attempt;
use crate::language::shared::diagnostics;
use crate::language::shared::scripts::{
    ScriptAttempt, ScriptError, ScriptSet, ScriptWriter, build_scripts,
};
use crate::language::toolchain::{BuildError, BuildResult, Entry};
use lazy_regex::{regex, regex_replace_all};

struct RustScenarios<'a> {
    build: &'a RustBuild<'a>,
    root: usize,
    members: Vec<CrateMember<'a>>,
    recipe: RustRecipe,
    /// Whether the student's code has been seen to compile by itself.
    is_checked: bool,
    /// False once it has been seen not to compile with its items made public.
    opens_items: bool,
    binaries: usize,
}

pub fn build(build: &RustBuild) -> BuildResult<Entry> {
    let main = build.parsed.iter().position(|file| file.main().is_some());
    let root = build.modules.root_of(main.unwrap_or(0));
    let mut scenarios = RustScenarios {
        build,
        root,
        members: build.members(root),
        recipe: RustRecipe::first(build.plan, false),
        is_checked: false,
        opens_items: true,
        binaries: 0,
    };
    build_scripts(build.plan, build.commands.compiler.language.spec, |set| scenarios.attempt(set))
}

impl RustScenarios<'_> {
    fn attempt(&mut self, set: &ScriptSet) -> BuildResult<ScriptAttempt> {
        let build = self.build;
        let words = text::words(set);
        let imports = scope::imports(build, &self.members, &words);
        let writer = text::write(set, &imports);
        build.workspace.save(&format!("{SCRIPTS}.rs"), &writer.text)?;
        self.binaries += 1;
        let name = format!("scenarios-{}", self.binaries);
        loop {
            let mut additions = build.additions(self.root, None, self.recipe);
            additions.scripts =
                Some(ScriptOpening { words: &words, opens_items: self.opens_items });
            let finished = build.link(&self.members, &mut additions, self.recipe.edition, &name)?;
            let refusal = match JSON_ERRORS.interpret(&finished, build.workspace) {
                Attempt::Compiled(()) => {
                    let launch = build.launch(&name, &additions).env("FAIRMARK_ROLE", "driver");
                    let entry = Entry::Driver { launch, target: serde_json::Value::Null };
                    return Ok(ScriptAttempt::Compiled(vec![entry; set.scripts.len()]));
                }
                Attempt::Stopped(obstacle) => return Err(obstacle.into()),
                Attempt::Refused(refusal) => refusal,
            };
            let mut errors = script_errors(&finished.stderr, &writer);
            if (errors.is_empty() || !refusal.blamed.is_empty()) && self.fall_back()? {
                continue;
            }
            match refusal.reason {
                BuildError::Student(obstacle) if errors.is_empty() => {
                    errors.push(ScriptError { place: None, obstacle });
                }
                fault if errors.is_empty() => return Err(fault),
                _ => {}
            }
            return Ok(ScriptAttempt::Refused(errors));
        }
    }

    /// After an error outside the scripts, says whether there is another way to try. An `Err` says
    /// that the student's code does not compile.
    fn fall_back(&mut self) -> BuildResult<bool> {
        if !std::mem::replace(&mut self.is_checked, true) {
            let working = self.build.compile(self.root, None)?.recipe;
            if std::mem::replace(&mut self.recipe, working) != working {
                return Ok(true);
            }
        }
        Ok(std::mem::take(&mut self.opens_items))
    }
}

fn script_errors(printed: &[u8], writer: &ScriptWriter) -> Vec<ScriptError> {
    let missing = regex!(
        r"(?:no (?:method|field|variant|(?:function|variant) or associated item)(?: named)?|cannot find [\w ,]+|undeclared type) `(\w+)`|`(\w+)` is not a member of trait|unresolved import `(?:\w+::)*(\w+)`"
    );
    let mut found = Vec::new();
    for (line, message) in errors::in_file(printed, &format!("{SCRIPTS}.rs")) {
        let lacks = missing.captures(&message).map(|name| name.extract::<1>().1[0].to_owned());
        let reason = regex_replace_all!(r"^error(?:\[\w+\])?: |\bfairmark_\w+::", &message, "");
        let place = writer.place_of(line);
        let obstacle = diagnostics::script_does_not_compile(place.is_some(), &reason, lacks);
        found.push(ScriptError { place, obstacle });
    }
    found
}
