//! Puts a step in the words of the driver protocol.

use super::step::StepToRun;
use super::stimulus::Task;
use crate::language::protocol::{DriverRequest, Operation};
use crate::rubric::Action;

/// More than a report shows, and less than a pipe holds.
const KEPT_BYTES: usize = 8 << 10;

pub fn request_for<'a>(step: &StepToRun<'a>, target: &'a serde_json::Value) -> DriverRequest<'a> {
    DriverRequest {
        operation: match step.stimulus.task {
            Task::Step(action) => operation(action),
            Task::OwnTests(function) => Operation::Tests { function },
        },
        target,
        seed: step.stimulus.seed,
        watch: step.watch,
        cut: step.stimulus.cut,
        before: step.stimulus.before.iter().map(|action| operation(action)).collect(),
        keep_bytes: step.stimulus.keeps_printing.then_some(KEPT_BYTES),
        limits: step.limits.into(),
    }
}

fn operation(action: &Action) -> Operation<'_> {
    match action {
        Action::Call(args) => Operation::Call { args },
        Action::Expression(expr) => Operation::Eval { expr },
        // SKELETON
        Action::Scenario(script) => {
            Operation::Scenario { script: 0, preamble: &script.preamble, steps: &script.steps }
        }
        Action::Program(input) => Operation::Main { stdin: &input.stdin, argv: &input.arguments },
    }
}
