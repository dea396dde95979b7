//! Which of a student's functions is the one asked for, and the one wording of why none will do.
//!
//! A near miss is flagged for a person and a missing function is not, so every language draws that
//! line here.

use super::similar_names::Likeness;
use crate::file_name::FileName;
use crate::language::plan::Plan;
use crate::language::source::Definition;
use crate::observation::{Obstacle, ObstacleKind, Remedy};
use crate::results::Location;
use crate::text::SafeText;
use crate::value::Conventions;
use heck::ToSnakeCase;

/// It quotes names and declarations, which may be of any length.
const LONGEST_STORY: usize = 2_000;

/// For a language that writes `get_sum`, and has no other conventions of its own.
pub const SNAKE_CASE: Conventions =
    Conventions { spell_function: snake_case, ..Conventions::PLAIN };

/// A function that is asked for.
pub struct WantedName {
    /// In the language's style. Messages ask for this one.
    pub styled: String,
    as_written: String,
}

impl WantedName {
    /// For a name that must be met to the letter, as in an `expr`, pass [`Conventions::PLAIN`].
    pub fn new(name: &str, conventions: &Conventions) -> Self {
        Self { styled: (conventions.spell_function)(name), as_written: name.to_owned() }
    }

    /// The spellings that are accepted, best first.
    pub fn spellings(&self) -> [&str; 2] {
        [&self.styled, &self.as_written]
    }

    pub fn accepts(&self, name: &str) -> bool {
        self.spellings().contains(&name)
    }

    /// Why it is not among the functions that the file at `path` defines.
    pub fn missing(
        &self,
        plan: &Plan,
        path: &str,
        defined: &[Definition],
        likeness: Likeness,
    ) -> Obstacle {
        let mut names: Vec<&str> = defined.iter().map(|other| other.name.as_str()).collect();
        names.retain(|name| *name != "main");
        // Whatever it is called, it is all that was written for this problem.
        let stands_alone = names.len() == 1 && likeness == Likeness::Loose;
        names.retain(|name| !plan.is_for_other_cases(name));
        let meant = if stands_alone {
            names.first().copied()
        } else {
            likeness.closest(&self.styled, &names)
        };
        match defined.iter().find(|other| Some(other.name.as_str()) == meant) {
            Some(other) => self.misnamed(Location::new(path, other.line), &other.name),
            None => not_defined(path, &self.styled),
        }
    }

    pub fn misnamed(&self, at: Location, name: &str) -> Obstacle {
        let story = format!("defines {name}, but the name must be {}.", self.styled);
        Obstacle { remedy: Some(Box::new(self.renaming(name))), ..near_miss(at, &story) }
    }

    pub fn renaming(&self, found: &str) -> Remedy {
        Remedy::Rename { found: found.to_owned(), wanted: self.styled.clone() }
    }
}

/// `found` and `wanted` are two declarations, as the language writes them.
pub fn mistyped(at: Location, found: &str, wanted: &str) -> Obstacle {
    near_miss(at, &format!("defines {found}, but it must be {wanted}."))
}

/// `story` continues a sentence that opens with the place.
pub fn near_miss(at: Location, story: &str) -> Obstacle {
    let story = SafeText::block(story, LONGEST_STORY);
    Obstacle::new(ObstacleKind::NearMiss, format!("{at} {story}")).with_places(vec![at])
}

pub fn not_defined(path: &str, wanted: &str) -> Obstacle {
    let file = FileName::new(path).shown();
    Obstacle::new(ObstacleKind::NotFound, format!("{file} does not define {wanted}."))
}

pub fn no_main(path: &str) -> Obstacle {
    let file = FileName::new(path).shown();
    let message = format!("{file} has no main function, so it cannot be run.");
    Obstacle::new(ObstacleKind::NoMain, message)
}

/// For a plan that asks for something that the language cannot offer.
pub fn calls_need_a_function(language: &str) -> Obstacle {
    let message =
        format!("fairmark can call {language} code only through the rubric's `function`.");
    Obstacle::new(ObstacleKind::Undecided, message)
}

/// `get_sum` for `getSum`. A name that is already in lower case is left alone.
pub fn snake_case(function: &str) -> String {
    if function.contains(char::is_uppercase) {
        function.to_snake_case()
    } else {
        function.replace('-', "_")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::plan::Product;

    fn search(names: &[&str], likeness: Likeness) -> Obstacle {
        let defined: Vec<_> = names.iter().map(|name| Definition::new(name, 3)).collect();
        let plan = Plan {
            other_functions: vec!["numDigits".to_owned()],
            ..Plan::of_files(Vec::new(), Product::Calls)
        };
        WantedName::new("sumDigits", &SNAKE_CASE).missing(&plan, "a.x", &defined, likeness)
    }

    #[test]
    fn another_problems_function_and_its_helper_are_no_near_miss() {
        assert_eq!(search(&["num_digits"], Likeness::Loose).kind, ObstacleKind::NotFound);
        assert_eq!(search(&["num_digits", "f"], Likeness::Loose).kind, ObstacleKind::NotFound);
        let beside_it = search(&["num_digits", "sum_digts_"], Likeness::Loose);
        assert_eq!(beside_it.message, "a.x:3 defines sum_digts_, but the name must be sum_digits.");
    }

    #[test]
    fn a_slip_is_named_in_the_languages_style() {
        let obstacle = search(&["other", "sum_digit"], Likeness::Strict);
        assert_eq!(obstacle.message, "a.x:3 defines sum_digit, but the name must be sum_digits.");
    }

    #[test]
    fn a_lone_function_is_a_near_miss_only_in_a_loose_search() {
        assert_eq!(search(&["main", "f"], Likeness::Loose).kind, ObstacleKind::NearMiss);
        assert_eq!(search(&["main", "f"], Likeness::Strict).kind, ObstacleKind::NotFound);
        assert_eq!(search(&["f", "g"], Likeness::Loose).message, "a.x does not define sum_digits.");
    }
}
