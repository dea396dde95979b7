//! Turns what the reference did into what a case expects.

use crate::rubric::{
    Call, CallCheck, Case, Check, ExitCode, Expect, Output, Pattern, ProgramCheck,
};
use crate::run::{Observation, Outcome};

/// The case, expecting what was seen. `None` unless the code came to an ordinary end.
pub fn answered(case: &Case, seen: &Observation) -> Option<Case> {
    let check = match &case.check {
        Check::Call(check) => Check::Call(answered_call(check, seen)?),
        Check::Program(check) => Check::Program(answered_program(check, seen)?),
    };
    Some(Case { check, ..case.clone() })
}

fn answered_call(check: &CallCheck, seen: &Observation) -> Option<CallCheck> {
    let value = seen.value()?;
    let expect = match check.expect {
        Expect::Returns(Pattern::Anything) => check.expect.clone(),
        _ => Expect::Returns(Pattern::Equal(value.clone())),
    };
    let before = if let Call::Arguments(arguments) = &check.call { &arguments[..] } else { &[] };
    let arguments = seen.args.as_deref().unwrap_or(before);
    let after = check.after.iter().map(|(at, _)| Some((*at, arguments.get(*at)?.clone())));
    Some(CallCheck { expect, after: after.collect::<Option<_>>()?, ..check.clone() })
}

fn answered_program(check: &ProgramCheck, seen: &Observation) -> Option<ProgramCheck> {
    let code = match seen.outcome {
        Outcome::Returned { .. } => 0,
        Outcome::Exited { code } => code,
        _ => return None,
    };
    let exit_code = match check.exit_code {
        ExitCode::Any => ExitCode::Any,
        ExitCode::Unstated if code == 0 => ExitCode::Unstated,
        _ => ExitCode::Is(code),
    };
    let output = if check.input.typed {
        Output::Transcript(around_typing(seen, check.input.stdin.lines().count())?)
    } else {
        Output::Text(seen.stdout.clone())
    };
    Some(ProgramCheck { input: check.input.clone(), output, exit_code })
}

/// What was printed before each typed line, and last what followed.
fn around_typing(seen: &Observation, lines: usize) -> Option<Vec<String>> {
    let read_at = seen.typed_at.as_ref()?.iter().copied().take(lines);
    let ends = read_at.chain(std::iter::repeat(seen.stdout.len())).take(lines + 1);
    let mut start = 0;
    ends.map(|end| Some(seen.stdout.get(std::mem::replace(&mut start, end)..end)?.to_owned()))
        .collect()
}
