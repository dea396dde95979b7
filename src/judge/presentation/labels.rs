//! Whether a text is the one expected once both have lost their labels.

use super::answers::{GivenAnswer, LONGEST_TEXT, expected_text};
use super::atoms::{Atom, atoms, have_variety, in_all, phrases};
use super::expected_labels::{ExpectedLabels, ExpectedText};
use super::given_labels::GivenLabels;
use super::leniency::{BareAnswer, Strictness};
use crate::judge::look_alikes::plain;
use crate::rubric::Step;
use std::collections::HashSet;

/// In bytes. The shortest texts show what is fixed as well as all of them would.
const ENOUGH_TEXT: usize = 256 << 10;

/// A step that came to an end. One that passed has no answer of its own.
pub struct AnsweredStep<'a> {
    pub step: &'a Step,
    pub given: Option<&'a GivenAnswer>,
}

pub struct GroupLabels {
    /// A number keeps its label though some other case has only a message, such as `Not found`.
    of_numbers: LabelsOfBothSides,
    of_all: LabelsOfBothSides,
    in_every_text: HashSet<String>,
}

struct LabelsOfBothSides {
    expected: ExpectedLabels,
    given: GivenLabels,
    /// The student gives one text where the answers differ.
    is_unmoved: bool,
}

/// As many of the smallest as make up enough text, and at least two if they can be taken apart.
pub fn shortest<T>(items: Vec<T>, size: impl Fn(&T) -> usize) -> Vec<T> {
    let mut sized: Vec<_> = items.into_iter().map(|item| (size(&item), item)).collect();
    sized.sort_by_key(|(size, _)| *size);
    let (mut chosen, mut total) = (Vec::new(), 0);
    for (size, item) in sized {
        total += size;
        if size > LONGEST_TEXT || (total > ENOUGH_TEXT && chosen.len() > 1) {
            break;
        }
        chosen.push(item);
    }
    chosen
}

fn has_number(atoms: &[Atom]) -> bool {
    atoms.iter().any(Atom::is_number)
}

impl GroupLabels {
    pub fn of(stated: &[&Step], answered: &[AnsweredStep]) -> Self {
        let stated: Vec<(String, usize)> = (stated.iter())
            .filter_map(|step| {
                let lines = step.action.program().map_or(0, |input| input.stdin.lines().count());
                Some((plain(&expected_text(step)?).into_owned(), lines))
            })
            .collect();
        let stated_atoms: Vec<_> = stated.iter().map(|(text, _)| atoms(text)).collect();
        let stated: Vec<_> = (stated_atoms.iter().zip(&stated))
            .map(|(atoms, &(_, input_lines))| ExpectedText { atoms, input_lines })
            .collect();

        let pairs = answered.iter().filter_map(|own| {
            let expected = expected_text(own.step)?;
            let given = own.given.map_or(Some(expected.clone()), |own| Some(own.text()?.into()))?;
            Some([expected, given])
        });
        let pairs = shortest(pairs.collect(), |[expected, given]| expected.len().max(given.len()));
        let pairs: Vec<_> = pairs.iter().map(|two| two.each_ref().map(|own| plain(own))).collect();
        let pairs: Vec<_> = pairs.iter().map(|two| two.each_ref().map(|own| atoms(own))).collect();

        let expected_where = |is_wanted: fn(&[Atom]) -> bool| {
            ExpectedLabels::of(
                &stated.iter().filter(|own| is_wanted(own.atoms)).collect::<Vec<_>>(),
            )
        };
        let of_all = expected_where(|_| true);
        let mut messages = Vec::new();
        for text in stated.iter().filter(|text| !has_number(text.atoms)) {
            let answer = BareAnswer::without(text.atoms, &of_all.find_in(text.atoms));
            let words = answer.atoms().filter(|atom| atom.is_word());
            messages.push(words.map(|atom| atom.text.to_string()).collect());
        }
        let both_sides = |expected: ExpectedLabels, is_wanted: fn(&[Atom]) -> bool| {
            let pairs =
                pairs.iter().filter(|[expected, given]| is_wanted(expected) && is_wanted(given));
            let (wanted, found): (Vec<&[Atom]>, Vec<&[Atom]>) =
                pairs.map(|[expected, given]| (&expected[..], &given[..])).unzip();
            let given = GivenLabels::of(&found, &expected.in_answers, &messages);
            let is_unmoved = have_variety(&wanted) && !given.has_variety;
            LabelsOfBothSides { expected, given, is_unmoved }
        };
        Self {
            of_numbers: both_sides(expected_where(has_number), has_number),
            of_all: both_sides(of_all, |_| true),
            in_every_text: in_all(
                stated.iter().map(|text| text.atoms.iter().map(|atom| atom.text.to_string())),
            ),
        }
    }

    /// Whether it is a word of some length that every expected text has.
    pub fn is_usual(&self, atom: &Atom) -> bool {
        atom.text.len() > 1 && self.in_every_text.contains(&*atom.text)
    }

    pub fn are_all_that_differs(
        &self,
        strictness: Strictness,
        expected: &[Atom],
        given: &[Atom],
    ) -> bool {
        let sides = if has_number(expected) { &self.of_numbers } else { &self.of_all };
        let is_same = |answer: &BareAnswer, labels: &[bool]| {
            strictness.same_answer(answer, &BareAnswer::without(given, labels), |_| false)
        };
        let is_given_with_labels = |answer: &BareAnswer, kept_phrases, sure: &[bool]| {
            let wanted = answer.atoms().map(|atom| &*atom.text).collect();
            let found = sides.given.find_in(given, &wanted).into_iter().zip(sure);
            let mut labels: Vec<bool> = found.map(|(found, sure)| found || *sure).collect();
            if is_same(answer, &labels) {
                return true;
            }
            sides.given.add_phrases(given, &kept_phrases, &mut labels);
            is_same(answer, &labels)
                || sides.given.open_prompt(given).is_some_and(|prompt| {
                    labels[prompt].fill(true);
                    is_same(answer, &labels)
                })
        };
        let own_phrases = phrases(expected).into_iter().map(|phrase| phrase.key).collect();
        if sides.is_unmoved {
            return false;
        }
        if !sides.expected.has_variety {
            // Nothing shows which words are the answer, so one that is added may be a rival to it.
            let answer = BareAnswer::without(expected, &label_stops(expected));
            let last = expected.iter().rfind(|atom| !atom.is_mark());
            return if last.is_some_and(Atom::is_number) {
                is_given_with_labels(&answer, own_phrases, &label_stops(given))
            } else {
                is_same(&answer, &label_stops(given))
            };
        }
        let (labels, none) = (sides.expected.find_in(expected), vec![false; given.len()]);
        let answer = BareAnswer::without(expected, &labels);
        // An answer that is all labels would be given by any text at all.
        (labels.contains(&false) && is_given_with_labels(&answer, HashSet::new(), &none))
            || is_given_with_labels(&BareAnswer::whole(expected), own_phrases, &none)
    }
}

/// For each atom, whether it is the punctuation that ends a word.
fn label_stops(atoms: &[Atom]) -> Vec<bool> {
    let is_stop = |two: &[Atom]| two[0].is_word() && matches!(&*two[1].text, ":" | "." | "," | "!");
    atoms.first().map(|_| false).into_iter().chain(atoms.windows(2).map(is_stop)).collect()
}
