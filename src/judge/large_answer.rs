//! Tells an answer that is too large to be right from one that is only too large to be read.

use super::terms::JudgedStep;
use crate::limits::Limits;
use crate::observation::Outcome;
use crate::results::{Flag, FlagKind};
use crate::value::Value;

const MAY_BE_RIGHT: &str = "An answer was too large to be read, and was counted as wrong. It may be right. \
    A higher `answer` limit settles this for everyone.";

/// The limit has room for all that the case states. A doubt is left where a reply holds more.
pub fn doubt_of_large_answer(judged: JudgedStep, are_arguments_watched: bool) -> Option<Flag> {
    if judged.observation.outcome != Outcome::TooLarge {
        return None;
    }
    let expected = &judged.step.expected;
    let is_for_files = judged.step.action.program().is_some() && !expected.writes.is_empty();
    let may_be_right = (!is_for_files && expected.returns().is_none_or(|own| own.is_open()))
        || (are_arguments_watched && has_argument_free_to_grow(judged))
        // A helper may add its own words to the reply.
        || !judged.group.target.helpers.is_empty()
        || judged.case.limits.answer_kb == Limits::MOST_ANSWER_KB;
    may_be_right.then(|| Flag::new(FlagKind::LargeAnswer, MAY_BE_RIGHT))
}

/// As a memo does, in a case that is about another argument.
fn has_argument_free_to_grow(judged: JudgedStep) -> bool {
    let after = &judged.step.expected.after;
    judged.step.action.arguments().iter().enumerate().any(|(position, argument)| {
        matches!(argument, Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Map(_))
            && after.iter().all(|stated| stated.position != position)
    })
}
