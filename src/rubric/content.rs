//! Whether a file of a case is text, which is decoded, or binary, whose every byte is kept.

use super::model::case::{ExpectedOutput, ProgramInput};
use crate::files::Binary;
use crate::text::{self, Decoded};
use encoding_rs::UTF_8;

#[derive(Debug, Clone, PartialEq)]
pub enum FileContent {
    /// With LF line ends, and no byte-order mark.
    Text(String),
    Binary(Vec<u8>),
}

impl FileContent {
    pub fn of(bytes: Vec<u8>) -> Self {
        let decoded = text::decode(&bytes);
        let is_text = !decoded.text.contains(is_foreign_to_text)
            && (std::str::from_utf8(&bytes).is_ok() || reads_like_words(&decoded.text));
        if is_text { Self::Text(decoded.text) } else { Self::Binary(bytes) }
    }

    /// For a case folder's `.in`, `.out` and `.files`. Marks depend on their being read as text
    /// wherever they could be, so only what is no text in any encoding is binary.
    pub fn of_folder_file(bytes: Vec<u8>) -> Self {
        let Decoded { text, encoding, .. } = text::decode(&bytes);
        let is_binary =
            text.contains('\0') || (encoding != UTF_8 && text.contains(is_foreign_to_text));
        if is_binary { Self::Binary(bytes) } else { Self::Text(text) }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub fn into_expected(self) -> ExpectedOutput {
        match self {
            Self::Text(text) => ExpectedOutput::Text(text),
            Self::Binary(bytes) => ExpectedOutput::Binary(bytes),
        }
    }

    pub fn into_stdin(self) -> ProgramInput {
        match self {
            Self::Text(stdin) => ProgramInput { stdin, ..ProgramInput::default() },
            Self::Binary(bytes) => {
                ProgramInput { stdin_bytes: Some(Binary(bytes)), ..ProgramInput::default() }
            }
        }
    }
}

/// A control code other than those from the bell to the carriage return, and escape.
fn is_foreign_to_text(c: char) -> bool {
    c.is_control() && !matches!(c, '\u{7}'..='\r' | '\u{1b}')
}

/// Almost any bytes decode in some encoding. Real text has spaces or line ends, or is mostly ASCII.
fn reads_like_words(text: &str) -> bool {
    let ascii = text.chars().filter(char::is_ascii).count();
    !text.contains(char::REPLACEMENT_CHARACTER)
        && (text.contains([' ', '\n']) || 2 * ascii > text.chars().count())
}
