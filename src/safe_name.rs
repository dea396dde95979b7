//! Ids as file names that are safe, and distinct, on every system and in a link.

use crate::file_name::FileName;
use crate::files;
use lazy_regex::regex;
use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 64;

/// A plain lower-case id as it is; any other as its readable part, `~` and a hash.
pub fn stem(id: &str) -> String {
    if is_plain(id) {
        return id.to_owned();
    }
    // Decomposed, `ë` is an `e` and an accent, and only the accent is dropped.
    let ascii: String = id.nfd().filter(char::is_ascii).collect();
    let words: Vec<&str> = regex!("[A-Za-z0-9]+").find_iter(&ascii).map(|w| w.as_str()).collect();
    let mut readable = words.join("-");
    readable.truncate(LONGEST);
    format!("{readable}~{}", &files::hash(id)[..12])
}

/// Capitals are not plain, because most laptops take `Ann` and `ann` for one file. Windows drops a
/// last dot, and takes `nul.html` for a device.
fn is_plain(id: &str) -> bool {
    id.len() <= LONGEST
        && regex!("^[a-z0-9][a-z0-9_.@-]*$").is_match(id)
        && !id.ends_with('.')
        && !regex!("^(con|prn|aux|nul|com[0-9]|lpt[0-9])$").is_match(FileName::new(id).stem())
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
