//! Whether letter case or spacing is the very thing that a problem is about.

use super::answers::{expected_leaves, expected_text, main_input, text_of};
use super::atoms::{atoms, in_all, without_blanks};
use crate::judge::look_alikes::plain;
use crate::rubric::Step;
use crate::value::Value;
use std::collections::HashSet;

#[derive(Default)]
pub struct ProblemSubject {
    pub is_letter_case: bool,
    pub is_spacing: bool,
    /// Most answers hold their input or rework it, so an echo has not done the work.
    pub restates_input: bool,
    pub expects_bits: bool,
}

impl ProblemSubject {
    pub fn of(steps: &[&Step]) -> Self {
        let mut subject = Self { expects_bits: true, ..Self::default() };
        let (mut restating, mut recases, mut respaces) = (0, false, false);
        let mut answers = HashSet::new();
        let mut reworkings = Vec::new();
        for step in steps {
            let leaves = expected_leaves(step);
            let is_bit = |leaf: &&Value| matches!(leaf, Value::Int(0 | 1));
            subject.expects_bits &= leaves.iter().filter(|own| own.as_f64().is_some()).all(is_bit);
            let answer = expected_text(step).map_or_else(|| text_of(leaves), Into::into);
            subject.expects_bits &= atoms(&plain(&answer))
                .iter()
                .all(|atom| !atom.is_number() || matches!(&*atom.text, "0" | "1"));
            if let Some(input) = main_input(step) {
                let (whole, part) = (without_blanks(&answer), without_blanks(&input));
                let (small_whole, small_part) = (whole.to_lowercase(), part.to_lowercase());
                if !whole.contains(&part) {
                    reworkings.push([input.clone(), answer.clone()]);
                }
                // Some label will hold any one letter.
                if small_whole == small_part
                    || (part.len() > 1 && small_whole.contains(&small_part))
                {
                    restating += 1;
                    recases |= !whole.contains(&part);
                    respaces |= !answer.to_lowercase().contains(&input.to_lowercase())
                        || (small_whole == small_part
                            && answer.trim_end_matches('\n').len() != input.len());
                }
            }
            answers.insert(answer);
        }
        let merges_answers = |fold: fn(&str) -> String| {
            let trimmed: HashSet<&str> = answers.iter().map(|own| own.trim_end()).collect();
            trimmed.iter().map(|own| fold(own)).collect::<HashSet<_>>().len() < trimmed.len()
        };
        let respaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        subject.restates_input = restating * 2 > steps.len();
        subject.is_letter_case =
            (subject.restates_input && recases) || merges_answers(str::to_lowercase);
        subject.is_spacing = (subject.restates_input && respaces) || merges_answers(respaced);
        keep_letter_for_letter(&mut reworkings, &answers);
        if reworkings.len() > 1 && reworkings.len() * 2 > steps.len() {
            subject.restates_input = true;
            subject.is_letter_case |=
                reworkings.iter().flatten().any(|text| text.contains(char::is_uppercase));
        }
        subject
    }
}

/// Keeps the inputs whose answer, without the words that all answers have, has as many letters. A
/// cipher's has, and a reversal's.
fn keep_letter_for_letter(pairs: &mut Vec<[String; 2]>, answers: &HashSet<String>) {
    if pairs.is_empty() {
        return;
    }
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphabetic());
        words.map(str::to_lowercase).collect()
    };
    let labels = in_all(answers.iter().map(|answer| words(answer).into_iter()));
    let letters = |words: &[String]| words.iter().map(|word| word.chars().count()).sum::<usize>();
    pairs.retain(|[input, answer]| {
        let mut own = words(answer);
        own.retain(|word| !labels.contains(word));
        letters(&own) == letters(&words(input))
    });
}
