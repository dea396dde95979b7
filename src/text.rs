//! Bytes to text, and untrusted text to something safe to show.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fmt::Write;

/// A file's text with LF line ends.
pub struct Decoded {
    pub text: String,
    /// What differed from plain UTF-8 with LF, such as "CRLF line ends".
    pub repairs: Vec<String>,
}

/// Reads a saved file: by its byte-order mark, else as UTF-8, else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Decoded {
    let mut repairs = Vec::new();
    let (encoding, mark) = encoding_of(bytes);
    if encoding != encoding_rs::UTF_8 {
        repairs.push(format!("{} encoding", encoding.name()));
    } else if mark > 0 {
        repairs.push("byte-order mark".to_owned());
    }
    let mut text = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    if text.contains("\r\n") {
        repairs.push("CRLF line ends".to_owned());
        text = text.replace("\r\n", "\n");
    } else if text.contains('\r') && !text.contains('\n') {
        repairs.push("CR line ends".to_owned());
        text = text.replace('\r', "\n");
    }
    Decoded { text, repairs }
}

/// A saved file's encoding, and the length of its byte-order mark.
pub fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0))
}

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => WINDOWS_1252,
    }
}

/// A program's output as text, with each invalid byte written as `\xNN`.
pub fn from_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Escapes control codes other than newline and tab, and cuts the text after `limit` characters.
pub fn safe(text: &str, limit: usize) -> String {
    let mut shown = String::with_capacity(text.len().min(limit));
    for (count, c) in text.chars().enumerate() {
        if count == limit {
            shown.push_str(" [...]");
            break;
        }
        let _ = match c {
            '\n' | '\t' => shown.write_char(c),
            _ if c.is_control() => write!(shown, "\\x{:02x}", u32::from(c)),
            // These reorder or break what a reader sees, or are not allowed in XML.
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                write!(shown, "{}", c.escape_unicode())
            }
            _ => shown.write_char(c),
        };
    }
    shown
}

/// Like [`safe`], for text that must stay on one line.
pub fn safe_line(text: &str, limit: usize) -> String {
    safe(text, limit).replace('\n', "\\n").replace('\t', "\\t")
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The option that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    options
        .into_iter()
        .map(|option| (strsim::damerau_levenshtein(&word, &option.to_lowercase()), option))
        .filter(|(distance, option)| *distance <= option.len().max(word.len()).div_ceil(3))
        .min()
        .map(|(_, option)| option)
}
