//! Which parts of a student's texts are the same whatever the input.

use super::atoms::{Atom, have_variety, in_all, phrases};
use super::opening::{CommonOpening, InputWords};
use std::collections::HashSet;
use std::ops::Range;

pub struct GivenLabels {
    pub has_variety: bool,
    phrases: HashSet<String>,
    /// Words and marks that every text has, and that cannot be taken for an answer.
    harmless: HashSet<String>,
    /// One is all fixed. The other may repeat the input, and so may run on into the answer.
    openings: [CommonOpening; 2],
}

impl GivenLabels {
    /// `messages` has the words of each expected answer that is only words, such as `Missing`.
    pub fn of(
        texts: &[&[Atom]],
        inputs: &[&InputWords],
        in_answers: &HashSet<String>,
        messages: &[Vec<String>],
    ) -> Self {
        let common = in_all(texts.iter().map(|own| own.iter().map(|atom| atom.text.to_string())));
        let mut harmless = &common - in_answers;
        for message in messages.iter().filter(|own| own.iter().all(|word| common.contains(word))) {
            for word in message {
                harmless.remove(word);
            }
        }
        let phrases = in_all(texts.iter().map(|own| phrases(own).into_iter().map(|own| own.key)));
        let openings = [&[], inputs].map(|inputs| CommonOpening::of(texts, inputs));
        Self { has_variety: have_variety(texts), phrases, harmless, openings }
    }

    /// For each atom, whether it is a label by itself. None that is `wanted` is.
    pub fn find_in(&self, atoms: &[Atom], wanted: &HashSet<&str>) -> Vec<bool> {
        let is_label = |atom: &Atom| self.is_harmless(atom) && !wanted.contains(&*atom.text);
        atoms.iter().map(is_label).collect()
    }

    fn is_harmless(&self, atom: &Atom) -> bool {
        atom.may_be_label() && self.harmless.contains(&*atom.text)
    }

    /// What may be a prompt or label with no sign at its end, which the answer follows on its line.
    pub fn open_prompts(&self, atoms: &[Atom], input: &InputWords) -> Vec<Range<usize>> {
        self.openings.iter().filter_map(|own| self.open_prompt(own, atoms, input)).collect()
    }

    fn open_prompt(
        &self,
        common: &CommonOpening,
        atoms: &[Atom],
        input: &InputWords,
    ) -> Option<Range<usize>> {
        let opening = common.find_in(atoms, input)?;
        let start = opening.iter().rposition(Atom::starts_line).unwrap_or(0);
        let prompt = &opening[start..];
        let last = prompt.iter().rfind(|atom| atom.text != ".")?;
        // In `item 0 item 1`, the first number is a surplus answer.
        let is_list = prompt.iter().any(Atom::is_number)
            && atoms[start..].iter().filter(|atom| atom.text == last.text).count() > 1;
        let is_prompt = (!prompt.first()?.is_number() || common.repeats_input_at(start))
            && !atoms.get(opening.len())?.starts_line()
            && prompt.iter().any(|own| (own.is_word() || own.text == "=") && self.is_harmless(own))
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
