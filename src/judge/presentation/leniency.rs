//! Compares two texts, or two values, without regard to how they are written.

use super::atoms::{Atom, AtomKind, atoms, lines};
use crate::judge::look_alikes::plain;
use crate::rubric::{Pattern, Tolerance};
use crate::value::Value;
use std::collections::{HashMap, HashSet};

/// What still counts, because the rubric says so or because it is what the problem is about.
#[derive(Clone, Copy, Default)]
pub struct Strictness {
    pub letter_case: bool,
    pub spacing: bool,
    /// Every expected number is 0 or 1, so a truth value may stand for one.
    pub expects_bits: bool,
    pub tolerance: Option<Tolerance>,
}

/// A text without its labels.
pub struct BareAnswer<'a> {
    parts: Vec<AnswerPart<'a>>,
    /// Each word of a label, with how many parts come before it.
    label_words: Vec<(&'a str, usize)>,
}

struct AnswerPart<'a> {
    atom: &'a Atom<'a>,
    follows_label: bool,
    /// It is on one of several lines that are all marks, where spacing is the picture.
    is_drawn: bool,
}

impl<'a> BareAnswer<'a> {
    pub fn whole(atoms: &'a [Atom]) -> Self {
        Self::without(atoms, &vec![false; atoms.len()])
    }

    pub fn without(atoms: &'a [Atom], labels: &[bool]) -> Self {
        let is_all_marks = |line: &[Atom]| line.iter().all(Atom::is_mark);
        let has_picture = lines(atoms).filter(|line| is_all_marks(line)).count() > 1;
        let mut answer = Self { parts: Vec::new(), label_words: Vec::new() };
        let (mut labels, mut follows_label) = (without_signs(atoms, labels), false);
        for line in lines(atoms) {
            let is_drawn = has_picture && is_all_marks(line);
            for (atom, is_label) in line.iter().zip(&mut labels) {
                if !is_label {
                    answer.parts.push(AnswerPart { atom, follows_label, is_drawn });
                } else if atom.is_word() {
                    answer.label_words.push((&atom.text, answer.parts.len()));
                }
                follows_label = is_label;
            }
        }
        answer
    }

    pub fn atoms(&self) -> impl Iterator<Item = &'a Atom<'a>> {
        self.parts.iter().map(|part| part.atom)
    }

    /// Whether `given` has a label before other values than it belongs to, as with `Min` and `Max`.
    fn is_mislabelled_in(&self, given: &Self) -> bool {
        let mut places: HashMap<&str, Option<usize>> = HashMap::new();
        for &(word, place) in &self.label_words {
            let only = places.entry(word).or_insert(Some(place));
            *only = only.filter(|only| *only == place);
        }
        let (mut kept, mut moved) = (HashSet::new(), HashSet::new());
        for (word, place) in &given.label_words {
            if let Some(Some(proper)) = places.get(word) {
                if proper == place { &mut kept } else { &mut moved }.insert(*proper);
            }
        }
        let has_several = self.label_words.windows(2).any(|two| two[0].1 != two[1].1);
        has_several && !moved.is_subset(&kept)
    }
}

impl Strictness {
    /// `may_run_together` says of a word whether the space beside it may be missing.
    pub fn same_answer(
        self,
        expected: &BareAnswer,
        given: &BareAnswer,
        may_run_together: impl Fn(&Atom) -> bool,
    ) -> bool {
        let (mut lacks_break, mut adds_break) = (false, false);
        let (mut wanted, mut found) = (expected.parts.iter(), given.parts.iter().enumerate());
        while let Some((position, part)) = found.next() {
            let Some(want) = wanted.next() else { return false };
            let joins = |first: &AnswerPart, second: &AnswerPart, whole: &AnswerPart| {
                self.joins(first.atom, second.atom, whole.atom)
                    && [first, second, whole].iter().any(|own| may_run_together(own.atom))
            };
            let is_same = if self.same_atom(want.atom, part.atom) {
                true
            } else if want.atom.text.len() < part.atom.text.len() {
                wanted.next().is_some_and(|next| joins(want, next, part))
            } else {
                found
                    .next()
                    .is_some_and(|(_, next)| joins(part, next, want) && !next.atom.starts_line())
            };
            if !is_same || ((self.spacing || want.is_drawn) && !same_gap(want, part)) {
                return false;
            }
            if position > 0 {
                lacks_break |= want.atom.starts_line() && !follows_break(part);
                lacks_break |= want.follows_label && !follows_break(part);
                adds_break |= follows_break(part) && !follows_break(want);
            }
        }
        // A break that has moved puts a value into another row.
        let is_regrouped = lacks_break && adds_break;
        wanted.next().is_none() && !is_regrouped && !expected.is_mislabelled_in(given)
    }

    /// Whether a number that can be no label is not given. This is quick, and most wrong answers
    /// need no more.
    pub fn lacks_number(self, expected: &[Atom], given: &[Atom]) -> bool {
        let outside_prompts = lines(expected).flat_map(|line| {
            if line.iter().any(Atom::is_word) { &line[line.len() - 1..] } else { line }
        });
        let mut rest = given.iter();
        let mut numbers = outside_prompts.filter(|atom| atom.is_number());
        !numbers.all(|number| rest.any(|atom| self.same_atom(number, atom)))
    }

    fn same_atom(self, expected: &Atom, given: &Atom) -> bool {
        match (expected.kind, &*expected.text, &*given.text) {
            (_, "true", "1") | (_, "false", "0") => true,
            (_, "1", "true") | (_, "0", "false") => self.expects_bits,
            (AtomKind::Number(number), wanted, text) => {
                wanted == text || self.tolerance.is_some_and(|own| number.is_close_to(text, own))
            }
            _ if self.letter_case => expected.as_written == given.as_written,
            (_, wanted, text) => wanted == text,
        }
    }

    fn joins(self, first: &Atom, second: &Atom, whole: &Atom) -> bool {
        !self.spacing
            && !self.letter_case
            && first.is_word()
            && second.is_word()
            && whole.text.strip_prefix(&*first.text) == Some(&second.text)
    }

    /// One form for all the values that differ only in how they are written.
    pub fn usual_value(self, value: &Value, reads_truth: bool) -> Value {
        let usual = |value| self.usual_value(value, reads_truth);
        match value {
            Value::Int(bit @ (0 | 1)) if reads_truth => Value::Bool(*bit == 1),
            Value::Char(c) => Value::String(self.usual_text(&c.to_string())),
            Value::String(text) => Value::String(self.usual_text(text)),
            Value::Symbol(text) => Value::Symbol(self.usual_text(text)),
            Value::List(items) => Value::List(items.iter().map(usual).collect()),
            Value::Tuple(items) => Value::Tuple(items.iter().map(usual).collect()),
            Value::Set(items) => Value::Set(items.iter().map(usual).collect()),
            Value::Map(pairs) => {
                Value::Map(pairs.iter().map(|(key, value)| (usual(key), usual(value))).collect())
            }
            _ => value.clone(),
        }
    }

    pub fn usual_pattern(self, pattern: &Pattern, reads_truth: bool) -> Pattern {
        let usual = |pattern| self.usual_pattern(pattern, reads_truth);
        match pattern {
            Pattern::Equal(value) => Pattern::Equal(self.usual_value(value, reads_truth)),
            Pattern::OneOf(options) => Pattern::OneOf(options.iter().map(usual).collect()),
            Pattern::Items(items) => Pattern::Items(items.iter().map(usual).collect()),
            Pattern::Anything | Pattern::Between(..) => pattern.clone(),
        }
    }

    fn usual_text(self, text: &str) -> String {
        let text = plain(text);
        let atoms = atoms(&text);
        // A row of a picture, or a blank, is nothing but its spacing.
        let keeps_spacing = self.spacing || atoms.iter().all(Atom::is_mark);
        let mut usual = String::new();
        for atom in &atoms {
            usual += if keeps_spacing { atom.gap } else { " " };
            usual += if self.letter_case { atom.as_written } else { &atom.text };
        }
        if keeps_spacing {
            usual += &text[text.trim_end().len()..];
        }
        usual
    }
}

/// A sign that touches the answer is part of it, as in `A-`, though every answer has it.
fn without_signs<'a>(atoms: &'a [Atom], labels: &'a [bool]) -> impl Iterator<Item = bool> {
    let is_answer = |at: usize| labels.get(at) == Some(&false);
    atoms.iter().zip(labels).enumerate().map(move |(at, (atom, &is_label))| {
        let ends_answer = atom.gap.is_empty() && at.checked_sub(1).is_some_and(is_answer);
        let opens_answer =
            is_answer(at + 1) && atoms.get(at + 1).is_some_and(|next| next.gap.is_empty());
        is_label && !(matches!(&*atom.text, "+" | "-") && (ends_answer || opens_answer))
    })
}

fn follows_break(part: &AnswerPart) -> bool {
    part.follows_label || part.atom.starts_line()
}

/// Beside a label, it is not clear whose the blanks are.
fn same_gap(expected: &AnswerPart, given: &AnswerPart) -> bool {
    let is_beside_label = |part: &AnswerPart| part.follows_label && !part.atom.starts_line();
    let (mut wanted, mut gap) = (expected.atom.gap.rsplit('\n'), given.atom.gap.rsplit('\n'));
    let has_same_breaks = expected.follows_label
        || given.follows_label
        || wanted.clone().count() == gap.clone().count();
    is_beside_label(expected)
        || is_beside_label(given)
        || (has_same_breaks && wanted.next() == gap.next())
}
