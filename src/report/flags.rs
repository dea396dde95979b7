//! The words that go with a flag's reason, in every format.

use crate::points::Points;
use crate::results::{Flag, ProblemResult, SettledFlag};

/// The reason, and what the score would be.
pub fn with_suggestion(reason: &str, flag: &Flag, problem: &ProblemResult) -> String {
    match flag.suggested {
        Some(score) => format!("{reason}\n{}", suggestion(score, problem.max)),
        None => reason.to_owned(),
    }
}

pub fn suggestion(score: Points, max: Points) -> String {
    format!("If that is forgiven, the score is {score} / {max}.")
}

/// What the rubric made of a flag.
pub fn settlement(settled: &SettledFlag) -> String {
    let outcome = match settled.cost {
        None => "The rubric keeps the score as it is.".to_owned(),
        Some(Points::ZERO) => "The rubric forgives this.".to_owned(),
        Some(cost) => format!("The rubric forgives this, and takes off {cost}."),
    };
    format!("{}\n{outcome}", settled.flag.reason)
}
