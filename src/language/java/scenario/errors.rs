//! Words javac's complaints of a scenario without the names and lines that fairmark made up.

use super::generated::{SCENARIO_PREFIX, ScenarioFile};
use crate::language::java::compiler::JavacError;
use crate::language::java::syntax::SYNTAX;
use crate::language::script::Script;
use crate::language::shared::preamble::Preamble;
use crate::language::shared::scripts::{ScriptError, ScriptSet};
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use crate::text::SafeText;
use lazy_regex::{regex, regex_captures};

const LONGEST_REASON: usize = 900;

/// `position` is the file's among those that were compiled.
pub fn script_errors(
    file: &ScenarioFile,
    position: usize,
    set: &ScriptSet,
    errors: &[JavacError],
) -> Vec<ScriptError> {
    let mut found = Vec::new();
    for error in errors {
        let line = Some(error.line).filter(|_| error.source == position);
        let place = line.and_then(|line| file.writer.place_of(line));
        let mut obstacle = obstacle(&error.message, place.is_some());
        if let (None, [(_, only)]) = (place, &set.scripts[..]) {
            let text = line.and_then(|line| file.writer.text.lines().nth(line as usize - 1));
            obstacle.step = text.and_then(|text| step_that_needs(text, set.preamble, only));
        }
        found.push(ScriptError { place, obstacle });
    }
    // What follows a syntax error may only be its echo. A real error is found in the next round.
    let is_unparsed =
        |error: &ScriptError| error.place.is_some_and(|it| file.unparsed.contains(&it.script));
    if let Some(first) = found.iter().position(is_unparsed) {
        found.truncate(first + 1);
    }
    found
}

fn obstacle(complaint: &str, is_in_step: bool) -> Obstacle {
    let subject = if is_in_step { "The last step" } else { "A helper or import of this case" };
    let reason = SafeText::block(&in_own_terms(complaint), LONGEST_REASON);
    let message = format!("{subject} does not compile: {reason}");
    let mut obstacle = Obstacle::new(ObstacleKind::DoesNotCompile, message);
    let missing = regex_captures!(
        r"^(?:[^\n]*\n\s*cannot find symbol|cannot find symbol)\s+symbol:\s+\w+ (?:<.*>)?([\w$]+)|^package (?:\S+\.)?(\p{Lu}\w*) does not exist",
        complaint
    );
    obstacle.lacks = missing.map(|(_, symbol, class)| format!("{symbol}{class}"));
    if let Some((_, name)) = regex_captures!(r"^non-static method (?:<.*>)?([\w$]+)\(", complaint) {
        obstacle.kind = ObstacleKind::NearMiss;
        obstacle.remedy = Some(Remedy::Detach { name: name.to_owned() });
    }
    obstacle
}

fn in_own_terms(complaint: &str) -> String {
    let is_made_up = |line: &str| {
        line.trim_start().starts_with("location: class")
            && line.rsplit(['.', ' ']).next().is_some_and(|it| it.starts_with(SCENARIO_PREFIX))
    };
    let lines: Vec<&str> = complaint.lines().filter(|line| !is_made_up(line)).collect();
    let made_up = regex!(
        r"(?: in (?:class|method) )?(?:\w+\.)*Fairmark_\w+(?:\.Fairmark_\w+)?\.?| in method fairmark\$steps\(\)|\bjava\.lang\."
    );
    made_up.replace_all(&lines.join("\n"), "").into_owned()
}

/// The first step that reaches the helper which has this line.
fn step_that_needs(line: &str, preamble: &str, script: &Script) -> Option<usize> {
    let helpers = Preamble::read(preamble, Some(&SYNTAX));
    let line = line.trim().trim_start_matches("static ");
    script.steps.iter().position(|step| {
        let alone = Script { preamble: script.preamble.clone(), steps: vec![step.clone()] };
        helpers.needed_by(&alone).contains(line)
    })
}
