//! Bytes to text. `chardetng` chooses the encoding and `encoding_rs` applies it; no other file
//! may guess at one.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use lazy_regex::regex;
use std::fmt::Write;

/// The detector takes a hint as a domain name. Without a western one, it reads a short
/// Windows-1252 file with `Anaïs` or `£5` in it as Baltic or Polish.
const WESTERN_HINT: &[u8] = b"us";

/// A saved file as text, and how it was saved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
    /// What the file had, whatever `text` has now.
    pub line_ends: LineEnds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineEnds {
    Lf,
    Crlf,
    Cr,
}

impl Decoded {
    /// How the file differed from plain UTF-8 with LF, such as "CRLF line ends".
    pub fn differences(&self) -> Vec<String> {
        let mut differences = Vec::new();
        if self.encoding != UTF_8 {
            differences.push(format!("{} encoding", self.encoding.name()));
        } else if self.has_byte_order_mark {
            differences.push("byte-order mark".to_owned());
        }
        match self.line_ends {
            LineEnds::Lf => {}
            LineEnds::Crlf => differences.push("CRLF line ends".to_owned()),
            LineEnds::Cr => differences.push("CR line ends".to_owned()),
        }
        differences
    }
}

/// Reads a saved file, and gives its text LF line ends.
pub fn decode(bytes: &[u8]) -> Decoded {
    let mut decoded = decode_verbatim(bytes);
    match decoded.line_ends {
        LineEnds::Lf => {}
        LineEnds::Crlf => decoded.text = decoded.text.replace("\r\n", "\n"),
        LineEnds::Cr => decoded.text = decoded.text.replace('\r', "\n"),
    }
    decoded
}

/// As [`decode`], but line ends stay, for a file that is to be written back as it was.
pub fn decode_verbatim(bytes: &[u8]) -> Decoded {
    // A byte-order mark overrules the guess, which is how UTF-16 is read.
    let (text, encoding, _) = guess_encoding(bytes).decode(bytes);
    Decoded {
        line_ends: line_ends(&text),
        text: text.into_owned(),
        encoding,
        has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, far more slowly.
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_HINT), Utf8Detection::Allow)
}

fn line_ends(text: &str) -> LineEnds {
    if text.contains("\r\n") {
        LineEnds::Crlf
    } else if text.contains('\r') && !text.contains('\n') {
        LineEnds::Cr
    } else {
        LineEnds::Lf
    }
}

/// A program's output as text, with each byte that is not UTF-8 written as `\xNN`.
pub fn from_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    // Windows prints CRLF for a newline, and a report must not depend on the system.
    if cfg!(windows) { text.replace("\r\n", "\n") } else { text }
}

/// Without the codes by which a terminal is told colours.
pub fn without_colours(text: &str) -> String {
    regex!(r"\x1b\[[0-9;]*[mK]").replace_all(text, "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    #[test]
    fn one_accent_in_a_short_windows_file_is_read_right() {
        for word in ["Zoë", "Anaïs", "Núñez", "Søren", "Ø", "O’Hara", "£5", "µm", "25°C", "Žák"]
        {
            let sheet = format!("id,name\nab1,{word}\n");
            let decoded = decode(&WINDOWS_1252.encode(&sheet).0);
            assert_eq!(decoded.text, sheet);
            assert_eq!(decoded.differences(), ["windows-1252 encoding"]);
        }
    }

    #[test]
    fn another_alphabet_is_recognised() {
        let program = "print('Привет, мир')\n";
        assert_eq!(decode(&WINDOWS_1251.encode(program).0).text, program);
    }

    #[test]
    fn a_byte_order_mark_decides_and_is_dropped() {
        let marked = "\u{feff}é\r\n";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).text, "é\n");
            assert_eq!(decode_verbatim(bytes).text, "é\r\n");
        }
    }
}
