//! Compiles a plan's scenarios, and says which step each error belongs to.

use super::declarations::Declarations;
use super::errors::{Complaint, CppError};
use super::linking::CppLinker;
use super::remedies::{RULES, USING_STD};
use super::scenario_file::{HELPER_PREFIX, STEPS_FILE, ScenarioFiles, ScenarioMends};
use super::scenario_scope::ScenarioScope;
use crate::file_name::FileName;
use crate::language::plan::{Plan, Product};
use crate::language::shared::diagnostics::{Diagnostic, does_not_compile, script_does_not_compile};
use crate::language::shared::scripts::{ScriptAttempt, ScriptError, ScriptSet, build_scripts};
use crate::language::spec::LanguageSpec;
use crate::language::toolchain::{BuildResult, Entry};
use crate::observation::Obstacle;
use crate::text::fold;
use lazy_regex::{regex, regex_is_match};
use std::collections::BTreeSet;

struct ScenarioBuild<'a> {
    linker: &'a CppLinker<'a>,
    mends: ScenarioMends,
    /// The files that cannot be included.
    left_out: BTreeSet<usize>,
    /// The openings that are known to compile by themselves.
    sound: BTreeSet<String>,
}

pub fn build(plan: &Plan, spec: &LanguageSpec, linker: &CppLinker) -> BuildResult<Entry> {
    let mends = ScenarioMends::default();
    let mut build =
        ScenarioBuild { linker, mends, left_out: BTreeSet::new(), sound: BTreeSet::new() };
    build_scripts(plan, spec, |set| build.attempt(set))
}

impl ScenarioBuild<'_> {
    /// Each turn of the loop leaves out a file or adds a mend, so it ends.
    fn attempt(&mut self, set: &ScriptSet) -> BuildResult<ScriptAttempt> {
        let (linker, files) = (self.linker, self.linker.files);
        loop {
            let scope = ScenarioScope::of(set, files, linker.recipe.is_united, &self.left_out);
            let written = ScenarioFiles::write(set, &scope, &self.mends, files);
            files.workspace.save(STEPS_FILE, &written.steps.text)?;
            let linked = match linker.compile_generated(&written.whole(), scope.needs_guards())? {
                Ok(object) => linker.link(object, &scope.holds(files), Product::Scenarios)?,
                Err(complaint) if self.leaves_out_a_file(&complaint, &scope, &written)? => continue,
                Err(complaint) => Err(complaint),
            };
            match linked {
                Ok(library) => {
                    let entry = linker.driver_entry(&library, 0);
                    return Ok(ScriptAttempt::Compiled(vec![entry; set.scripts.len()]));
                }
                Err(complaint) if self.mends_something(&complaint, &scope) => {}
                // With no error at any line or name, fewer scripts would fare no better.
                Err(complaint) if complaint.errors.is_empty() => {
                    return Err(complaint.obstacle.into());
                }
                Err(complaint) => {
                    return Ok(ScriptAttempt::Refused(self.blame(complaint, &written)));
                }
            }
        }
    }

    /// Finds out whether a file fails to compile whatever the steps. If that leaves nothing of the
    /// student's, it stops every script.
    fn leaves_out_a_file(
        &mut self,
        complaint: &Complaint,
        scope: &ScenarioScope,
        written: &ScenarioFiles,
    ) -> BuildResult<bool> {
        let (linker, files) = (self.linker, self.linker.files);
        let is_suspect = |error: &CppError| {
            error.line_in(STEPS_FILE).is_none() && error.place_in(files.workspace).is_some()
        };
        if !complaint.errors.iter().any(is_suspect) || self.sound.contains(&written.opening) {
            return Ok(false);
        }
        let Err(own) = linker.compile_generated(&written.opening, scope.needs_guards())? else {
            self.sound.insert(written.opening.clone());
            return Ok(false);
        };
        let first = own.errors.iter().find_map(|error| error.place_in(files.workspace));
        let Some((file, _)) = first.filter(|(file, _)| self.left_out.insert(*file)) else {
            return Err(own.obstacle.into());
        };
        let spoilt = files.all().filter(|other| files.reach([*other]).contains(&file));
        linker.broken.borrow_mut().extend(spoilt.map(|other| (other, own.obstacle.clone())));
        let is_usable = |other: usize| {
            files.workspace.files[other].is_own() && !linker.broken.borrow().contains_key(&other)
        };
        if files.all().any(is_usable) { Ok(true) } else { Err(own.obstacle.into()) }
    }

    fn mends_something(&mut self, complaint: &Complaint, scope: &ScenarioScope) -> bool {
        let files = self.linker.files;
        let mut is_mended = false;
        let in_steps =
            |error: &&CppError| error.trail.first().is_some_and(|it| it.0.ends_with(STEPS_FILE));
        for error in complaint.errors.iter().filter(in_steps) {
            let lines = RULES.imports_for(&error.message);
            let is_qualified = regex_is_match!("'std'|'std::", &error.message);
            match error.lacks().filter(|_| !is_qualified) {
                // The library must not stand in for what the student was to write.
                Some(name) if self.may_be_the_task(name, scope) => continue,
                Some(name) if lines.contains(&USING_STD) => {
                    is_mended |= self.mends.usings.insert(name.to_owned());
                }
                Some(name) if name != "assert" => continue,
                _ => {}
            }
            for line in lines.into_iter().filter(|line| *line != USING_STD) {
                is_mended |= self.mends.includes.insert(line);
            }
        }
        let clashes =
            regex!(r"(?m)^.*(redefinition|multiple definition|ambigu|redeclared|conflict).*");
        let said =
            complaint.errors.iter().map(|it| &it.message).chain([&complaint.obstacle.message]);
        for line in said.flat_map(|message| clashes.find_iter(message)) {
            for word in regex!(r"\w+").find_iter(line.as_str()).map(|word| word.as_str()) {
                let defines =
                    |it: &Declarations| it.names.get(word).is_some_and(|name| name.is_defined);
                if defines(&scope.preamble) && files.declared.iter().any(defines) {
                    is_mended |= self.mends.renamed.insert(word.to_owned());
                }
            }
        }
        is_mended
    }

    fn may_be_the_task(&self, name: &str, scope: &ScenarioScope) -> bool {
        let files = self.linker.files;
        let asked = scope.preamble.includes.iter().filter(|line| line.is_quoted);
        let paths =
            asked.map(|line| line.path.as_str()).chain(files.all().map(|it| files.path(it)));
        let names = files.declared.iter().flat_map(|it| it.names.keys().map(String::as_str));
        let stems = paths.map(|path| FileName::new(path).module());
        stems.chain(names).any(|other| fold(other) == fold(name))
    }

    fn blame(&self, complaint: Complaint, written: &ScenarioFiles) -> Vec<ScriptError> {
        let blame_one = |error: &CppError| {
            let place = error.line_in(STEPS_FILE).and_then(|line| written.steps.place_of(line));
            ScriptError { place, obstacle: self.explain(error, place.is_some()) }
        };
        complaint.errors.iter().map(blame_one).collect()
    }

    fn explain(&self, error: &CppError, is_in_step: bool) -> Obstacle {
        let workspace = self.linker.files.workspace;
        if let Some(symbol) = &error.undefined {
            return self.linker.explain_undefined(symbol);
        }
        let reason = workspace.with_own_names(&error.message.replace(HELPER_PREFIX, ""));
        let own = error.place_in(workspace).filter(|(file, _)| workspace.files[*file].is_own());
        if let Some((file, line)) = own {
            let (source, message) = (&workspace.files[file].source, format!("error: {reason}"));
            let details = String::new();
            return does_not_compile(&[Diagnostic {
                source,
                is_helper: false,
                line,
                message,
                details,
            }]);
        }
        let is_member = regex_is_match!("no member named", &error.message);
        let lacks = error.lacks();
        if let Some(obstacle) =
            lacks.filter(|_| !is_member).and_then(|it| self.linker.broken_with(it))
        {
            return obstacle;
        }
        script_does_not_compile(is_in_step, &reason, lacks.map(str::to_owned))
    }
}
