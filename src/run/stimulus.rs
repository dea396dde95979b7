//! One thing to do with a student's code. It has no field for an expected answer.

use crate::language::Product;
use crate::rubric::{Action, product_for};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Stimulus<'a> {
    pub task: Task<'a>,
    /// For the language's random numbers.
    pub seed: u64,
    /// Keys of functions whose re-entry is to return at once.
    pub cut: &'a [String],
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum Task<'a> {
    Step(&'a Action),
    /// Run the student's own tests of this function.
    OwnTests(&'a str),
}

impl<'a> Stimulus<'a> {
    /// Stored cases hold answers that were drawn with this, so it must never change.
    pub const FIRST_SEED: u64 = 1;

    pub fn new(task: Task<'a>) -> Self {
        Self { task, seed: Self::FIRST_SEED, cut: &[] }
    }

    pub fn of(action: &'a Action) -> Self {
        Self::new(Task::Step(action))
    }

    /// What must be built for it.
    pub fn product(&self) -> Product {
        match self.task {
            Task::Step(action) => product_for(action),
            Task::OwnTests(_) => Product::Calls,
        }
    }
}
