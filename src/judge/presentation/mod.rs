//! Tells a right answer that is written another way from a wrong one.
//!
//! A doubt from here means that the step passes if it is forgiven. So where the cases do not show
//! that a difference is harmless, there is none. A label is what stays the same whatever the input:
//! among all the problem's expected texts, or among all that the student gave in one group.

mod answers;
mod atoms;
mod difference;
mod expected_labels;
mod given_labels;
mod labels;
mod leniency;
mod opening;
mod parts;
mod subject;

pub use answers::GivenAnswer;
pub use labels::AnsweredStep;
pub use parts::{PartKind, StepPart};

use super::look_alikes::plain;
use super::values::Matcher;
use crate::results::{Flag, FlagKind};
use crate::rubric::{Compare, Comparison, Step};
use crate::value::{Conventions, Value};
use answers::{
    GivenEnding, LONGEST_TEXT, expected_leaves, expected_text, input_text, main_input, text_of,
};
use atoms::{atoms, without_blanks};
use difference::Difference;
use labels::{GroupLabels, shortest};
use leniency::{BareAnswer, Strictness};
use std::cell::OnceCell;
use subject::ProblemSubject;

const LATE_ERROR: &str = "The answers were right, though written another way, but then the program failed, as it \
    does when it asks for more input.";

/// A second opinion on one group's calls, or on its runs of a program.
pub struct PresentationJudge<'a> {
    strictness: Strictness,
    restates_input: bool,
    /// The rubric's own word on case holds for labels too.
    insists_on_case: bool,
    stated: Vec<&'a Step>,
    answered: Vec<AnsweredStep<'a>>,
    /// Most wrong answers are told without them.
    labels: OnceCell<GroupLabels>,
    conventions: &'a Conventions,
}

impl<'a> PresentationJudge<'a> {
    /// The others leave nothing open: the instructor has said just what passes.
    pub fn has_say_under(comparison: &Comparison) -> bool {
        matches!(comparison.output, Compare::Lines | Compare::IgnoreCase | Compare::Tokens { .. })
    }

    /// `stated` has all the problem's steps of this kind, and `answered` those of the group.
    pub fn new(
        comparison: &Comparison,
        conventions: &'a Conventions,
        stated: Vec<&'a Step>,
        answered: Vec<AnsweredStep<'a>>,
    ) -> Self {
        let stated = shortest(stated, |step| {
            let values = expected_leaves(step).into_iter().map(Value::footprint);
            expected_text(step).map_or_else(|| values.sum(), |text| text.len())
        });
        let subject = ProblemSubject::of(&stated);
        let strictness = Strictness {
            letter_case: comparison.insists_on_case || subject.is_letter_case,
            spacing: comparison.insists_on_spacing || subject.is_spacing,
            expects_bits: subject.expects_bits,
            tolerance: comparison.tolerance,
        };
        Self {
            strictness,
            restates_input: subject.restates_input,
            insists_on_case: comparison.insists_on_case,
            stated,
            answered,
            labels: OnceCell::new(),
            conventions,
        }
    }

    fn labels(&self) -> &GroupLabels {
        self.labels.get_or_init(|| GroupLabels::of(&self.stated, &self.answered))
    }

    /// For a step that failed.
    pub fn doubt(&self, step: &Step, given: &GivenAnswer) -> Option<Flag> {
        let expected = expected_text(step);
        let difference = match expected.as_deref().zip(given.text()) {
            Some((expected, given)) => self.text_difference(step, expected, given),
            None => self.value_difference(step, &given.value),
        }?;
        match given.ending {
            GivenEnding::Right => Some(Flag::new(FlagKind::Presentation, difference.reason())),
            // With no answer to print, it may have failed at once.
            GivenEnding::LateError if !expected?.trim().is_empty() => {
                Some(Flag::new(FlagKind::LateError, LATE_ERROR))
            }
            GivenEnding::LateError | GivenEnding::Wrong => None,
        }
    }

    fn text_difference(&self, step: &Step, expected: &str, given: &str) -> Option<Difference> {
        if expected.len() > LONGEST_TEXT {
            return None;
        }
        let (plain_expected, plain_given) = (plain(expected), plain(given));
        let (wanted, found) = (atoms(&plain_expected), atoms(&plain_given));
        if self.strictness.lacks_number(&wanted, &found) {
            return None;
        }
        let (whole_wanted, whole_found) = (BareAnswer::whole(&wanted), BareAnswer::whole(&found));
        let is_same_under = |strictness: Strictness| {
            strictness.same_answer(&whole_wanted, &whole_found, |atom| self.labels().is_usual(atom))
        };
        if is_same_under(Strictness { letter_case: false, spacing: false, ..self.strictness }) {
            // No atom shows the blanks at the end, which only a returned string can fail for.
            let end = |text: &str| text.len() - text.trim_end().len();
            let has_same_end = step.action.program().is_some() || end(expected) == end(given);
            let ignoring_case = Strictness { letter_case: false, ..self.strictness };
            if !is_same_under(ignoring_case)
                || (!has_same_end && (self.strictness.spacing || wanted.is_empty()))
            {
                return None;
            }
            if is_same_under(self.strictness) {
                return Some(Difference::between(expected, given));
            }
            // Where case is the task, it is still no matter in a label.
            if self.insists_on_case {
                return None;
            }
        }
        let is_echo = self.restates_input
            && main_input(step).is_some_and(|own| without_blanks(&own) == without_blanks(given));
        (!is_echo
            && self.labels().are_all_that_differs(
                self.strictness,
                &input_text(step),
                &wanted,
                &found,
            ))
        .then_some(Difference::Labels)
    }

    fn value_difference(&self, step: &Step, given: &Value) -> Option<Difference> {
        let pattern = step.expected.returns()?;
        let Self { strictness, conventions, .. } = *self;
        let fits = |reads_truth| {
            Matcher { tolerance: strictness.tolerance, conventions, is_untyped: false }.fits(
                &strictness.usual_pattern(pattern, reads_truth),
                &strictness.usual_value(given, reads_truth),
            )
        };
        let leaves = expected_leaves(step);
        let expects_truth = leaves.iter().any(|leaf| matches!(leaf, Value::Bool(_)));
        if fits(false) {
            Some(Difference::between(&text_of(leaves), &text_of(answers::leaves(vec![given]))))
        } else {
            ((expects_truth || strictness.expects_bits) && fits(true))
                .then_some(Difference::TruthValue)
        }
    }
}
