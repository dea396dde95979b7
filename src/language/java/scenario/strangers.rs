//! Beside `import java.util.*;`, a case about `Stack` compiles and passes with the library's class
//! if the student has none. Such a case is refused. The other way about, a student's stray `List`
//! hides the library's.

use super::file_level::split_clauses;
use super::nested::NestedClasses;
use crate::language::java::inputs::JavaInput;
use crate::language::java::outline;
use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::{file_clauses, is_name, tokens, words_of};
use crate::language::plan::Plan;
use crate::language::script::Script;
use crate::language::shared::preamble::Preamble;
use crate::language::toolchain::Entry;
use crate::observation::{Obstacle, ObstacleKind};
use std::collections::{BTreeMap, BTreeSet};

/// What cases often make of `java.lang`, which needs no import.
const ALWAYS_THERE: [&str; 4] = ["Object", "String", "StringBuilder", "Thread"];
/// What cases use of `java.util`, and first-year students also write for themselves.
const OFTEN_REWRITTEN: [&str; 12] = [
    "ArrayList",
    "Arrays",
    "Comparator",
    "Deque",
    "HashMap",
    "Iterator",
    "LinkedList",
    "List",
    "Map",
    "Queue",
    "Set",
    "Stack",
];

/// Flags a case about other classes that does not compile with one of the student's of such a name.
pub fn flag_hidden_library_classes(
    plan: &Plan,
    inputs: &[JavaInput],
    entries: &mut [Result<Entry, Obstacle>],
) {
    let own = || inputs.iter().filter(|input| input.is_own()).flat_map(JavaInput::classes);
    let (namesakes, others): (Vec<&String>, Vec<&String>) = own()
        .partition(|name| OFTEN_REWRITTEN.contains(&name.as_str()) && !plan.modules.contains(name));
    for (script, entry) in plan.scripts.iter().zip(entries) {
        let Err(obstacle) = entry else { continue };
        let words: BTreeSet<&str> = script.steps.iter().flat_map(|it| words_of(&it.code)).collect();
        if obstacle.kind == ObstacleKind::DoesNotCompile
            && let Some(name) = namesakes.iter().find(|name| words.contains(name.as_str()))
            && obstacle.message.contains(name.as_str())
            && others.iter().any(|other| words.contains(other.as_str()))
            && file_clauses(&script.preamble).iter().any(|clause| clause.name == "java.util.*")
        {
            obstacle.kind = ObstacleKind::NearMiss;
            obstacle.message +=
                &format!("\nYour {name} hides java.util.{name}, which may be meant.");
        }
    }
}

/// `entries` has one for each of the plan's scripts.
pub fn refuse_strangers(
    plan: &Plan,
    inputs: &[JavaInput],
    entries: &mut [Result<Entry, Obstacle>],
) {
    let top_level = inputs.iter().flat_map(JavaInput::classes).map(String::as_str);
    let own: BTreeSet<&str> = top_level.chain(NestedClasses::of(inputs).names_in_reach()).collect();
    let lacks_module = plan.modules.iter().any(|module| !own.contains(module.as_str()));
    let mut preambles = BTreeMap::new();
    for (script, entry) in plan.scripts.iter().zip(entries).filter(|(_, entry)| entry.is_ok()) {
        let mut words = script.steps.iter().flat_map(|step| words_of(&step.code));
        if !lacks_module && words.any(|word| own.contains(word)) {
            continue;
        }
        let preamble = (preambles.entry(&*script.preamble))
            .or_insert_with(|| Preamble::read(&script.preamble, Some(&SYNTAX)));
        if let Some(name) = stranger(script, &preamble.needed_by(script), &own, &plan.modules) {
            let message =
                format!("The submission has no class {name}, and the library's does not count.");
            let step = script.steps.iter().position(|step| step.names().any(|word| word == name));
            let obstacle = Obstacle::new(ObstacleKind::NotFound, message);
            *entry = Err(Obstacle { step: step.or(Some(0)), lacks: Some(name), ..obstacle });
        }
    }
}

/// A class that the case makes through an import with `*`, and that the rubric names as its `module`,
/// or else the first such class of a case that uses nothing of the submission.
fn stranger(
    script: &Script,
    preamble: &str,
    own: &BTreeSet<&str>,
    modules: &[String],
) -> Option<String> {
    let (clauses, helpers) = split_clauses(preamble);
    clauses.iter().find(|clause| clause.name.ends_with('*') || clause.modifier == "module ")?;
    let steps: Vec<&str> = script.steps.iter().map(|step| step.code.as_str()).collect();
    let code = format!("{}\n{helpers}", steps.join("\n"));
    let declared = outline::read(&code).modules.unwrap_or_default();
    let imported: BTreeSet<&str> = clauses.iter().flat_map(|it| it.name.split('.')).collect();
    let is_stranger = |name: &str| {
        is_name(name)
            && !ALWAYS_THERE.contains(&name)
            && !own.contains(name)
            && !imported.contains(name)
            && !declared.iter().any(|it| it == name)
    };
    let tokens = tokens(&code);
    let made =
        tokens.windows(3).filter(|it| it[0].text == "new" && matches!(it[2].text, "(" | "<"));
    let made: Vec<&str> = made.map(|it| it[1].text).filter(|name| is_stranger(name)).collect();
    let uses_own = words_of(&code).chain(imported.iter().copied()).any(|word| own.contains(word));
    let module = made.iter().find(|name| modules.iter().any(|module| module == *name));
    module.or(made.first().filter(|_| !uses_own)).map(|name| (*name).to_owned())
}
