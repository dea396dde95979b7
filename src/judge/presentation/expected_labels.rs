//! Which parts of a problem's expected texts are the same whatever the input.

use super::atoms::{Atom, have_variety, in_all, lines, phrases};
use std::collections::{HashMap, HashSet};

/// Between two parts of an answer, these say how the parts relate.
const OPERATORS: &str = "+-*/^<>()[]{}";

pub struct ExpectedText<'a> {
    pub atoms: &'a [Atom<'a>],
    pub input_lines: usize,
}

/// An atom's text, and whether it stands in a prompt that every text has.
type LabelKey<'a> = (&'a str, bool);

#[derive(Default)]
pub struct ExpectedLabels {
    /// Without it, nothing shows what is a label and what an answer.
    pub has_variety: bool,
    prompts: HashSet<String>,
    outside_prompts: HashSet<String>,
    inside_prompts: HashSet<String>,
    /// Every word and mark that is part of some answer.
    pub in_answers: HashSet<String>,
}

impl ExpectedLabels {
    pub fn of(texts: &[&ExpectedText]) -> Self {
        let all: Vec<&[Atom]> = texts.iter().map(|text| text.atoms).collect();
        let mut labels = Self { has_variety: have_variety(&all), ..Self::default() };
        if labels.has_variety {
            labels.prompts = in_all(all.iter().map(|atoms| {
                phrases(atoms).into_iter().filter(|own| own.is_prompt).map(|own| own.key)
            }));
            let keys: Vec<_> = all.iter().map(|atoms| labels.keys(atoms)).collect();
            for (text, is_in_prompt) in fixed_keys(texts, &keys) {
                let set = if is_in_prompt {
                    &mut labels.inside_prompts
                } else {
                    &mut labels.outside_prompts
                };
                set.insert(text.to_owned());
            }
        }
        for atoms in all {
            let answer = atoms.iter().zip(labels.find_in(atoms)).filter(|(_, is_label)| !is_label);
            let texts = answer.filter(|(atom, _)| !atom.is_number());
            labels.in_answers.extend(texts.map(|(atom, _)| atom.text.to_string()));
        }
        labels
    }

    /// For each atom, whether it is a label.
    pub fn find_in(&self, atoms: &[Atom]) -> Vec<bool> {
        let is_fixed = |(text, is_in_prompt): LabelKey| {
            if is_in_prompt { &self.inside_prompts } else { &self.outside_prompts }.contains(text)
        };
        let mut labels: Vec<bool> =
            self.keys(atoms).into_iter().map(|key| key.is_some_and(is_fixed)).collect();
        let mut start = 0;
        for run in labels.chunk_by_mut(|a, b| a == b) {
            let end = start + run.len();
            let is_within_line = start > 0
                && atoms.get(start..=end).is_some_and(|own| !own.iter().any(Atom::starts_line));
            let own = &atoms[start..end];
            if is_within_line
                && own.iter().all(Atom::is_mark)
                && own.iter().any(|atom| OPERATORS.contains(&*atom.text))
            {
                run.fill(false);
            }
            start = end;
        }
        labels
    }

    /// `None` for an atom that is always part of the answer.
    fn keys<'a>(&self, atoms: &'a [Atom]) -> Vec<Option<LabelKey<'a>>> {
        let mut keys = Vec::with_capacity(atoms.len());
        for phrase in phrases(atoms) {
            let is_in_prompt = self.prompts.contains(&phrase.key);
            keys.extend(atoms[phrase.span].iter().map(|atom| {
                (is_in_prompt || atom.may_be_label()).then_some((&*atom.text, is_in_prompt))
            }));
        }
        keys
    }
}

/// A label comes equally often in every text, or once more for each line that is read or printed.
fn fixed_keys<'a>(
    texts: &[&ExpectedText],
    keys: &[Vec<Option<LabelKey<'a>>>],
) -> HashSet<LabelKey<'a>> {
    let mut counts = Vec::new();
    for own in keys {
        let mut count: HashMap<LabelKey, usize> = HashMap::new();
        for key in own.iter().flatten() {
            *count.entry(*key).or_default() += 1;
        }
        counts.push(count);
    }
    let keeping_pace_with = |measure: fn(&ExpectedText) -> usize| {
        let surpluses = texts.iter().zip(&counts).map(|(text, count)| {
            let measure = measure(text);
            count.iter().map(|(key, times)| (*key, times.wrapping_sub(measure))).collect()
        });
        let shared = surpluses.reduce(|shared: HashSet<_>, own| &shared & &own);
        shared.into_iter().flatten().map(|(key, _)| key).collect::<HashSet<LabelKey>>()
    };
    let constant = keeping_pace_with(|_| 0);
    // Lines that are only words do not count: how many there are may be the answer.
    let per_line = keeping_pace_with(|text| {
        let has_value = |line: &&[Atom]| {
            line.iter().any(Atom::is_number) || line.iter().rev().skip(1).any(|own| own.text == ":")
        };
        lines(text.atoms).filter(has_value).count()
    });
    let repeated = &(&per_line | &keeping_pace_with(|text| text.input_lines)) - &constant;

    let layouts: Vec<_> = (texts.iter().zip(keys))
        .map(|(text, own)| layout(text.atoms, own, &constant, &repeated))
        .collect();
    let mut fixed = &constant | &repeated;
    for two in layouts.windows(2) {
        // What follows an optional word is what it bears on, as in `[not] a prime number`.
        let mut is_qualified = false;
        for (one, other) in two[0].iter().zip(&two[1]) {
            let is_same_run = !one.follows_answer && !one.starts_line;
            is_qualified =
                one.follows_answer != other.follows_answer || (is_qualified && is_same_run);
            if one.key != other.key || (is_qualified && !one.key.1) {
                fixed.remove(&one.key);
                fixed.remove(&other.key);
            }
        }
    }
    fixed
}

struct PlacedLabel<'a> {
    key: LabelKey<'a>,
    follows_answer: bool,
    starts_line: bool,
}

/// Where one text has the labels that all have equally often.
fn layout<'a>(
    atoms: &[Atom],
    keys: &[Option<LabelKey<'a>>],
    constant: &HashSet<LabelKey<'a>>,
    repeated: &HashSet<LabelKey<'a>>,
) -> Vec<PlacedLabel<'a>> {
    let (mut layout, mut follows_answer) = (Vec::new(), false);
    for (atom, key) in atoms.iter().zip(keys) {
        match *key {
            Some(key) if constant.contains(&key) => {
                layout.push(PlacedLabel { key, follows_answer, starts_line: atom.starts_line() });
                follows_answer = false;
            }
            Some(key) if repeated.contains(&key) => {}
            _ => follows_answer = true,
        }
    }
    layout
}
