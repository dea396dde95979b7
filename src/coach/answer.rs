//! Turns what the reference did into what a step expects.

use crate::observation::Observation;
use crate::rubric::{
    Action, ArgumentAfter, ExitCode, ExpectedEnding, ExpectedOutput, Pattern, ProgramInput, Step,
};
use crate::text;

/// The step, expecting what was seen. `None` unless the code came to an ordinary end.
pub fn answered(step: &Step, seen: &Observation) -> Option<Step> {
    let bare = match &step.action {
        Action::Call(_) | Action::Expression(_) => answered_call(step, seen),
        Action::Program(input) => answered_program(step, input, seen),
        // Only `bless` answers a scenario, a line at a time.
        Action::Scenario(_) | Action::Test(_) => None,
    };
    let mut answered = Step { setting: step.setting.clone(), ..bare? };
    let (stated, expected) = (&step.expected, &mut answered.expected);
    expected.output = match (&stated.output, &seen.stdout_bytes) {
        (None, _) => None,
        (_, Some(bytes)) => Some(ExpectedOutput::Binary(bytes.0.clone())),
        _ => expected.output.take().or_else(|| Some(ExpectedOutput::Text(seen.stdout.clone()))),
    };
    expected.stderr = stated.stderr.as_ref().map(|_| ExpectedOutput::Text(seen.stderr.clone()));
    for (name, like) in &stated.writes {
        let bytes = &seen.written.get(name)?.0;
        let content = match like {
            ExpectedOutput::Binary(_) => ExpectedOutput::Binary(bytes.clone()),
            _ => ExpectedOutput::Text(text::from_output(bytes)),
        };
        expected.writes.insert(name.clone(), content);
    }
    Some(answered)
}

fn answered_call(step: &Step, seen: &Observation) -> Option<Step> {
    let value = seen.value()?;
    let pattern = match step.expected.returns() {
        Some(Pattern::Anything) => Pattern::Anything,
        _ => Pattern::Equal(value.clone()),
    };
    let mut answered = Step::call(step.action.clone(), ExpectedEnding::Returns(pattern));
    let arguments = seen.args.as_deref().unwrap_or(step.action.arguments());
    for &ArgumentAfter { position, .. } in &step.expected.after {
        answered
            .expected
            .after
            .push(ArgumentAfter { position, value: arguments.get(position)?.clone() });
    }
    Some(answered)
}

fn answered_program(step: &Step, input: &ProgramInput, seen: &Observation) -> Option<Step> {
    let code = seen.exit_code()?;
    let exit_code = match step.expected.exit_code()? {
        ExitCode::Any => ExitCode::Any,
        ExitCode::Nonzero if code != 0 => ExitCode::Nonzero,
        ExitCode::Unstated if code == 0 => ExitCode::Unstated,
        _ => ExitCode::Is(code),
    };
    let output = if input.typed {
        ExpectedOutput::Transcript(around_typing(seen, input.stdin.lines().count())?)
    } else {
        ExpectedOutput::Text(seen.stdout.clone())
    };
    Some(Step::program(input.clone(), output, exit_code))
}

/// What was printed before each typed line, and last what followed.
fn around_typing(seen: &Observation, lines: usize) -> Option<Vec<String>> {
    let typed_at = seen.typed_at.as_ref()?;
    let (mut pieces, mut start) = (Vec::new(), 0);
    for line in 0..lines {
        // A line that was never read comes after all the output.
        let end = typed_at.get(line).copied().unwrap_or(seen.stdout.len());
        pieces.push(seen.stdout.get(start..end)?.to_owned());
        start = end;
    }
    pieces.push(seen.stdout.get(start..)?.to_owned());
    Some(pieces)
}
