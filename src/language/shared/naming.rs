//! Which of a student's functions is the one asked for, and what to say when none is.

use crate::language::source::Definition;
use crate::observation::{Obstacle, ObstacleKind};
use crate::results::Location;
use crate::text;
use crate::text::fold;
use heck::ToSnakeCase;

/// `get_sum` for `getSum`. A name that is already in lower case is left alone.
pub fn snake_case(function: &str) -> String {
    if function.contains(char::is_uppercase) {
        function.to_snake_case()
    } else {
        function.replace('-', "_")
    }
}

/// The spellings that are accepted, best first.
pub fn spellings(function: &str) -> [String; 2] {
    [snake_case(function), function.to_owned()]
}

/// Why `function` is not among those that `file` defines, given by name and line.
pub fn missing(function: &str, file: &str, defined: &[Definition]) -> Obstacle {
    let wanted = snake_case(function);
    let others = || defined.iter().filter(|other| other.name != "main");
    let closest = text::closest(&wanted, others().map(|other| other.name.as_str()));
    let alike = others().find(|other| fold(&other.name) == fold(function));
    let only = others().next().filter(|_| others().count() == 1);
    match alike.or_else(|| others().find(|other| Some(other.name.as_str()) == closest)).or(only) {
        Some(Definition { name, line }) => {
            near_miss(file, *line, &format!("defines {name}, but the name must be {wanted}."))
        }
        None => Obstacle::new(ObstacleKind::NotFound, format!("{file} does not define {wanted}.")),
    }
}

/// `story` continues a sentence that opens with the place.
pub fn near_miss(file: &str, line: u32, story: &str) -> Obstacle {
    let at = Location { file: file.to_owned().into(), line };
    Obstacle { kind: ObstacleKind::NearMiss, message: format!("{at} {story}"), at: vec![at] }
}

pub fn no_main(file: &str) -> Obstacle {
    Obstacle::new(
        ObstacleKind::NoMain,
        format!("{file} has no main function, so it cannot be run."),
    )
}

/// For a plan that asks for something that the language cannot offer.
pub fn calls_need_a_function(language: &str) -> Obstacle {
    let message =
        format!("fairmark can call {language} code only through the rubric's `function`.");
    Obstacle::new(ObstacleKind::Undecided, message)
}
