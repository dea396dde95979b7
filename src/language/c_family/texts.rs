//! The text of each file as the compiler gets it.

use super::tokens::tokens;
use crate::language::shared::Workspace;
use crate::language::source::Source;
use encoding_rs::{Encoding, UTF_8};

/// Each file in UTF-8, like all input and expected output.
pub fn texts(workspace: &Workspace) -> Vec<String> {
    workspace.files.iter().map(|file| compiled_text(&file.source)).collect()
}

/// In a file that was saved in an older encoding, a character constant such as `'é'` keeps its one
/// byte. So does a string that holds data and not words.
fn compiled_text(source: &Source) -> String {
    // UTF-16 counts as UTF-8 here: it has no single bytes to keep.
    if source.encoding.output_encoding() == UTF_8 {
        return source.text.clone();
    }
    let mut text = String::new();
    let mut copied = 0;
    for token in tokens(&source.text) {
        let is_data = token.text.starts_with('"')
            && token.text.contains(|c: char| c.is_control() && !c.is_whitespace());
        if is_data || token.text.starts_with('\'') {
            text += &source.text[copied..token.start];
            text += &with_saved_bytes(token.text, source.encoding);
            copied = token.end();
        }
    }
    text + &source.text[copied..]
}

/// `'\351'` for `'é'`.
fn with_saved_bytes(literal: &str, encoding: &'static Encoding) -> String {
    let mut escaped = String::new();
    for character in literal.chars() {
        let alone = character.to_string();
        let (bytes, _, has_no_bytes) = encoding.encode(&alone);
        if character.is_ascii() || has_no_bytes {
            escaped.push(character);
        } else {
            escaped.extend(bytes.iter().map(|byte| format!("\\{byte:03o}")));
        }
    }
    escaped
}
