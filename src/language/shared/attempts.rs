//! Tries ways of building the same code until one compiles.
//!
//! A recipe is whatever a language varies: a standard, an edition or a choice of files. The policy
//! is the same for all. None is tried twice, a compiler that had to be stopped ends the search, and
//! the errors that a student sees are those of the code as it was handed in.

use crate::error::{Error, Result};
use crate::language::toolchain::{BuildError, BuildResult};
use crate::observation::Obstacle;
use std::collections::BTreeSet;

/// What came of one run of a compiler.
pub enum Attempt<T> {
    Compiled(T),
    Refused(Refusal),
    /// It hung or passed a limit, so nothing is known of the code, and another try would be as slow.
    Stopped(Obstacle),
}

pub struct Refusal {
    /// A grader's fault counts only if this is the refusal that is reported: an old compiler may
    /// well not know the flag of a later recipe.
    pub reason: BuildError,
    /// The positions of the files that have errors, among those that were compiled.
    pub blamed: BTreeSet<usize>,
}

impl<T> Attempt<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Self::Compiled(product) => Attempt::Compiled(change(product)),
            Self::Refused(refusal) => Attempt::Refused(refusal),
            Self::Stopped(obstacle) => Attempt::Stopped(obstacle),
        }
    }

    /// For a build that has only one recipe.
    pub fn into_result(self) -> BuildResult<T> {
        match self {
            Self::Compiled(product) => Ok(product),
            Self::Refused(refusal) => Err(refusal.reason),
            Self::Stopped(obstacle) => Err(obstacle.into()),
        }
    }
}

pub struct RefusedRecipe<R> {
    pub recipe: R,
    pub refusal: Refusal,
}

/// One search. It is given its recipes a few at a time, so that later ones can depend on how
/// earlier ones failed.
pub struct Attempts<R, F> {
    compile: F,
    refused: Vec<RefusedRecipe<R>>,
}

impl<R: PartialEq, T, F: FnMut(&R) -> Result<Attempt<T>>> Attempts<R, F> {
    pub fn new(compile: F) -> Self {
        Self { compile, refused: Vec::new() }
    }

    /// The product of the first recipe that compiles, or `None` if the search may go on.
    pub fn first_to_compile(
        &mut self,
        recipes: impl IntoIterator<Item = R>,
    ) -> BuildResult<Option<T>> {
        for recipe in recipes {
            if self.refusal_of(&recipe).is_some() {
                continue;
            }
            match (self.compile)(&recipe)? {
                Attempt::Compiled(product) => return Ok(Some(product)),
                Attempt::Refused(refusal) => self.refused.push(RefusedRecipe { recipe, refusal }),
                Attempt::Stopped(obstacle) => return Err(obstacle.into()),
            }
        }
        Ok(None)
    }

    /// In the order in which they were tried.
    pub fn refused(&self) -> &[RefusedRecipe<R>] {
        &self.refused
    }

    /// What to report when nothing compiled: how `as_handed_in` was refused, or else the first.
    pub fn failure(&self, as_handed_in: &R) -> BuildError {
        let first = self.refused.first().map(|refused| &refused.refusal);
        match self.refusal_of(as_handed_in).or(first) {
            Some(refusal) => refusal.reason.clone(),
            None => Error::fault("a build had no recipe to try").into(),
        }
    }

    fn refusal_of(&self, recipe: &R) -> Option<&Refusal> {
        let refused = self.refused.iter().find(|refused| refused.recipe == *recipe)?;
        Some(&refused.refusal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::ObstacleKind;

    fn compile(recipe: &str) -> Result<Attempt<String>> {
        let obstacle = Obstacle::new(ObstacleKind::DoesNotCompile, recipe);
        Ok(match recipe {
            "good" => Attempt::Compiled(recipe.to_owned()),
            "slow" => Attempt::Stopped(obstacle),
            _ => Attempt::Refused(Refusal { reason: obstacle.into(), blamed: BTreeSet::new() }),
        })
    }

    fn message(error: BuildError) -> String {
        match error {
            BuildError::Student(obstacle) => obstacle.message,
            BuildError::Grader(error) => panic!("{error}"),
        }
    }

    #[test]
    fn no_recipe_is_tried_twice_or_after_one_that_compiles() {
        let mut tried = Vec::new();
        let mut attempts = Attempts::new(|recipe: &&str| {
            tried.push(recipe.to_string());
            compile(recipe)
        });
        assert_eq!(attempts.first_to_compile(["a", "b", "a"]).unwrap(), None);
        assert_eq!(attempts.first_to_compile(["b", "good", "c"]).unwrap().unwrap(), "good");
        assert_eq!(tried, ["a", "b", "good"]);
    }

    #[test]
    fn the_code_as_handed_in_is_reported_unless_the_compiler_was_stopped() {
        let mut attempts = Attempts::new(|recipe: &&str| compile(recipe));
        assert_eq!(attempts.first_to_compile(["mended", "original", "other"]).unwrap(), None);
        assert_eq!(message(attempts.failure(&"original")), "original");
        assert_eq!(message(attempts.failure(&"never tried")), "mended");
        assert_eq!(message(attempts.first_to_compile(["slow", "good"]).unwrap_err()), "slow");
    }
}
