//! Finds students' names in their work, for the desk and the copy check to hide.

use crate::text::words_and_numbers;
use lazy_regex::regex;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::{Bound, Range, RangeInclusive};
use unicode_normalization::UnicodeNormalization;

/// A shorter id or name is far more often a variable.
const SHORTEST: usize = 3;
/// A word of this length may be two names run together, as Canvas writes them.
const TWO_NAMES: RangeInclusive<usize> = 7..=40;
const JOINING_WORDS: [&str; 5] = ["and", "the", "for", "with", "student"];

/// Each is kept in lower case, with only its letters and digits, and without accents.
#[derive(Default)]
pub struct KnownNames {
    certain: BTreeSet<String>,
    /// Taken for names only with a capital, or with both letters and digits. A student called Max
    /// would otherwise take `max` out of the code.
    likely: HashSet<String>,
}

impl KnownNames {
    /// Of someone who may be mentioned: their name in full, or a part of it that is written as one.
    pub fn add_other(&mut self, name: &str) {
        self.likely.extend(parts(name).chain([name]).filter_map(plain_form));
        if let [first, .., last] = Vec::from_iter(name.split_whitespace())[..] {
            let orders = [name.to_owned(), format!("{first}{last}"), format!("{last}{first}")];
            self.certain.extend(orders.iter().filter_map(|order| plain_form(order)));
        }
    }

    /// An id, address or name, which is found in any case, with its parts joined or apart.
    pub fn add_whole(&mut self, name: &str) {
        let before_host = name.split('@').next().unwrap_or_default();
        self.certain.extend([name, before_host].into_iter().filter_map(plain_form));
        if TWO_NAMES.contains(&name.len()) && name.bytes().all(|it| it.is_ascii_lowercase()) {
            let cuts = (2..name.len() - 1).map(|at| name.split_at(at));
            self.certain.extend(cuts.map(|(last, first)| format!("{first}{last}")));
        }
    }

    /// So is each of its parts by itself.
    pub fn add_with_parts(&mut self, name: &str) {
        self.add_whole(name);
        self.certain.extend(parts(name).chain(name.split_whitespace()).filter_map(plain_form));
    }

    /// Puts what `cover` gives in place of each name that any of them has.
    pub fn replace(known: &[&Self], text: &str, cover: impl Fn(&str) -> String) -> String {
        let words: Vec<_> =
            words_and_numbers(text).map(|word| (word.range(), letters(word.as_str()))).collect();
        let mut found = Vec::new();
        for names in known {
            found.extend(names.certain_places(text, &words));
            found.extend(names.likely_places(text));
        }
        found.sort_by_key(|place| (place.start, Reverse(place.end)));
        let (mut replaced, mut done) = (String::new(), 0);
        for place in found {
            if place.end > done {
                let start = place.start.max(done);
                replaced += &text[done..start];
                replaced += &cover(&text[start..place.end]);
                done = place.end;
            }
        }
        replaced + &text[done..]
    }

    fn certain_places(&self, text: &str, words: &[(Range<usize>, String)]) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for (position, (first, _)) in words.iter().enumerate() {
            let (mut joined, mut end) = (String::new(), first.start);
            for (word, letters) in &words[position..] {
                joined += letters;
                let from = (Bound::Included(joined.as_str()), Bound::Unbounded);
                let name = self.certain.range::<str, _>(from).next();
                let Some(name) = name.filter(|name| name.starts_with(&joined)) else { break };
                if letters.is_empty()
                    || !regex!(r"^(?:[ ._'’@+-]|, )?$").is_match(&text[end..word.start])
                {
                    break;
                }
                end = word.end;
                if *name == joined {
                    places.push(first.start..end);
                }
            }
        }
        places
    }

    fn likely_places(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let runs = regex!(r"[\p{L}\p{M}\p{N}]+").find_iter(text).filter(|run| {
            let run = run.as_str();
            let is_proper = run.starts_with(char::is_uppercase) && run.contains(char::is_lowercase);
            let is_like_an_id = run.contains(char::is_alphabetic) && run.contains(char::is_numeric);
            (is_proper || is_like_an_id) && self.likely.contains(&letters(run))
        });
        runs.map(|run| run.range())
    }
}

/// Not an address's host, nor a number that is short enough to be in any program.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let found =
        words_and_numbers(name.split('@').next().unwrap_or_default()).map(|word| word.as_str());
    found.filter(|word| word.len() > SHORTEST || !word.starts_with(char::is_numeric))
}

fn letters(text: &str) -> String {
    text.nfd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn plain_form(name: &str) -> Option<String> {
    Some(letters(name))
        .filter(|form| form.len() >= SHORTEST && !JOINING_WORDS.contains(&form.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(names: &KnownNames, text: &str) -> String {
        KnownNames::replace(&[names], text, |_| "X".into())
    }

    #[test]
    fn a_whole_name_is_found_however_it_is_written_and_code_is_left() {
        let mut names = KnownNames::default();
        names.add_other("Max O'Brien");
        ["mob7@example.edu", "smithjohn", "王伟"]
            .into_iter()
            .for_each(|name| names.add_whole(name));
        for (text, expected) in [
            ("# max o'brien <MOB7@example.edu>, by Max", "# X <X>, by X"),
            ("lab_mob7.py MaxOBrienTest max(Maximum)", "lab_X.py XTest max(Maximum)"),
            ("o'brien, max; brien", "X; brien"),
            ("John Smith, 作者王伟", "X, 作者X"),
        ] {
            assert_eq!(covered(&names, text), expected);
        }
    }

    #[test]
    fn a_part_is_found_by_itself_where_that_is_asked_for() {
        let mut names = KnownNames::default();
        names.add_with_parts("Zoë Müller-Ray O'Neil");
        names.add_with_parts("s20481");
        assert_eq!(
            covered(&names, "ZOË_lab ray.py array 20481 204810"),
            "X_lab X.py array X 204810"
        );
        assert_eq!(covered(&names, "Zoe\u{308}; Muller; ONeil"), "X; X; X");
    }
}
