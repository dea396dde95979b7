//! What had to be left out for a suite to compile, and why.

use super::arrangement::ABSENT;
use crate::language::java::scenario::obstacle_to_test;
use crate::language::java::tokens::words_of;
use crate::observation::Obstacle;
use std::collections::BTreeMap;

/// With the position of a reason in brackets, this stands for code that does not compile.
pub const BLOCK: &str = "throw fairmark.SuiteCalls.setAside";

pub struct LossReason {
    pub obstacle: Obstacle,
    /// The line of the test that does not compile.
    pub shown: Option<String>,
}

/// A method or class of a suite that the framework may not find, or may balk at.
pub struct LostPart {
    /// Its outermost class, with the package.
    pub owner: String,
    /// The classes inside that, and perhaps a method.
    pub path: Vec<String>,
    pub reason: usize,
    /// It is a class that is gone, and its tests with it.
    pub has_tests: bool,
}

#[derive(Default)]
pub struct Losses {
    /// The others refer to these by position.
    pub reasons: Vec<LossReason>,
    pub parts: Vec<LostPart>,
    /// The student's classes whose files do not compile.
    pub broken_classes: BTreeMap<String, usize>,
    /// Whatever uses one of these fails for the same reason.
    pub names: BTreeMap<String, usize>,
    /// For each file that has lost an `import static` of all a class's members.
    pub imports: BTreeMap<String, usize>,
}

impl Losses {
    pub fn add(&mut self, obstacle: Obstacle, shown: Option<&str>) -> usize {
        self.reasons.push(LossReason { obstacle, shown: shown.map(|it| it.trim().to_owned()) });
        self.reasons.len() - 1
    }

    /// For javac's `complaint` of a `line` of the course's `file`, within the `code` of one member.
    pub fn reason_for(&mut self, complaint: &str, file: &str, [line, code]: [&str; 2]) -> usize {
        let obstacle = obstacle_to_test(&complaint.replace(ABSENT, ""));
        let words =
            obstacle.lacks.as_deref().into_iter().chain(words_of(line)).chain(words_of(code));
        let inherited = { words }.find_map(|word| self.names.get(word));
        let imported = self.imports.get(file).filter(|_| obstacle.lacks.is_some());
        match inherited.or(imported) {
            Some(reason) => *reason,
            None => self.add(obstacle, Some(line)),
        }
    }

    pub fn lose_name(&mut self, name: &str, reason: usize) {
        self.names.entry(name.to_owned()).or_insert(reason);
    }
}
