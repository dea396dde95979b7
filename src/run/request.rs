//! Puts a step in the words of the driver protocol.

use super::scenario;
use super::step::StepToRun;
use super::stimulus::Task;
use crate::error::Result;
use crate::language::protocol::{DriverRequest, Operation, RequestSetting, TestChoice};
use crate::rubric::{Action, KeptFiles};

/// More than a report shows, and less than a pipe holds.
const KEPT_BYTES: usize = 8 << 10;

pub fn request_for<'a>(
    step: &StepToRun<'a>,
    target: &'a serde_json::Value,
) -> Result<DriverRequest<'a>> {
    let (stimulus, setting) = (step.stimulus, step.stimulus.setting);
    let (operation, program) = match stimulus.task {
        Task::Step(action) => (operation(action, step)?, action.program()),
        Task::OwnTests(function) => (Operation::Tests { function }, None),
        Task::Suite(choice) => (Operation::Suite(choice), None),
    };
    let before = stimulus.before.iter().map(|action| self::operation(action, step));
    let keep_bytes = if setting.keeps_stdout {
        Some(step.limits.output_bytes())
    } else {
        stimulus.keeps_printing.then_some(KEPT_BYTES)
    };
    Ok(DriverRequest {
        operation,
        target,
        seed: stimulus.seed,
        watch: step.watch,
        cut: stimulus.cut,
        before: before.collect::<Result<_>>()?,
        keep_bytes,
        setting: RequestSetting {
            input: setting.call_input.as_deref(),
            draws: &setting.draws,
            stdin_bytes: program.and_then(|input| input.stdin_bytes.as_ref()),
            keep_stderr: setting.keeps_stderr,
            binary_stdout: setting.has_binary_stdout,
            keep_files: setting.kept_files != KeptFiles::None,
        },
        limits: step.limits.into(),
    })
}

fn operation<'a>(action: &'a Action, step: &StepToRun) -> Result<Operation<'a>> {
    Ok(match action {
        Action::Call(args) => Operation::Call { args },
        Action::Expression(expr) => Operation::Eval { expr },
        Action::Scenario(script) => Operation::Scenario {
            script: scenario::position_of(script, step)?,
            preamble: &script.preamble,
            steps: &script.steps,
        },
        Action::Test(test) => {
            Operation::Suite(TestChoice { only: Some(std::slice::from_ref(&test.key)), skip: &[] })
        }
        Action::Program(input) => Operation::Main { stdin: &input.stdin, argv: &input.arguments },
    })
}
