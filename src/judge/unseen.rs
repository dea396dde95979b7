//! Shows and names the differences that cannot be seen in plain text.

use super::look_alikes::plain;
use super::output::{is_blank, lines};
use crate::text::SafeText;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::is_nfc;

/// Whether it looks like an ordinary space, or like nothing.
fn is_unseen(c: char) -> bool {
    !c.is_ascii() && plain(c.encode_utf8(&mut [0; 4])).trim().is_empty()
}

/// Whether the line could be misread after a diff's `-` or `+`.
pub fn needs_quotes(line: &str) -> bool {
    line.is_empty()
        || line.starts_with([' ', '-', '+'])
        || line.ends_with(is_blank)
        || line.contains(|c| c == '\t' || is_unseen(c))
        || !is_nfc(line)
}

/// At most `limit` characters on one line, between quotes that cannot be taken for the text's own.
pub fn quoted(text: &str, limit: usize) -> String {
    let shown = &text[..text.char_indices().nth(limit).map_or(text.len(), |(end, _)| end)];
    let has_loose_accent = !is_nfc(shown);
    let mut escaped = String::new();
    for (start, c) in shown.char_indices() {
        match c {
            // A byte that is not UTF-8 is an escape already.
            '\\' if shown[start..].starts_with("\\x") => escaped.push(c),
            '"' | '\\' | '\r' => escaped.extend(c.escape_default()),
            _ if is_unseen(c) || (has_loose_accent && is_combining_mark(c)) => {
                escaped.extend(c.escape_unicode());
            }
            _ => escaped.push(c),
        }
    }
    let cut = if shown.len() < text.len() { " [...]" } else { "" };
    format!("\"{}\"{cut}", SafeText::line(&escaped, usize::MAX))
}

/// Names a difference in printed text that a diff does not make plain.
pub fn subtle_difference(expected: &str, actual: &str) -> Option<String> {
    let (bare_expected, bare_actual) =
        (expected.replace(is_blank, ""), actual.replace(is_blank, ""));
    let sentence = if bare_expected == bare_actual {
        "Only spaces or line breaks differ."
    } else if bare_expected.to_lowercase() == bare_actual.to_lowercase() {
        "Capital and small letters differ."
    } else if bare_actual.is_empty() {
        "Nothing was printed."
    } else if expected.is_empty() {
        "It should print nothing."
    } else if bare_expected.is_empty() {
        "It should print only an empty line."
    } else {
        let mut pairs = lines(expected).into_iter().zip(lines(actual));
        return pairs.find(|(a, b)| a != b).and_then(|(a, b)| look_alike(a, b));
    };
    Some(sentence.to_owned())
}

/// For two texts that look the same, names the first character that is not.
pub fn look_alike(expected: &str, actual: &str) -> Option<String> {
    if expected == actual || plain(expected).trim_end() != plain(actual).trim_end() {
        return None;
    }
    let alike = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let (wanted, given) = (expected.chars().nth(alike), actual.chars().nth(alike));
    let is_invisible = |c: &char| plain(c.encode_utf8(&mut [0; 4])).is_empty();
    let what = if let Some(c) = given.filter(is_invisible) {
        format!("yours has {}", name_of(c))
    } else if let Some(c) = wanted.filter(is_invisible) {
        format!("the expected text has {}", name_of(c))
    } else if is_nfc(expected) != is_nfc(actual) {
        let whose = if is_nfc(expected) { "yours" } else { "the expected text" };
        format!("{whose} has an accent as a character of its own, after its letter")
    } else {
        let [wanted, given] = [wanted, given].map(|c| c.map_or("nothing".to_owned(), name_of));
        format!("the expected text has {wanted} where yours has {given}")
    };
    Some(format!("The two look the same, but {what}."))
}

fn name_of(c: char) -> String {
    let code = format!("U+{:04X}", u32::from(c));
    match c {
        ' ' => "a space".to_owned(),
        '\t' => "a tab".to_owned(),
        '\n' => "a line break".to_owned(),
        '\0' => "an invisible null character".to_owned(),
        '\u{a0}' | '\u{202f}' => format!("a no-break space ({code})"),
        _ if c.is_whitespace() => format!("another kind of space ({code})"),
        _ if is_unseen(c) => format!("an invisible character ({code})"),
        _ => format!("{c} ({code})"),
    }
}
