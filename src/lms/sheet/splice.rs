//! Makes edits, given by their place in a file's text, in that text or in the file's own bytes.
//!
//! Encoding the edited text afresh would not do. Shift_JIS has two codes for `∵`, Big5 has
//! characters that can be read but not written, and a stray byte in UTF-8 is read as `�`.

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};
use std::ops::Range;

pub struct CellEdit {
    /// In the decoded text. Edits are given in order, and do not overlap.
    pub range: Range<usize>,
    pub replacement: String,
}

pub fn edit_text(text: &str, edits: &[CellEdit]) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited.push_str(&text[copied..edit.range.start]);
        edited.push_str(&edit.replacement);
        copied = edit.range.end;
    }
    edited + &text[copied..]
}

/// `text` is what `bytes` read as in `encoding`.
pub fn edit_bytes(
    bytes: &[u8],
    encoding: &'static Encoding,
    text: &str,
    edits: &[CellEdit],
) -> Vec<u8> {
    let mut offsets = ByteOffsets::new(bytes, encoding, text);
    let mut edited = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for edit in edits {
        edited.extend(&bytes[copied..offsets.find(edit.range.start)]);
        edited.extend(encode(&edit.replacement, encoding));
        copied = offsets.find(edit.range.end);
    }
    edited.extend(&bytes[copied..]);
    edited
}

/// `encoding_rs` follows the web's standard, which never writes UTF-16.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

/// Finds where a place in the text lies in the bytes, by decoding them one at a time. Looking for
/// separators among the bytes would fail, since `|` is also the second half of `ポ` in Shift_JIS.
struct ByteOffsets<'a> {
    bytes: &'a [u8],
    text: &'a str,
    decoder: Decoder,
    bytes_read: usize,
    text_read: usize,
}

impl<'a> ByteOffsets<'a> {
    fn new(bytes: &'a [u8], encoding: &'static Encoding, text: &'a str) -> Self {
        let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let decoder = encoding.new_decoder_without_bom_handling();
        Self { bytes, text, decoder, bytes_read: mark_length, text_read: 0 }
    }

    /// Places must be asked for in order.
    fn find(&mut self, place: usize) -> usize {
        let mut output = [0; 32];
        while self.text_read < place && self.bytes_read < self.bytes.len() {
            let byte = &self.bytes[self.bytes_read..=self.bytes_read];
            let (_, _, written, _) = self.decoder.decode_to_utf8(byte, &mut output, false);
            self.bytes_read += 1;
            self.text_read += written;
        }
        // Half a character at the end of a cell comes out only with the separator after it.
        let overshoot = self.text.get(place..self.text_read).unwrap_or_default();
        self.bytes_read.saturating_sub(encode(overshoot, self.decoder.encoding()).len())
    }
}
