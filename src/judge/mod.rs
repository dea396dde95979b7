//! Compares what a step did with what it should do, and words the difference.
//!
//! It runs nothing and reads no file, so a verdict depends only on the observation and the case.

mod bytes;
mod call;
mod checker;
mod diff;
mod large_answer;
mod look_alikes;
mod no_answer;
mod numbers;
pub mod output;
mod overflow;
mod presentation;
mod produce;
mod program;
mod scenario;
mod step;
mod terms;
mod test;
mod text;
mod transcript;
mod unordered;
mod unseen;
mod values;

pub use call::never_varies;
pub use checker::{CheckerAnswer, CheckerAnswers, CheckerQuestion};
pub use large_answer::doubt_of_large_answer;
pub use no_answer::{failure_to_answer, short_type_name, time_limits, without_addresses};
pub use overflow::{WrongNumber, likely_arithmetic_cause};
pub use presentation::{AnsweredStep, GivenAnswer, PartKind, PresentationJudge, StepPart};
pub use scenario::{LAST_STEP, stated_output};
pub use step::{checker_questions, input_size, judge_step};
pub use terms::JudgedStep;
pub use values::Matcher;
