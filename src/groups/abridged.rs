//! What is kept of an observation once it has been judged. Otherwise a problem would hold every
//! one of its answers whole, however many cases it has.

use crate::files::{self, Binary};
use crate::observation::{Observation, Outcome, Reentry};
use crate::results::Location;
use crate::value::Value;

/// Bytes of memory for a value, or for what was printed.
const LARGEST_KEPT: usize = 8 << 10;
/// Arguments are only ever compared exactly, for which a hash does as well.
const LARGEST_ARGUMENT: usize = 512;
const LONGEST_TEXT: usize = 2000;
const MOST_ARGUMENTS: usize = 32;
/// Enough for about a hundred recursive functions in one case.
const ROOM_FOR_REENTRIES: usize = 32 << 10;

/// A large value or output gives way to its hash, so [`Observation::answers_like`] still tells two
/// abridged observations apart.
pub fn abridged(seen: Observation) -> Observation {
    Observation {
        outcome: outcome(seen.outcome),
        args: seen.args.map(|args| first(args, MOST_ARGUMENTS, |own| value(own, LARGEST_ARGUMENT))),
        stdout: printed(seen.stdout),
        stdout_bytes: seen.stdout_bytes.map(hashed),
        stderr: printed(seen.stderr),
        written: seen.written.into_iter().map(|(name, bytes)| (name, hashed(bytes))).collect(),
        script_steps: seen.script_steps.into_iter().map(abridged).collect(),
        suite_tests: Vec::new(),
        lacks: seen.lacks.map(|name| start(name, LONGEST_TEXT)),
        reentered: reentered(seen.reentered),
        // Only judging reads these.
        typed_at: None,
        note: None,
        left_out: seen.left_out.map(|what| start(what, LONGEST_TEXT)),
        shown: seen.shown.map(|shown| start(shown, LARGEST_KEPT)),
        untraced: seen.untraced,
        spent: seen.spent,
        steps: seen.steps,
        void: seen.void,
    }
}

fn outcome(mut outcome: Outcome) -> Outcome {
    let text = |text| start(text, LONGEST_TEXT);
    match outcome {
        Outcome::Returned { value: whole } => {
            Outcome::Returned { value: value(whole, LARGEST_KEPT) }
        }
        Outcome::Threw { types, message, at } => Outcome::Threw {
            types: first(types, 1, text),
            message: message.map(text),
            at: at.as_ref().map(Location::bounded),
        },
        Outcome::Crashed { message, at } => {
            Outcome::Crashed { message: text(message), at: at.as_ref().map(Location::bounded) }
        }
        Outcome::Failed { message, at, credit } => Outcome::Failed {
            message: text(message),
            at: at.as_ref().map(Location::bounded),
            credit,
        },
        Outcome::Deep { at } => Outcome::Deep { at: at.as_ref().map(Location::bounded) },
        Outcome::Blocked(ref mut obstacle) => {
            obstacle.message = text(std::mem::take(&mut obstacle.message));
            obstacle.at = Vec::new();
            outcome
        }
        Outcome::Tested { .. } => Outcome::Tested { tests: Vec::new() },
        _ => outcome,
    }
}

fn value(whole: Value, largest: usize) -> Value {
    if whole.footprint() <= largest {
        return whole;
    }
    Value::Other(files::hash(serde_json::to_vec(&whole).unwrap_or_default()))
}

fn hashed(whole: Binary) -> Binary {
    Binary(files::hash(whole.0).into_bytes())
}

fn printed(whole: String) -> String {
    if whole.len() <= LARGEST_KEPT {
        return whole;
    }
    let hash = files::hash(&whole);
    [start(whole, LARGEST_KEPT), hash].join("\n")
}

/// As many functions as fit.
fn reentered(mut functions: Vec<Reentry>) -> Vec<Reentry> {
    let mut used = 0;
    functions.retain_mut(|function| {
        function.key = start(std::mem::take(&mut function.key), LONGEST_TEXT);
        function.name = start(std::mem::take(&mut function.name), LONGEST_TEXT);
        function.at = function.at.as_ref().map(Location::bounded);
        let file = function.at.as_ref().map_or(0, |at| at.file.len());
        used += size_of::<Reentry>() + function.key.len() + function.name.len() + file;
        used <= ROOM_FOR_REENTRIES
    });
    functions.shrink_to_fit();
    functions
}

fn start(mut text: String, bytes: usize) -> String {
    text.truncate(text.floor_char_boundary(bytes));
    text.shrink_to_fit();
    text
}

fn first<T>(items: Vec<T>, count: usize, abridge: impl Fn(T) -> T) -> Vec<T> {
    let mut kept: Vec<T> = items.into_iter().take(count).map(abridge).collect();
    kept.shrink_to_fit();
    kept
}
