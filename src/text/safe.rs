//! Text that can be put before a person whoever wrote it.
//!
//! Results hold [`SafeText`] and not `String`, so a student's control codes cannot reach a
//! terminal, a page or an XML file through a line that forgot to escape them. Quoting for HTML or a
//! spreadsheet is another matter, and belongs to whoever writes that format.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Write};
use std::ops::Deref;

const CUT_MARK: &str = " [...]";

/// Text with no control code but newline and tab. Every way of making one escapes the rest.
///
/// Escaping twice changes nothing. So a sentence is built with `format!` from pieces that
/// [`SafeText::line`] or [`SafeText::block`] has bounded, and then converted with `into`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct SafeText(String);

impl SafeText {
    /// At most `limit` characters of the text, which may span lines.
    pub fn block(text: &str, limit: usize) -> Self {
        let mut shown = String::with_capacity(text.len().min(limit));
        for (count, c) in text.chars().enumerate() {
            if count == limit {
                shown.push_str(CUT_MARK);
                break;
            }
            if !needs_escaping(c) {
                shown.push(c);
            } else if c.is_control() {
                let _ = write!(shown, "\\x{:02x}", u32::from(c));
            } else {
                shown.extend(c.escape_unicode());
            }
        }
        Self(shown)
    }

    /// As [`Self::block`], on one line, so that it cannot pass for a line of a report.
    pub fn line(text: &str, limit: usize) -> Self {
        Self(Self::block(text, limit).0.replace('\n', "\\n").replace('\t', "\\t"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn needs_escaping(c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        // These reorder or break what a reader sees, or are not allowed in XML.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

impl From<String> for SafeText {
    fn from(text: String) -> Self {
        if text.contains(needs_escaping) { Self::block(&text, usize::MAX) } else { Self(text) }
    }
}

impl From<&str> for SafeText {
    fn from(text: &str) -> Self {
        Self::block(text, usize::MAX)
    }
}

impl From<SafeText> for String {
    fn from(text: SafeText) -> Self {
        text.0
    }
}

impl Deref for SafeText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for SafeText {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// Lets a list of them be joined.
impl std::borrow::Borrow<str> for SafeText {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// As a string's, so that `{:?}` quotes it in a message.
impl fmt::Debug for SafeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl Display for SafeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn control_codes_are_spelled_out_and_long_text_is_cut() {
        assert_eq!(SafeText::block("a\x1b[2J\n\u{202e}b", 99).as_str(), "a\\x1b[2J\n\\u{202e}b");
        assert_eq!(SafeText::line("one\ntwo three", 7).as_str(), "one\\ntwo [...]");
    }

    #[test]
    fn a_stored_file_cannot_smuggle_one_in() {
        let read: SafeText = serde_json::from_str(r#""\u001b]0;x\u0007""#).unwrap();
        assert_eq!(read.as_str(), "\\x1b]0;x\\x07");
        assert_eq!(serde_json::to_string(&SafeText::from("plain")).unwrap(), r#""plain""#);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn escaping_is_complete_and_happens_once(text in "[\\x00-\\x7f\u{85}\u{202e}é]{0,40}") {
            let once = SafeText::from(text);
            prop_assert!(once.chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
            prop_assert_eq!(SafeText::from(once.as_str()), once);
        }
    }
}
