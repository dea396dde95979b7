//! Words how a test of a suite failed. Its framework has done the comparing.

use super::terms::JudgedStep;
use crate::observation::Outcome;
use crate::results::Failure;
use crate::rubric::SuiteTest;
use crate::text::SafeText;

const LONGEST_NAME: usize = 200;
const LONGEST_LINE: usize = 300;

pub fn failure(judged: JudgedStep, test: &SuiteTest) -> Option<Failure> {
    let seen = judged.observation;
    if seen.value().is_some() {
        return None;
    }
    let name = SafeText::line(judged.case.name.as_deref().unwrap_or(&test.key), LONGEST_NAME);
    let mut failure = judged.without_answer(name.as_str());
    if matches!(seen.outcome, Outcome::Blocked(_)) {
        return Some(failure);
    }
    if test.is_discreet {
        return Some(Failure::new(
            failure.cause,
            format!("{name} failed. Its details are hidden."),
        ));
    }
    if let Some(line) = seen.shown.as_deref().map(str::trim).filter(|line| !line.is_empty()) {
        let line = SafeText::line(line, LONGEST_LINE);
        failure.message = format!("{}\nThe test was at: {line}", failure.message).into();
    }
    failure.advice.extend(seen.note.iter().map(|note| SafeText::block(note, LONGEST_LINE)));
    Some(failure)
}
