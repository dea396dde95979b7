//! Tells a misspelt word with no dictionary: it is one common slip away from a word that more of
//! the class writes, or from one that programmers often get wrong.

use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// A shorter word is a slip away from too many others.
pub const SHORTEST: usize = 5;
/// From this length, a wrong vowel or a missing letter seldom makes another word.
const LONG: usize = 7;
const LONGEST: usize = 24;

static OFTEN_MISSPELT: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "\
    accessible accommodate accumulate accumulator achieve across address algorithm alphabet already \
    amount answer argument arithmetic ascending assignment available average balance because \
    beginning believe boolean boundary calculate calculated calculates calculation calendar \
    character characters children column committed compare comparison condition consecutive \
    consistent continue coordinate correct counter current decrement default definitely delimiter \
    dependent descending dictionary difference different dimension divisible efficient element \
    environment equivalent exception existence exponent factorial field fibonacci first frequency \
    function greater guarantee height immediately implement increment independent index initial \
    initialise initialize input insufficient integer iterate iteration language length library \
    maximum message method minimum multiply necessary negative neighbor neighbour number occurred \
    occurrence occurrences occurring operator original output palindrome parallel parameter \
    parentheses percentage position possible precede previous print probability public quantity \
    quotient receive received receives recommend rectangle recursion recursive recursively \
    reference remainder remaining repetition response result retrieve return returns reverse \
    search separate separated separator sequence similar solution string structure subtract \
    success successful successfully temperature temporary threshold through total transaction \
    until usually value variable weight whether which while width writing".split(' ').collect()
});

/// In a small class, two students are the only ones to choose one of these by chance.
static EVERYDAY: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "\
    args array best board chars count counts data depth done file found half head high item items \
    keys last left letter letters level limit line lines list main middle name names next node \
    numbers nums other pair prev rest results right root score scores seen self size stack start \
    state step stop tail target temp text time tree values word words helper queue stream scanner"
        .split(' ')
        .collect()
});

/// Whether a name is one word that anyone might choose.
pub fn is_everyday(name: &str) -> bool {
    let word = name.to_lowercase();
    EVERYDAY.contains(word.as_str()) || OFTEN_MISSPELT.contains(word.as_str())
}

/// What `word`, in lower case, seems to be a slip for.
pub fn meant(word: &str, is_commoner: impl Fn(&str) -> bool) -> Option<String> {
    let is_listed = |word: &str| OFTEN_MISSPELT.contains(word);
    if !word.is_ascii() || word.len() > LONGEST || is_listed(word) {
        return None;
    }
    let mended = mendings(word.as_bytes()).into_iter().filter_map(|it| String::from_utf8(it).ok());
    mended.filter(|other| other != word).find(|other| is_listed(other) || is_commoner(other))
}

/// The first letter is seldom wrong, and the last two make plurals and tenses.
fn mendings(word: &[u8]) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    for at in 1..word.len() {
        let (before, letter, after) = (&word[..at], word[at], &word[at + 1..]);
        if let [next, rest @ ..] = after {
            found.push([before, &[*next, letter], rest].concat());
        }
        if word[at - 1] == letter {
            found.push([before, after].concat());
        }
        found.push([before, &[letter, letter], after].concat());
        if word.len() >= LONG && after.len() >= 2 {
            found.extend((b'a'..=b'z').map(|lost| [before, &[lost, letter], after].concat()));
            if b"aeiou".contains(&letter) {
                found.extend(b"aeiou".map(|vowel| [before, &[vowel], after].concat()));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_word() {
        let meant = |word| meant(word, |other| other == "toads");
        for (slip, word) in [
            ("recieve", "receive"),
            ("seperate", "separate"),
            ("occured", "occurred"),
            ("untill", "until"),
            ("calulate", "calculate"),
            ("taods", "toads"),
        ] {
            assert_eq!(meant(slip).as_deref(), Some(word));
        }
        for word in ["strong", "lengths", "receiver", "deceive", "eight", "whole", "loads"] {
            assert_eq!(meant(word), None, "{word}");
        }
    }
}
