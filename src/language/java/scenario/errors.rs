//! Words javac's complaints of a scenario without the names and lines that fairmark made up.

use super::generated::{SCENARIO_PREFIX, ScenarioSource};
use crate::language::java::compiler::JavacError;
use crate::language::java::syntax::SYNTAX;
use crate::language::script::Script;
use crate::language::shared::diagnostics::script_does_not_compile;
use crate::language::shared::preamble::Preamble;
use crate::language::shared::scripts::{ScriptError, ScriptSet};
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use lazy_regex::{regex, regex_captures};

/// `position` is the file's among those that were compiled.
pub fn script_errors(
    file: &ScenarioSource,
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
            let step = text.and_then(|text| step_that_needs(text, set.preamble, only));
            obstacle.step = step.or(Some(0));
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

/// For javac's complaint of a suite.
pub fn obstacle_to_test(complaint: &str) -> Obstacle {
    obstacle(complaint, false)
}

fn obstacle(complaint: &str, is_in_step: bool) -> Obstacle {
    let symbol =
        regex_captures!(r"cannot find symbol\s+symbol:\s+\w+ (?:<.*>)?([\w$]+)", complaint);
    // It takes the first name of `Outer.Inner` for a package's.
    let outer = regex_captures!(r"^package (?:\S+\.)?(\p{Lu}\w*) does not exist", complaint);
    let lacks = symbol.or(outer).map(|(_, name)| name.to_owned());
    let reason = match outer {
        Some((_, class)) => format!("cannot find class {class}"),
        None => in_own_terms(complaint),
    };
    let mut obstacle = script_does_not_compile(is_in_step, &reason, lacks);
    if let Some((_, name)) = regex_captures!(r"^non-static method (?:<.*>)?([\w$]+)\(", complaint) {
        obstacle.kind = ObstacleKind::NearMiss;
        obstacle.remedy = Some(Box::new(Remedy::Detach { name: name.to_owned() }));
    }
    obstacle
}

/// On one line.
fn in_own_terms(complaint: &str) -> String {
    let is_made_up = |line: &str| {
        line.starts_with("location: class")
            && line.rsplit(['.', ' ']).next().is_some_and(|it| it.starts_with(SCENARIO_PREFIX))
    };
    let lines: Vec<&str> = complaint.lines().map(str::trim).filter(|it| !is_made_up(it)).collect();
    let line = lines.join("; ").replace(";; ", "; ").replace("symbol; symbol:", "");
    let line = regex!(r"(?:\w+\.)*Fairmark_\w+\.|\bjava\.lang\.").replace_all(&line, "");
    let made_up = regex!(r"(?: in class )?(?:\w+\.)*Fairmark_\w+| in method fairmark\$steps\(\)");
    made_up.replace_all(&line, "").split_whitespace().collect::<Vec<_>>().join(" ")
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
