//! One thing to do with a student's code. It has no field for an expected answer.

use crate::language::protocol::TestChoice;
use crate::language::{Product, Script};
use crate::rubric::{Action, Group, Setting, Step, product_for};
use serde::Serialize;
use std::sync::{Arc, LazyLock};

static NO_SETTING: LazyLock<Setting> = LazyLock::new(Setting::default);

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Stimulus<'a> {
    pub task: Task<'a>,
    pub setting: &'a Setting,
    pub visibility: Visibility,
    /// For the language's random numbers.
    pub seed: u64,
    /// Keys of functions whose re-entry is to return at once.
    pub cut: &'a [String],
    /// Calls to make first, whose traces the task is to meet.
    pub before: &'a [&'a Action],
    /// Whether to keep the start of what a call prints.
    pub keeps_printing: bool,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum Task<'a> {
    Step(&'a Action),
    /// Run the student's own tests of this function.
    OwnTests(&'a str),
    /// Run these tests of the target's suite, one after another.
    Suite(TestChoice<'a>),
}

/// Whether a student may be shown what comes of a stimulus. Code can remember what it was given,
/// so the two kinds never share a process or an entry of the cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Visibility {
    Visible,
    Hidden,
}

impl Visibility {
    /// That of the group's own cases.
    pub fn of(group: &Group) -> Self {
        if group.hidden { Self::Hidden } else { Self::Visible }
    }
}

impl<'a> Stimulus<'a> {
    /// Stored cases hold answers that were drawn with this, so it must never change.
    pub const FIRST_SEED: u64 = 1;

    pub fn new(task: Task<'a>, visibility: Visibility) -> Self {
        Self {
            task,
            setting: &NO_SETTING,
            visibility,
            seed: Self::FIRST_SEED,
            cut: &[],
            before: &[],
            keeps_printing: false,
        }
    }

    pub fn of(step: &'a Step, visibility: Visibility) -> Self {
        Self { setting: &step.setting, ..Self::new(Task::Step(&step.action), visibility) }
    }

    pub fn script(&self) -> Option<&'a Arc<Script>> {
        if let Task::Step(action) = self.task { action.script() } else { None }
    }

    /// What must be built for it.
    pub fn product(&self) -> Product {
        match self.task {
            Task::Step(action) => product_for(action),
            Task::OwnTests(_) => Product::Calls,
            Task::Suite(_) => Product::Scenarios,
        }
    }

    /// The tests that it runs, if it runs any.
    pub fn tests(&self) -> Option<TestChoice<'a>> {
        match self.task {
            Task::Suite(choice) => Some(choice),
            Task::Step(Action::Test(test)) => {
                Some(TestChoice { only: Some(std::slice::from_ref(&test.key)), skip: &[] })
            }
            Task::Step(_) | Task::OwnTests(_) => None,
        }
    }
}
