//! Judges a run of a whole program.

use super::case::Finding;
use super::transcript::{Agreement, Dialogue, as_seen};
use super::{checker, diff::diff, mishap, output};
use crate::error::Result;
use crate::results::FlagKind;
use crate::results::{Cause, Failure, Flag};
use crate::rubric::{Case, Compare, ExitCode, Group, Output, ProgramCheck};
use crate::run::{Observation, Outcome, Session};
use crate::text::SafeText;

const LONGEST_TEXT: usize = 1000;

pub struct ProgramJudge<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    pub check: &'a ProgramCheck,
    pub language: &'a str,
}

impl ProgramJudge<'_> {
    pub fn judge(
        &self,
        session: &Session,
        observation: &Observation,
    ) -> Result<(Finding, Option<Flag>)> {
        let code = match &observation.outcome {
            Outcome::Returned { .. } => 0,
            Outcome::Exited { code } => *code,
            // Java and Python exit with 1 after an uncaught exception.
            Outcome::Threw { .. } if self.check.exit_code == ExitCode::Is(1) => 1,
            outcome => {
                let failure =
                    mishap::failure(&self.subject(), outcome, &self.case.limits, self.language);
                let is_late = matches!(outcome, Outcome::Threw { .. })
                    && !observation.stdout.is_empty()
                    && self.wrong_output(session, observation)?.is_none();
                let reason = "The output was right, but then the program failed, as it does when it asks for \
                              more input. That was counted as wrong.";
                return Ok((
                    Finding::failed(failure),
                    is_late.then(|| Flag::new(FlagKind::LateError, reason)),
                ));
            }
        };
        if let Some((mut failure, doubt)) = self.wrong_output(session, observation)? {
            if code != 0 && self.check.exit_code != ExitCode::Is(code) {
                failure.advice.push(format!("It ended with exit code {code}.").into());
            }
            return Ok((Finding::failed(failure), doubt));
        }
        Ok(match self.check.exit_code {
            ExitCode::Is(wanted) if wanted != code => {
                let message =
                    format!("{} ended with exit code {code}, expected {wanted}", self.subject());
                (
                    Finding::failed(Failure {
                        cause: Cause::WrongExitCode,
                        cases: 1,
                        message: message.into(),
                        ..Failure::default()
                    }),
                    None,
                )
            }
            ExitCode::Unstated if code != 0 => {
                let reason = "The output is right, and counted, but the program's exit code says that it failed. \
                              A group's `exit_code` settles this for everyone.";
                (Finding::Passed, Some(Flag::new(FlagKind::ExitCode, reason)))
            }
            _ => (Finding::Passed, None),
        })
    }

    fn subject(&self) -> String {
        let input = &self.check.input;
        let mut given = Vec::new();
        if !input.arguments.is_empty() {
            given.push(format!(
                "arguments {}",
                SafeText::line(&format!("{:?}", input.arguments), 300)
            ));
        }
        if !input.stdin.is_empty() {
            given.push(format!(
                "input \"{}\"",
                SafeText::line(input.stdin.trim_end_matches('\n'), 300)
            ));
        }
        let name = self
            .case
            .name
            .as_ref()
            .map(|name| format!("{}: ", SafeText::line(name, 100)))
            .unwrap_or_default();
        let given = if given.is_empty() { "no input".to_owned() } else { given.join(" and ") };
        format!("{name}with {given}, the program")
    }

    fn wrong_output(
        &self,
        session: &Session,
        observation: &Observation,
    ) -> Result<Option<(Failure, Option<Flag>)>> {
        let (Group { compare, tolerance, .. }, stdin, stdout) =
            (self.group, &self.check.input.stdin, &observation.stdout);
        Ok(match (&self.check.output, compare) {
            (Output::Unblessed, _) => None,
            (Output::Text(expected), Compare::Checker(command)) => {
                let checked = checker::check(
                    command,
                    session.rubric(),
                    session.sandbox(),
                    [stdin, expected, stdout],
                )?;
                let failure = Failure {
                    diff: Vec::new(),
                    advice: Vec::from_iter(checked.message),
                    ..self.mismatch(expected, stdout)
                };
                (!checked.accepted).then_some((failure, None))
            }
            (Output::Text(expected), _) => {
                (!output::matches(compare, *tolerance, expected, stdout))
                    .then(|| (self.mismatch(expected, stdout), prompt_doubt(expected, stdout)))
            }
            (Output::Transcript(expected), _) => {
                let dialogue =
                    Dialogue { expected, stdout, typed_at: observation.typed_at.as_deref() };
                let mismatch = || {
                    self.mismatch(&as_seen(expected, stdin), &as_seen(&dialogue.pieces(), stdin))
                };
                match dialogue.agreement(compare, *tolerance) {
                    Agreement::Same => None,
                    Agreement::Different => Some((mismatch(), None)),
                    Agreement::OutOfOrder => {
                        let advice = vec![
                            "Print each prompt, and flush it, before reading its answer.".into(),
                        ];
                        let doubt = "The words are right, but prompts and input come in another order. That was counted as wrong.";
                        Some((
                            Failure { advice, ..mismatch() },
                            Some(Flag::new(FlagKind::PromptOrder, doubt)),
                        ))
                    }
                }
            }
        })
    }

    fn mismatch(&self, expected: &str, actual: &str) -> Failure {
        let expects_addresses = mishap::without_addresses(expected) != expected;
        let actual =
            &*if expects_addresses { actual.into() } else { mishap::without_addresses(actual) };
        Failure {
            cause: Cause::WrongOutput,
            cases: 1,
            message: format!("{} printed the wrong output", self.subject()).into(),
            expected: Some(SafeText::block(expected, LONGEST_TEXT)),
            actual: Some(SafeText::block(actual, LONGEST_TEXT)),
            diff: diff(expected, actual).into_iter().map(Into::into).collect(),
            advice: output::subtle_difference(expected, actual)
                .map(SafeText::from)
                .into_iter()
                .collect(),
            ..Failure::default()
        }
    }
}

fn prompt_doubt(expected: &str, actual: &str) -> Option<Flag> {
    let reason = "The answers are right, but the program also prints prompts or labels that the cases do not \
                  expect. That was counted as wrong.";
    output::only_adds_prompts(expected, actual).then(|| Flag::new(FlagKind::ExtraPrompts, reason))
}
