//! Whether a text is the one expected once both have lost their labels.

use super::answers::{GivenAnswer, LONGEST_TEXT, expected_text, input_text};
use super::atoms::{Atom, are_opposed, atoms, have_variety, in_all, lines, phrases};
use super::expected_labels::{ExpectedLabels, ExpectedText};
use super::given_labels::GivenLabels;
use super::leniency::{BareAnswer, Strictness};
use super::opening::InputWords;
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
            Some((own.step, [expected, given]))
        });
        let pairs =
            shortest(pairs.collect(), |(_, [expected, given])| expected.len().max(given.len()));
        let inputs: Vec<_> =
            pairs.iter().map(|(step, _)| InputWords::of(&input_text(step))).collect();
        let pairs: Vec<_> =
            pairs.iter().map(|(_, two)| two.each_ref().map(|own| plain(own))).collect();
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
            let pairs = (pairs.iter().zip(&inputs))
                .filter(|([expected, given], _)| is_wanted(expected) && is_wanted(given));
            let (wanted, found, inputs): (Vec<_>, Vec<_>, Vec<_>) = pairs
                .map(|([expected, given], input)| (&expected[..], &given[..], input))
                .collect();
            let given = GivenLabels::of(&found, &inputs, &expected.in_answers, &messages);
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
        input: &str,
        expected: &[Atom],
        given: &[Atom],
    ) -> bool {
        let sides = if has_number(expected) { &self.of_numbers } else { &self.of_all };
        if sides.is_unmoved || are_opposed(expected, given) {
            return false;
        }
        let is_same = |answer: &BareAnswer, labels: &[bool]| {
            strictness.same_answer(answer, &BareAnswer::without(given, labels), |_| false)
        };
        let is_given_with_labels =
            |answer: &BareAnswer, kept_phrases: &HashSet<String>, sure: &[bool]| {
                let wanted = answer.atoms().map(|atom| &*atom.text).collect();
                let found = sides.given.find_in(given, &wanted).into_iter().zip(sure);
                let mut labels: Vec<bool> = found.map(|(found, sure)| found || *sure).collect();
                if is_same(answer, &labels) {
                    return true;
                }
                sides.given.add_phrases(given, kept_phrases, &mut labels);
                is_same(answer, &labels)
                    || sides.given.open_prompts(given, &InputWords::of(input)).into_iter().any(
                        |prompt| {
                            let mut labels = labels.clone();
                            labels[prompt].fill(true);
                            is_same(answer, &labels)
                        },
                    )
            };
        let own_phrases = phrases(expected).into_iter().map(|phrase| phrase.key).collect();
        if !sides.expected.has_variety {
            // Nothing shows which words are the answer, so one that is added may be a rival to it.
            let may_add_words =
                expected.iter().rfind(|own| !own.is_mark()).is_some_and(Atom::is_number);
            let is_same_without = |[expected_labels, mut labels]: [Vec<bool>; 2]| {
                let answer = BareAnswer::without(expected, &expected_labels);
                if may_add_words {
                    return is_given_with_labels(&answer, &own_phrases, &labels);
                }
                sides.given.add_phrases(given, &own_phrases, &mut labels);
                is_same(&answer, &labels)
            };
            let input = plain(input);
            let data = atoms(&input).into_iter().map(|atom| atom.text.into_owned()).collect();
            return is_same_without([expected, given].map(label_stops))
                || is_same_without([expected, given].map(|text| captions(text, &data)));
        }
        let (labels, none) = (sides.expected.find_in(expected), vec![false; given.len()]);
        let answer = BareAnswer::without(expected, &labels);
        // An answer that is all labels would be given by any text at all.
        (labels.contains(&false) && is_given_with_labels(&answer, &HashSet::new(), &none))
            || is_given_with_labels(&BareAnswer::whole(expected), &own_phrases, &none)
    }
}

/// For each atom, whether it is the punctuation that ends a word.
fn label_stops(atoms: &[Atom]) -> Vec<bool> {
    let is_stop = |two: &[Atom]| two[0].is_word() && matches!(&*two[1].text, ":" | "." | "," | "!");
    atoms.first().map(|_| false).into_iter().chain(atoms.windows(2).map(is_stop)).collect()
}

/// Likewise, and whether it announces the one number of its line, as `The sum is` or `Area =` does.
/// A word of the input, such as a name, is `data` and no label.
fn captions(atoms: &[Atom], data: &HashSet<String>) -> Vec<bool> {
    let mut labels = label_stops(atoms);
    let mut start = 0;
    for line in lines(atoms) {
        let caption = &line[..line.iter().position(Atom::is_number).unwrap_or(0)];
        let last = caption.iter().rfind(|atom| atom.text != "$");
        if last.is_some_and(|last| matches!(&*last.text, ":" | "=" | "is"))
            && !line[caption.len() + 1..].iter().any(Atom::is_number)
        {
            for (label, atom) in labels[start..].iter_mut().zip(caption) {
                *label |= atom.may_be_label() && !(atom.is_word() && data.contains(&*atom.text));
            }
        }
        start += line.len();
    }
    labels
}
