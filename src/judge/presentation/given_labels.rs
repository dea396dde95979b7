//! Which parts of a student's texts are the same whatever the input.

use super::atoms::{Atom, have_variety, in_all, phrases};
use std::collections::HashSet;
use std::ops::Range;

pub struct GivenLabels {
    pub has_variety: bool,
    phrases: HashSet<String>,
    /// Words and marks that every text has, and that cannot be taken for an answer.
    harmless: HashSet<String>,
    /// The atoms that every text opens with, as far as their last word.
    opening: Vec<String>,
}

impl GivenLabels {
    /// `messages` has the words of each expected answer that is only words, such as `Missing`.
    pub fn of(texts: &[&[Atom]], in_answers: &HashSet<String>, messages: &[Vec<String>]) -> Self {
        let common = in_all(texts.iter().map(|own| own.iter().map(|atom| atom.text.to_string())));
        let mut harmless = &common - in_answers;
        for message in messages.iter().filter(|own| own.iter().all(|word| common.contains(word))) {
            for word in message {
                harmless.remove(word);
            }
        }
        let phrases = in_all(texts.iter().map(|own| phrases(own).into_iter().map(|own| own.key)));
        Self { has_variety: have_variety(texts), phrases, harmless, opening: common_opening(texts) }
    }

    /// For each atom, whether it is a label by itself. None that is `wanted` is.
    pub fn find_in(&self, atoms: &[Atom], wanted: &HashSet<&str>) -> Vec<bool> {
        let is_label = |atom: &Atom| self.is_harmless(atom) && !wanted.contains(&*atom.text);
        atoms.iter().map(is_label).collect()
    }

    fn is_harmless(&self, atom: &Atom) -> bool {
        atom.may_be_label() && self.harmless.contains(&*atom.text)
    }

    /// A prompt with no sign at its end, which the answer follows on the same line.
    pub fn open_prompt(&self, atoms: &[Atom]) -> Option<Range<usize>> {
        let (opening, rest) = atoms.split_at_checked(self.opening.len())?;
        let start = opening.iter().rposition(Atom::starts_line).unwrap_or(0);
        let prompt = &opening[start..];
        let last_word = prompt.iter().rfind(|atom| atom.is_word())?;
        // In `item 0 item 1`, the first number is a surplus answer.
        let is_list = prompt.iter().any(Atom::is_number)
            && atoms.iter().filter(|atom| atom.text == last_word.text).count() > 1;
        let is_prompt = opening.iter().map(|atom| &atom.text).eq(&self.opening)
            && !prompt.first()?.is_number()
            && !rest.first()?.starts_line()
            && prompt.iter().any(|atom| atom.is_word() && self.is_harmless(atom))
            && !prompt.iter().any(Atom::is_negation)
            && prompt.last()?.text != "no"
            && !is_list;
        is_prompt.then_some(start..opening.len())
    }

    /// Adds whole prompts and opening banners, which may hold numbers and the words of answers.
    pub fn add_phrases(&self, atoms: &[Atom], wanted: &HashSet<String>, labels: &mut [bool]) {
        let phrases = phrases(atoms);
        let opening = phrases.iter().take_while(|own| self.phrases.contains(&own.key)).count();
        let body = phrases.get(opening).map_or(&[][..], |first| &atoms[first.span.start..]);
        let in_body: HashSet<&str> = body.iter().map(|atom| &*atom.text).collect();
        for (position, phrase) in phrases.into_iter().enumerate() {
            let own = &atoms[phrase.span.clone()];
            // A surplus first row of a table is fixed too, but has no word of its own.
            let is_banner = position < opening
                && !body.is_empty()
                && own.iter().all(|atom| !atom.is_word() || self.is_harmless(atom))
                && own.iter().any(|atom| atom.is_word() && !in_body.contains(&*atom.text));
            if (is_banner || (phrase.is_prompt && self.phrases.contains(&phrase.key)))
                && !wanted.contains(&phrase.key)
            {
                labels[phrase.span].fill(true);
            }
        }
    }
}

/// Empty unless every text goes on after it, and not all in the same way.
fn common_opening(texts: &[&[Atom]]) -> Vec<String> {
    let Some(first) = texts.first() else { return Vec::new() };
    let shared =
        |other: &&[Atom]| first.iter().zip(*other).take_while(|(a, b)| a.text == b.text).count();
    let length = texts.iter().map(shared).min().unwrap_or(0);
    if texts.iter().any(|text| text.len() == length) {
        return Vec::new();
    }
    let words = first[..length].iter().rposition(Atom::is_word).map_or(0, |last| last + 1);
    let stops = first[words..length].iter().take_while(|own| own.text == ".").count();
    first[..words + stops].iter().map(|atom| atom.text.to_string()).collect()
}
