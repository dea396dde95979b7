//! A class that leaves out a method of the course's interface does not compile. The method is given
//! a body there, which blocks the tests that call it, and the rest can run.

use super::declarations::{is_class, members_of, name_of, with_replaced};
use super::losses::{BLOCK, Losses};
use crate::language::java::compiler::JavacError;
use crate::language::java::inputs::JavaInput;
use crate::language::java::syntax::SYNTAX;
use crate::language::java::tokens::tokens;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::syntax::{children, descendants, text_of};
use lazy_regex::regex_captures;
use std::ops::Range;

/// Whether one of the course's files among the `inputs` was changed for this error of a student's.
pub fn supply(error: &JavacError, inputs: &mut [JavaInput], losses: &mut Losses) -> bool {
    let Some((_, class, method, parameters, owner)) = regex_captures!(
        r"([\w$]+) is not abstract and does not override abstract method (?:<.*?>)?([\w$]+)\((.*)\) in (?:\S+\.)?([\w$]+)",
        &error.message
    ) else {
        return false;
    };
    let at = Location::new(&inputs[error.source].source.path, error.line);
    let wanted = (method, count_of(parameters));
    for input in inputs.iter_mut().filter(|it| !it.is_own() && it.classes().contains(owner)) {
        let changes = bodies(&input.file.text, owner, wanted, losses.reasons.len());
        if changes.is_empty() {
            continue;
        }
        input.file.text = with_replaced(&input.file.text, changes).into();
        let written = parameters.replace("java.lang.", "");
        let message = format!("{at}: {class} lacks {method}({written}), which {owner} requires.");
        let obstacle = Obstacle::new(ObstacleKind::DoesNotCompile, message).with_places(vec![at]);
        losses.add(Obstacle { lacks: Some(method.to_owned()), ..obstacle }, None);
        return true;
    }
    false
}

/// Of the types in a list such as `Map<K,V>,int`.
fn count_of(parameters: &str) -> usize {
    let (mut count, mut depth) = (usize::from(!parameters.is_empty()), 0);
    for mark in parameters.chars() {
        depth += i32::from(mark == '<') - i32::from(mark == '>');
        count += usize::from(mark == ',' && depth == 0);
    }
    count
}

fn bodies(
    text: &str,
    owner: &str,
    (name, takes): (&str, usize),
    reason: usize,
) -> Vec<(Range<usize>, String)> {
    let Some(tree) = SYNTAX.parse(text) else { return Vec::new() };
    let mut changes = Vec::new();
    for class in descendants(tree.root_node()).filter(|it| is_class(*it)) {
        for method in members_of(class).into_iter().filter(|_| name_of(class, text) == owner) {
            let parameters = method.child_by_field_name("parameters");
            let is_wanted = name_of(method, text) == name
                && method.child_by_field_name("body").is_none()
                && parameters.is_some_and(|list| children(list).len() == takes);
            if !is_wanted {
                continue;
            }
            let Range { start, end } = method.byte_range();
            let words = tokens(text_of(method, text));
            let keyword = words.iter().find(|word| word.text == "abstract");
            let span =
                keyword.map_or(start..start, |it| start + it.at..start + it.at + it.text.len());
            let is_interface = class.kind() == "interface_declaration";
            changes.push((span, if is_interface { "default " } else { "" }.to_owned()));
            changes.push((end - 1..end, format!("{{ {BLOCK}({reason}); }}")));
        }
    }
    changes
}
