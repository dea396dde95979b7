//! The ways in which a right answer may be written differently, and what a flag says of each.

use super::atoms::without_blanks;
use crate::judge::look_alikes::plain;
use crate::judge::output::is_blank;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    Spacing,
    LetterCase,
    LookAlike,
    NegativeZero,
    TruthValue,
    Labels,
}

impl Difference {
    /// For texts that are known to be the same answer, with the same labels.
    pub fn between(expected: &str, given: &str) -> Self {
        let (expected, given) = (expected.replace(is_blank, ""), given.replace(is_blank, ""));
        let (plain_expected, plain_given) =
            (without_blanks(&plain(&expected)), without_blanks(&plain(&given)));
        let (small_expected, small_given) =
            (plain_expected.to_lowercase(), plain_given.to_lowercase());
        let differ_in =
            |sign: &str| small_expected.matches(sign).count() != small_given.matches(sign).count();
        if differ_in("true") || differ_in("false") {
            Self::TruthValue
        } else if differ_in("-0") {
            Self::NegativeZero
        } else if plain_expected == plain_given && expected != given {
            Self::LookAlike
        } else if plain_expected
            .chars()
            .filter(|c| c.is_alphabetic())
            .ne(plain_given.chars().filter(|c| c.is_alphabetic()))
        {
            Self::LetterCase
        } else {
            Self::Spacing
        }
    }

    /// It is shown whether the case is hidden or not, so it holds nothing of one.
    pub fn reason(self) -> String {
        let how = match self {
            Self::Spacing => "their spaces or line breaks",
            Self::LetterCase => "capital and small letters",
            Self::LookAlike => "characters that look alike or cannot be seen",
            Self::NegativeZero => "a minus sign before zero",
            Self::TruthValue => "writing true and false as 1 and 0, or the other way round",
            Self::Labels => "the fixed labels, banners or prompts around them",
        };
        format!("Some answers are right but for {how}.")
    }
}
