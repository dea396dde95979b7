//! Holds a toolchain to the oldest version that a rubric accepts.

use crate::error::{Error, Result};
use lazy_regex::regex;

/// `banner` is what the toolchain says of itself. An empty `least` accepts any.
pub fn check(language: &str, banner: &str, least: &[u32]) -> Result<()> {
    if least.is_empty() || is_at_least(banner, least) {
        return Ok(());
    }
    let is_known = number_in(banner).is_some();
    let least = least.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
    let has = if is_known { "this machine has" } else { "no version could be read from" };
    Err(Error::toolchain(format_args!(
        "the rubric needs {language} {least} or later, and {has} {banner}. \
         Put a newer one first on PATH, or change `version` under [language.{language}]"
    )))
}

/// False if the banner has no version.
pub fn is_at_least(banner: &str, least: &[u32]) -> bool {
    let Some(mut found) = number_in(banner) else { return false };
    found.resize(found.len().max(least.len()), 0);
    *found >= *least
}

/// What stands in brackets is more often a packager's or a build's number.
pub fn number_in(banner: &str) -> Option<Vec<u32>> {
    let outside = regex!(r"\([^)]*\)").replace_all(banner, " ");
    let dotted = regex!(r#"(?:^|[\s"(])[a-zA-Z]*(\d+(?:\.\d+)+)"#);
    let whole = regex!(r#"(?:^|[\s"])v?(\d+)\b"#);
    let found = dotted.captures(&outside).or_else(|| dotted.captures(banner));
    let found = found.or_else(|| whole.captures(&outside))?;
    found[1].split('.').map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_own_number_is_found_among_the_others() {
        for (banner, number) in [
            ("x86_64-linux-gnu-gcc-12 (Debian 12.2.0-14+deb12u1) 12.2.0", &[12, 2, 0][..]),
            ("Apple clang version 15.0.0 (clang-1500.3.9.4)", &[15, 0, 0]),
            ("JDK 21", &[21]),
            ("JDK 25-ea", &[25]),
            ("tool 3.13.0rc1", &[3, 13, 0]),
            ("v18.19.0", &[18, 19, 0]),
            ("go version go1.21.5 linux/amd64", &[1, 21, 5]),
            ("This is perl 5, version 36, subversion 0 (v5.36.0) built for x86_64", &[5, 36, 0]),
        ] {
            assert_eq!(number_in(banner).unwrap(), number, "{banner}");
        }
        assert_eq!(number_in("unknown option for x86_64"), None);
    }

    #[test]
    fn versions_compare_by_their_numbers() {
        let accepts = |banner, least: &[u32]| check("x", banner, least).is_ok();
        assert!(accepts("3.10.1", &[3, 9]) && accepts("21", &[21, 0]) && accepts("?", &[]));
        assert!(!accepts("3.9.18", &[3, 10]) && !accepts("21", &[21, 0, 2]) && !accepts("?", &[0]));
    }
}
