//! The two things that DrRacket does to a file as it saves it: a hidden header, and the editor
//! format (WXME) for a file with a comment box or a picture.

use crate::language::source::Source;
use lazy_regex::{Lazy, bytes_regex, lazy_regex};
use regex::{Captures, Regex};

pub const HEADER_LINES: u32 = 3;
static HEADER: Lazy<Regex> =
    lazy_regex!(r#"\A;;.*DrRacket.*\n;;.*\n(#reader\s*\(lib "htdp-.*)(?:\n|\z)"#);
static SIGNATURE: Lazy<Regex> = lazy_regex!(r#"\A(?:#reader\(lib"read\.ss""wxme"\))?WXME\d{4}"#);
static BYTE_STRING: Lazy<Regex> = lazy_regex!(r#"#"((?:[^"\\]|\\.)*)""#);
static ESCAPE: Lazy<Regex> = lazy_regex!(r"\\(?:([0-7]{1,3})|(.))");

pub struct SavedText<'a> {
    /// The `#reader` line, which DrRacket hides along with two comments above it.
    pub header: Option<&'a str>,
    /// What the student sees, and counts lines in.
    pub visible: &'a str,
}

pub fn split_header(text: &str) -> SavedText<'_> {
    match HEADER.captures(text) {
        Some(found) => SavedText {
            header: found.get(1).map(|line| line.as_str()),
            visible: &text[found[0].len()..],
        },
        None => SavedText { header: None, visible: text },
    }
}

pub fn is_editor_format(text: &str) -> bool {
    SIGNATURE.is_match(text)
}

/// What to give Racket of a file in the editor format. The format holds raw bytes, which decoding
/// would spoil, so a file that opens as DrRacket writes it goes as it is. Any other has been saved
/// again by a text editor, with CRLF or a byte-order mark, and its text undoes that.
pub fn editor_bytes(source: &Source) -> &[u8] {
    let drrackets_opening = bytes_regex!(r"(?-u)\A(?:#reader|WXME)[^\r\n]*\n");
    if drrackets_opening.is_match(&source.bytes) { &source.bytes } else { source.text.as_bytes() }
}

/// About what the student sees of a file in any saved form.
pub fn rough_code(text: &str) -> String {
    let decoded = is_editor_format(text).then(|| rough_text(text));
    split_header(decoded.as_deref().unwrap_or(text)).visible.to_owned()
}

/// The strings of a file in the editor format, run together. That is enough to tell what it
/// defines. Real decoding loads modules that the file names, so it is left to the sandbox.
pub fn rough_text(encoded: &str) -> String {
    let mut text = String::new();
    for found in BYTE_STRING.captures_iter(encoded) {
        let string = ESCAPE.replace_all(&found[1], unescape);
        // Names of classes and styles end in a NUL, and so does most picture data somewhere.
        if !string.contains('\0') {
            text += &string;
        }
    }
    text
}

fn unescape(escape: &Captures) -> String {
    if let Some(octal) = escape.get(1) {
        let byte = u8::from_str_radix(octal.as_str(), 8).ok();
        return byte.filter(u8::is_ascii).map_or('?', char::from).to_string();
    }
    match escape.get(2).map_or("", |letter| letter.as_str()) {
        "n" => "\n".to_owned(),
        other => other.to_owned(),
    }
}
