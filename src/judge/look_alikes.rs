//! Characters that a reader cannot tell from others, or cannot see at all.

use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Cyrillic and Greek letters, and then the Latin ones that they look like.
const TWINS: [&str; 2] =
    ["АВЕКМНОРСТХаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXaeopcyxiABEZHIKMNOPTYXo"];

/// The text with each look-alike as its plain twin, and without what cannot be seen.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\0') {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.nfc() {
        match c {
            '\0' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' => {}
            '‘' | '’' | '´' | '′' | 'ʼ' => plain.push('\''),
            '“' | '”' | '„' | '″' => plain.push('"'),
            '\u{2010}'..='\u{2015}' | '−' => plain.push('-'),
            '×' => plain.push('x'),
            'º' | '˚' => plain.push('°'),
            // Five squared is not 52.
            _ if c.is_ascii() || (c.is_numeric() && !('０'..='９').contains(&c)) => plain.push(c),
            _ => match TWINS[0].chars().zip(TWINS[1].chars()).find(|(twin, _)| *twin == c) {
                Some((_, latin)) => plain.push(latin),
                None => plain.extend(c.nfkc()),
            },
        }
    }
    plain.into()
}
