//! Text on its way in and out: decoding what users saved, escaping what students wrote, and the
//! few helpers for wording that every message shares.

mod decode;
mod safe;
mod words;

pub use decode::{Decoded, LineEnds, decode, decode_verbatim, from_output, without_colours};
pub use safe::SafeText;
pub use words::{closest, count, fold, words_and_numbers};
