//! The telling details of a submission, which are shown and never scored: its comments, strings,
//! names and misspellings.

use super::code::{CodeFile, LexemeStanding};
use super::spelling;
use crate::syntax::lexemes::LexemeKind;
use crate::text::{SafeText, words_and_numbers};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

const SHORTEST_NAME: usize = 4;
/// In letters, of a comment's line or a string.
const SHORTEST_PHRASE: usize = 10;
const LONGEST_SHOWN: usize = 200;
const MOST_OF_A_KIND: usize = 8;

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HabitKind {
    WrongAnswer,
    Misspelling,
    Comment,
    Text,
    Name,
}

/// For each kind and the form in which it is compared, how it was first written. Every word is
/// here as a misspelling, until the class shows which are.
#[derive(Default)]
pub struct Habits(BTreeMap<(HabitKind, String), SafeText>);

/// Something that two submissions have, and few others.
#[derive(Serialize)]
pub struct TellingDetail {
    pub kind: HabitKind,
    pub text: SafeText,
    /// The word that a misspelling seems meant for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meant: Option<String>,
    /// How many submissions have it, these two included.
    pub holders: usize,
}

impl Habits {
    pub fn of(files: &[CodeFile]) -> Self {
        let mut habits = Self::default();
        let chosen: FxHashSet<_> = files.iter().flat_map(|it| &it.lexed.chosen_names).collect();
        for file in files {
            let comments = file.lexed.comments.iter().filter_map(|it| file.text.get(it.clone()));
            for line in comments.flat_map(str::lines).flat_map(|line| line.split('¶')) {
                let is_frame = |c: char| c.is_whitespace() || "/*#;|\"'-=".contains(c);
                habits.add_phrase(HabitKind::Comment, line.trim_matches(is_frame));
            }
            let mut seen = FxHashSet::default();
            for (lexeme, standing) in file.lexed.lexemes.iter().zip(&file.standings) {
                if *standing == LexemeStanding::Given || !seen.insert(lexeme.spelling) {
                    continue;
                }
                let text = file.text_of(lexeme);
                match lexeme.kind {
                    LexemeKind::Text => habits.add_phrase(HabitKind::Text, text),
                    LexemeKind::Name
                        if text.len() >= SHORTEST_NAME && chosen.contains(&lexeme.spelling) =>
                    {
                        if !spelling::is_everyday(text) {
                            habits.add(HabitKind::Name, text.to_owned(), text);
                        }
                        habits.add_words(text);
                    }
                    _ => {}
                }
            }
        }
        habits
    }

    fn add(&mut self, kind: HabitKind, form: String, written: &str) {
        self.0.entry((kind, form)).or_insert_with(|| SafeText::block(written, LONGEST_SHOWN));
    }

    pub fn add_wrong_answer(&mut self, failure: &str) {
        self.add(HabitKind::WrongAnswer, failure.to_owned(), failure);
    }

    fn add_phrase(&mut self, kind: HabitKind, phrase: &str) {
        let letters = phrase.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        let form: String = letters.collect();
        if form.len() >= SHORTEST_PHRASE {
            self.add(kind, form, phrase);
        }
        self.add_words(phrase);
    }

    fn add_words(&mut self, text: &str) {
        let all = words_and_numbers(text)
            .map(|word| word.as_str())
            .filter(|word| word.starts_with(char::is_alphabetic));
        for word in all.filter(|word| word.len() >= spelling::SHORTEST) {
            self.add(HabitKind::Misspelling, word.to_lowercase(), word);
        }
    }

    pub fn keys(&self) -> Vec<u64> {
        self.0.keys().map(|(kind, form)| key(*kind, form)).collect()
    }
}

fn key(kind: HabitKind, form: &str) -> u64 {
    FxBuildHasher.hash_one((kind, form))
}

/// How many submissions have each habit.
#[derive(Default)]
pub struct HabitCounts(FxHashMap<u64, u32>);

impl HabitCounts {
    pub fn add(&mut self, keys: &[u64]) {
        for key in keys {
            let count = self.0.entry(*key).or_default();
            *count = count.saturating_add(1);
        }
    }

    /// What the course gave out is as if everybody had it.
    pub fn add_given(&mut self, given: &Habits) {
        self.0.extend(given.keys().into_iter().map(|key| (key, u32::MAX)));
    }

    fn holders(&self, kind: HabitKind, form: &str) -> usize {
        self.0.get(&key(kind, form)).map_or(0, |&count| count as usize)
    }

    /// What both have and at most `most_holders` do, by kind and then the rarest and longest first.
    pub fn shared(&self, [one, other]: [&Habits; 2], most_holders: usize) -> Vec<TellingDetail> {
        let mut details = Vec::new();
        for (habit @ (kind, form), written) in &one.0 {
            let holders = self.holders(*kind, form);
            if holders > most_holders || !other.0.contains_key(habit) {
                continue;
            }
            let mut meant = None;
            if *kind == HabitKind::Misspelling {
                meant = spelling::meant(form, |word| self.holders(*kind, word) > holders);
                if meant.is_none() {
                    continue;
                }
            }
            details.push(TellingDetail { kind: *kind, text: written.clone(), meant, holders });
        }
        details.sort_by_key(|detail| (detail.kind, detail.holders, Reverse(detail.text.len())));
        let mut counts = BTreeMap::new();
        details.retain(|detail| {
            *counts.entry(detail.kind).and_modify(|count| *count += 1).or_insert(1)
                <= MOST_OF_A_KIND
        });
        details
    }
}
