//! Counting things in a sentence, and telling when two names are meant to be one.

use lazy_regex::regex;

/// In bytes. A longer name is nobody's slip.
const LONGEST_SLIP: usize = 1000;

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A name without its case and word breaks, so that `get_sum`, `get-sum` and `getSum` are one.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// Of a sentence or a name, as `next`, `Value` and `2` in `nextValue2`.
pub fn words_and_numbers(text: &str) -> regex::Matches<'static, '_> {
    regex!(r"\p{Han}|(?:\p{Lu}\p{M}*)?[\p{Ll}\p{Lo}\p{M}--\p{Han}]+|[\p{Lu}\p{M}]+|\p{N}+")
        .find_iter(text)
}

/// The option that `word` is most likely a slip for: at most one letter in three differs.
pub fn closest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let mut near = Vec::new();
    for option in options {
        let allowed = option.len().max(word.len()).div_ceil(3);
        let lower_case = option.to_lowercase();
        // The distance takes a table as large as the two lengths multiplied.
        if lower_case.len() > LONGEST_SLIP {
            continue;
        }
        let distance = strsim::damerau_levenshtein(&word, &lower_case);
        if distance <= allowed {
            near.push((distance, option));
        }
    }
    near.into_iter().min().map(|(_, option)| option)
}
