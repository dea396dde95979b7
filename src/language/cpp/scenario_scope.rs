//! Which of the student's files a set of scenarios includes.
//!
//! It has what its preamble includes. A name that those do not declare brings in the file that
//! does, whatever that is called: a header if there is one, or else a file that would be linked.

use super::declarations::Declarations;
use super::files::CppFiles;
use super::includes::CppFileKind;
use super::syntax::SYNTAX;
use crate::language::c_family::tokens::free_names;
use crate::language::shared::scripts::ScriptSet;
use std::collections::BTreeSet;

pub struct ScenarioScope {
    pub preamble: Declarations,
    /// To be read before the preamble, as each is the start of a build of the student's.
    pub before: Vec<usize>,
    /// The file that each of the preamble's `#include` lines means, if it is to be read.
    pub asked: Vec<Option<usize>>,
    /// To be read after those lines.
    pub after: Vec<usize>,
    /// The student's own, which the scenarios do not name.
    pub namespaces: BTreeSet<Vec<String>>,
}

impl ScenarioScope {
    /// Nothing is included that would bring in one of the `broken` files.
    pub fn of(
        set: &ScriptSet,
        files: &CppFiles,
        is_united: bool,
        broken: &BTreeSet<usize>,
    ) -> Self {
        let preamble = Declarations::read(set.preamble, &SYNTAX);
        let is_sound = |file: &usize| files.reach([*file]).is_disjoint(broken);
        let asked = preamble.includes.iter().map(|line| files.resolve(line, None));
        let asked = asked.map(|file| file.filter(is_sound)).collect();
        let before = if is_united { files.units() } else { Vec::new() };
        let before = before.into_iter().filter(is_sound).collect();
        let mut scope =
            Self { preamble, before, asked, after: Vec::new(), namespaces: BTreeSet::new() };

        let steps = set.scripts.iter().flat_map(|(_, script)| &script.steps);
        let texts = steps.map(|step| step.code.as_str()).chain([set.preamble]);
        let words: BTreeSet<&str> = texts.flat_map(free_names).map(|it| it.text).collect();
        let wanted = words.iter().filter(|word| **word != "main");
        let wanted: Vec<_> =
            wanted.filter(|word| !scope.preamble.names.contains_key(**word)).collect();
        let mut seen = scope.holds(files);
        for &&name in &wanted {
            let declares = |file: &usize| {
                let outer = files.declared[*file].names.get(name);
                outer.is_some_and(|it| it.is_defined || files.kind(*file) == CppFileKind::Header)
            };
            let owner = seen.iter().copied().find(declares).or_else(|| {
                let offering = files.all().filter(declares).map(|file| files.way_into(file));
                let file = offering
                    .filter(is_sound)
                    .min_by_key(|it| files.kind(*it) != CppFileKind::Header)?;
                scope.add(file, files);
                seen.extend(files.reach([file]));
                seen.iter().copied().find(declares)
            });
            let path = owner.map_or(&[][..], |file| &files.declared[file].names[name].namespaces);
            let unnamed = path.iter().take_while(|part| !words.contains(part.as_str()));
            scope.namespaces.insert(unnamed.cloned().collect());
        }
        scope.namespaces.remove(&Vec::new());
        for file in files.all().filter(is_sound) {
            if !seen.contains(&file) && completes_templates(file, &seen, files) {
                scope.after.push(file);
                seen.extend(files.reach([file]));
            }
        }
        scope
    }

    fn add(&mut self, file: usize, files: &CppFiles) {
        match files.kind(file) {
            CppFileKind::Unit => self.before.push(file),
            _ => self.after.push(file),
        }
    }

    /// All the files that are read.
    pub fn holds(&self, files: &CppFiles) -> BTreeSet<usize> {
        let asked = self.asked.iter().flatten();
        files.reach(self.before.iter().chain(asked).chain(&self.after).copied())
    }

    /// A header with no guard of its own may be right for the student's build, and not for this.
    pub fn needs_guards(&self) -> bool {
        !self.before.is_empty() || !self.after.is_empty()
    }
}

/// A template's definition is of no use in an object of its own.
fn completes_templates(file: usize, seen: &BTreeSet<usize>, files: &CppFiles) -> bool {
    let is_declared =
        |name: &str| seen.iter().any(|it| files.declared[*it].names.contains_key(name));
    let mut templates =
        files.declared[file].definitions().filter(|it| it.is_template && !it.is_in_class);
    templates.any(|it| is_declared(&it.name) || it.owners.iter().any(|owner| is_declared(owner)))
}
