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
        None => "The course keeps the score as it is.".to_owned(),
        Some(Points::ZERO) => "This is forgiven, at no cost.".to_owned(),
        Some(cost) => format!("This is forgiven, and the course takes off {cost}."),
    };
    format!("{}\n{outcome}", settled.flag.reason)
}
