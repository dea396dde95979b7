//! Ids as file names that are safe, and distinct, on every system and in a link.

use crate::files;
use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 64;

/// A plain lower-case id as it is; any other as its readable part, `~` and a hash.
pub fn stem(id: &str) -> String {
    if is_plain(id) {
        return id.to_owned();
    }
    let letters: String = id.nfd().filter(char::is_ascii).collect();
    let words = letters.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let readable: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST).collect();
    format!("{readable}~{}", &files::hash(id)[..12])
}

/// Capitals are not plain, because most laptops take `Ann` and `ann` for one file.
fn is_plain(id: &str) -> bool {
    let letter_or_digit = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    id.len() <= LONGEST
        && id.starts_with(letter_or_digit)
        && !id.ends_with('.')
        && id.chars().all(|c| letter_or_digit(c) || "-_.@".contains(c))
        && !is_windows_device(id)
}

fn is_windows_device(id: &str) -> bool {
    matches!(
        id.split('.').next().unwrap_or(id).as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn plain_ids_are_kept_and_others_stay_readable() {
        assert_eq!(stem("j.doe@example.edu"), "j.doe@example.edu");
        assert!(stem("Zoë, 2 (10:15)").starts_with("Zoe-2-10-15~"));
        for id in ["nul", "com1.x", "..", "", "Ann"] {
            assert!(stem(id).contains('~'), "{id}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_id_gives_one_short_visible_name(id in ".{0,300}") {
            let name = stem(&id);
            prop_assert!(!name.starts_with(['.', '-', '_']) && name.len() < 100);
            prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.@~".contains(c)));
        }

        #[test]
        fn distinct_ids_differ_in_more_than_case(a in "[aA/é-]{0,3}", b in "[aA/é-]{0,3}") {
            prop_assert_eq!(a == b, stem(&a).eq_ignore_ascii_case(&stem(&b)));
        }
    }
}
