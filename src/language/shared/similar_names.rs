//! When one name is a slip for another. A near miss takes a person's time, so how far to reach
//! depends on what else the file is likely to hold.

use crate::text::{self, fold};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// For a file that was written for one function. Up to one letter in three may differ.
    Loose,
    /// For a file of many exercises, where `tree-max` is no slip for `tree-min`. Up to one letter
    /// in four may differ and never more than two, or there is one word too many.
    Strict,
}

impl Likeness {
    /// The name that is most likely meant to be `wanted`.
    pub fn closest<'a>(self, wanted: &str, names: &[&'a str]) -> Option<&'a str> {
        let names = names.iter().copied();
        match self {
            Self::Loose => {
                let restyled = names.clone().find(|name| fold(name) == fold(wanted));
                restyled.or_else(|| text::closest(wanted, names))
            }
            Self::Strict => {
                let misspelled = names.clone().find(|name| is_misspelling(name, wanted));
                misspelled.or_else(|| names.clone().find(|name| adds_one_word(name, wanted)))
            }
        }
    }
}

/// In lower case, and without the marks that end a predicate's or a mutator's name.
fn words(name: &str) -> Vec<String> {
    name.split(['-', '_', '?', '!'])
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn is_misspelling(name: &str, wanted: &str) -> bool {
    let letters = words(name).concat();
    let wanted = words(wanted).concat();
    // Two letters that are swapped count as two edits, which even a short name is allowed.
    let is_reordered = sorted(&letters) == sorted(&wanted);
    let allowed = if is_reordered { 2 } else { (wanted.chars().count() / 4).min(2) };
    strsim::levenshtein(&letters, &wanted) <= allowed
}

fn sorted(letters: &str) -> Vec<char> {
    let mut sorted: Vec<char> = letters.chars().collect();
    sorted.sort_unstable();
    sorted
}

/// As `tree-size` does to `size`. A predicate must stay one: `sorted-insert` is not `sorted?`.
fn adds_one_word(name: &str, wanted: &str) -> bool {
    let more = words(name);
    let fewer = words(wanted);
    name.ends_with('?') == wanted.ends_with('?')
        && more.len() == fewer.len() + 1
        && (more.starts_with(&fewer) || more.ends_with(&fewer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strict_search_takes_slips_and_leaves_other_exercises() {
        let finds = |wanted, name| Likeness::Strict.closest(wanted, &[name]).is_some();
        assert!(finds("halve-it", "halve_itt"));
        assert!(finds("bst?", "BST"));
        assert!(finds("sum", "smu"));
        assert!(finds("size", "tree-size"));
        assert!(!finds("tree-min", "tree-max"));
        assert!(!finds("sorted?", "sorted-insert"));
        assert!(!finds("size", "size-of-tree"));
    }

    #[test]
    fn a_loose_search_prefers_another_style_to_another_letter() {
        assert_eq!(Likeness::Loose.closest("a_b_c", &["a_b_d", "ABC"]), Some("ABC"));
        assert_eq!(Likeness::Loose.closest("tree_min", &["walk", "tree_max"]), Some("tree_max"));
        assert_eq!(Likeness::Loose.closest("tree_min", &["walk"]), None);
    }
}
