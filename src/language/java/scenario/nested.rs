//! A student who hands in one file often writes its classes as static members of `Main`.

use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::outline::{self, MemberClass};
use crate::language::java::tokens::{file_clauses, tokens};
use crate::language::shared::Edits;
use crate::language::shared::naming::near_miss;
use crate::language::toolchain::Entry;
use crate::observation::Obstacle;
use crate::results::Location;
use std::collections::BTreeMap;

/// The student's member classes whose names mean nothing else.
pub struct NestedClasses<'a>(BTreeMap<&'a str, &'a MemberClass>);

impl<'a> NestedClasses<'a> {
    pub fn of(inputs: &'a [JavaInput]) -> Self {
        let own = inputs.iter().filter(|input| input.is_own()).flat_map(JavaInput::member_classes);
        let mut classes: BTreeMap<_, _> = own.rev().map(|it| (it.name.as_str(), it)).collect();
        for name in inputs.iter().flat_map(JavaInput::classes) {
            classes.remove(name.as_str());
        }
        Self(classes)
    }

    /// Leaves out the names that a scenario's `code` declares, or imports from a library.
    pub fn unless_taken_by(mut self, code: &str, class_path: &ClassPath) -> Self {
        for name in outline::read(code).modules.unwrap_or_default() {
            self.0.remove(name.as_str());
        }
        for clause in file_clauses(code).iter().filter(|clause| class_path.holds(&clause.name)) {
            self.0.remove(clause.name.rsplit('.').next().unwrap_or_default());
        }
        self
    }

    pub fn names_in_reach(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|(_, class)| class.is_in_reach).map(|(name, _)| *name)
    }

    /// Writes `Main.Account` for `Account`. No import can name a member of a class in no package.
    pub fn qualify(&self, code: &str) -> String {
        let mut edits = Edits::default();
        let mut before = "";
        for token in tokens(code) {
            if let Some(class) = self.0.get(token.text).filter(|it| it.is_in_reach && before != ".")
            {
                edits.insert(token.at, format!("{}.", class.outer));
            }
            before = token.text;
        }
        edits.apply(code)
    }
}

pub fn flag_out_of_reach(inputs: &[JavaInput], entries: &mut [Result<Entry, Obstacle>]) {
    for obstacle in entries.iter_mut().filter_map(|entry| entry.as_mut().err()) {
        if let Some(near_miss) = out_of_reach(inputs, obstacle) {
            *obstacle = near_miss;
        }
    }
}

/// A class that is private or not static may work well in the student's own `main`.
pub fn out_of_reach(inputs: &[JavaInput], obstacle: &Obstacle) -> Option<Obstacle> {
    let is_lacking = |class: &&MemberClass| obstacle.lacks.as_ref() == Some(&class.name);
    let (MemberClass { name, outer, .. }, at) =
        inputs.iter().filter(|input| input.is_own()).find_map(|input| {
            let class = input.member_classes().iter().find(is_lacking)?;
            (!class.is_in_reach).then(|| (class, Location::new(&input.source.path, class.line)))
        })?;
    let story = format!(
        "has {name} inside {outer}, where other classes cannot use it. \
         Move it out, or make it static and not private."
    );
    Some(Obstacle { step: obstacle.step, ..near_miss(at, &story) })
}
