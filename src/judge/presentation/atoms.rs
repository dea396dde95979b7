//! Text as words, numbers and marks, with look-alike characters made one.

use crate::judge::numbers::PlacedNumber;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use unicode_normalization::char::is_combining_mark;

/// Words that turn an answer round. `t` is what `isn't` ends in.
const NEGATIONS: [&str; 6] = ["not", "non", "never", "cannot", "t", "minus"];
/// Words that are an answer by themselves.
const VERDICTS: [&str; 6] = ["yes", "no", "true", "false", "invalid", "error"];
/// One of these in the place of its opposite is another answer, though every case has the same.
const OPPOSITES: [[&str; 2]; 9] = [
    ["even", "odd"],
    ["prime", "composite"],
    ["positive", "negative"],
    ["am", "pm"],
    ["win wins won", "lose loses lost"],
    ["pass passed", "fail failed"],
    ["valid correct", "invalid incorrect wrong"],
    ["less smaller lower low", "greater larger bigger higher high"],
    ["min minimum smallest lowest", "max maximum largest greatest highest"],
];
/// A line that opens with one of these is a prompt, however it ends.
const REQUESTS: [&str; 3] = ["enter", "please", "type"];

#[derive(Clone, Copy)]
pub enum AtomKind<'a> {
    Word,
    Number(PlacedNumber<'a>),
    Mark,
}

#[derive(Clone)]
pub struct Atom<'a> {
    pub kind: AtomKind<'a>,
    /// In small letters, and with no sign on a zero.
    pub text: Cow<'a, str>,
    pub as_written: &'a str,
    /// The blanks before it.
    pub gap: &'a str,
}

impl Atom<'_> {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, AtomKind::Word)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, AtomKind::Number(_))
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.kind, AtomKind::Mark)
    }

    pub fn starts_line(&self) -> bool {
        self.gap.contains('\n')
    }

    pub fn may_be_label(&self) -> bool {
        !self.is_number() && !self.is_negation() && !VERDICTS.contains(&&*self.text)
    }

    pub fn is_negation(&self) -> bool {
        NEGATIONS.contains(&&*self.text)
    }
}

/// For a text that has been made [plain](crate::judge::look_alikes::plain).
pub fn atoms(text: &str) -> Vec<Atom<'_>> {
    let (mut atoms, mut end) = (Vec::new(), 0);
    while let Some((blanks, first)) = text[end..].char_indices().find(|(_, c)| !c.is_whitespace()) {
        let start = end + blanks;
        let (kind, length) = if let Some(number) = PlacedNumber::at(text, start) {
            (AtomKind::Number(number), number.digits.len())
        } else if first.is_alphabetic() {
            let rest = &text[start..];
            let length = rest.find(|c: char| !c.is_alphabetic() && !is_combining_mark(c));
            (AtomKind::Word, length.unwrap_or(rest.len()))
        } else {
            (AtomKind::Mark, first.len_utf8())
        };
        let as_written = &text[start..start + length];
        atoms.push(Atom { kind, text: folded(as_written), as_written, gap: &text[end..start] });
        end = start + length;
    }
    atoms
}

fn folded(atom: &str) -> Cow<'_, str> {
    match atom.strip_prefix('-') {
        Some(digits) if digits.parse() == Ok(0.0) => digits.into(),
        _ if atom.contains(char::is_uppercase) => atom.to_lowercase().into(),
        _ => atom.into(),
    }
}

pub fn lines<'a, 'b>(atoms: &'a [Atom<'b>]) -> impl Iterator<Item = &'a [Atom<'b>]> {
    atoms.chunk_by(|_, next| !next.starts_line())
}

/// Whether one text says only one of two opposites, and the other text only the other.
pub fn are_opposed(one: &[Atom], other: &[Atom]) -> bool {
    let [one, other] = [one, other].map(|atoms| {
        let words: HashSet<&str> =
            atoms.iter().filter(|atom| atom.is_word()).map(|atom| &*atom.text).collect();
        OPPOSITES.map(|pair| pair.map(|side| side.split(' ').any(|word| words.contains(word))))
    });
    one.iter().zip(other).any(|(own, [first, second])| first != second && *own == [second, first])
}

pub fn without_blanks(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}

/// A line, or the part of one up to a sign that ends a prompt.
pub struct Phrase {
    pub span: Range<usize>,
    /// Equal for phrases of the same atoms.
    pub key: String,
    pub is_prompt: bool,
}

pub fn phrases(atoms: &[Atom]) -> Vec<Phrase> {
    let ends_prompt = |atom: &Atom| matches!(&*atom.text, ":" | "?" | ">");
    let (mut phrases, mut start) = (Vec::new(), 0);
    for own in atoms.chunk_by(|last, next| !ends_prompt(last) && !next.starts_line()) {
        let texts: Vec<&str> = own.iter().map(|atom| &*atom.text).collect();
        let end = start + own.len();
        // The colon of `at 12:30` ends nothing.
        let joins_numbers = own.iter().nth_back(1).is_some_and(Atom::is_number)
            && atoms.get(end).is_some_and(|next| next.is_number() && next.gap.is_empty());
        let has_sign = own.last().is_some_and(ends_prompt) && !joins_numbers;
        // A number at its end may be the answer, since input is not echoed.
        let is_request =
            REQUESTS.contains(&texts[0]) && own.last().is_some_and(|last| !last.is_number());
        let is_prompt = (has_sign && own.iter().any(Atom::is_word)) || is_request;
        phrases.push(Phrase { span: start..end, key: texts.join(" "), is_prompt });
        start = end;
    }
    phrases
}

/// The items that every one of the lists has.
pub fn in_all<L: Iterator<Item = String>>(lists: impl Iterator<Item = L>) -> HashSet<String> {
    let sets = lists.map(HashSet::from_iter);
    sets.reduce(|common: HashSet<String>, own| &common & &own).unwrap_or_default()
}

/// Whether some of the texts have other atoms than the rest.
pub fn have_variety(texts: &[&[Atom]]) -> bool {
    texts
        .windows(2)
        .any(|two| !two[0].iter().map(|atom| &atom.text).eq(two[1].iter().map(|atom| &atom.text)))
}
