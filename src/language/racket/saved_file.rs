//! The two things that DrRacket does to a file as it saves it: a hidden header, and the editor
//! format (WXME) for a file with a comment box or a picture.

use super::pattern;
use regex::Regex;
use std::sync::LazyLock;

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\A;;.*DrRacket.*\n;;.*\n(#reader\s*\(lib "htdp-.*)(?:\n|\z)"#));
static SIGNATURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\A(?:#reader\(lib"read\.ss""wxme"\))?WXME\d{4}"#));
static BYTE_STRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"#"((?:[^"\\]|\\.)*)""#));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(?:([0-7]{1,3})|(.))"));

/// The hidden `#reader` line, and the text that the student sees.
pub fn split_header(text: &str) -> (Option<&str>, &str) {
    match HEADER.captures(text) {
        Some(found) => (found.get(1).map(|line| line.as_str()), &text[found[0].len()..]),
        None => (None, text),
    }
}

pub fn is_editor_format(text: &str) -> bool {
    SIGNATURE.is_match(text)
}

/// The strings of a file in the editor format, run together. That is enough to tell what it
/// defines. Real decoding loads modules that the file names, so it is left to the sandbox.
pub fn rough_text(encoded: &str) -> String {
    let unescape = |found: &regex::Captures| match (found.get(1), found.get(2)) {
        (Some(octal), _) => {
            let byte = u8::from_str_radix(octal.as_str(), 8).ok();
            byte.filter(u8::is_ascii).map_or('?', char::from).to_string()
        }
        (_, Some(letter)) if letter.as_str() == "n" => "\n".to_owned(),
        (_, other) => other.map_or("", |other| other.as_str()).to_owned(),
    };
    let strings = BYTE_STRING.captures_iter(encoded);
    let strings = strings.map(|string| ESCAPE.replace_all(&string[1], unescape).into_owned());
    // Names of classes and styles end in a NUL, and so does most picture data somewhere.
    strings.filter(|string| !string.contains('\0')).collect()
}
