//! Words the difference between two contents that are not text.

use crate::results::{Cause, Failure};
use crate::text::{SafeText, count};

const BYTES_SHOWN: usize = 16;

/// A failure that lacks only its message.
pub fn difference(expected: &[u8], given: &[u8]) -> Option<Failure> {
    if expected == given {
        return None;
    }
    let offset = expected.iter().zip(given).take_while(|(a, b)| a == b).count();
    let mut advice = vec![format!("The first difference is at byte {offset}, counting from 0.")];
    if expected.len() != given.len() {
        let [given, expected] = [given, expected].map(|bytes| count(bytes.len(), "byte"));
        advice.push(format!("It has {given}, expected {expected}."));
    }
    let [expected, given] = [expected, given].map(|bytes| in_hexadecimal(&bytes[offset..]));
    advice.push(format!("From there it has {given}, expected {expected}."));
    Some(Failure {
        advice: advice.into_iter().map(SafeText::from).collect(),
        ..Failure::new(Cause::WrongOutput, "")
    })
}

fn in_hexadecimal(bytes: &[u8]) -> String {
    let mut words: Vec<_> = bytes.iter().take(BYTES_SHOWN).map(|it| format!("{it:02x}")).collect();
    match bytes.len() {
        0 => words.push("nothing".to_owned()),
        1..=BYTES_SHOWN => {}
        _ => words.push("...".to_owned()),
    }
    words.join(" ")
}
