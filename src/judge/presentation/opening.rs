//! The words that all of a student's texts open with, such as `The factorial of 5 is`.

use super::atoms::{Atom, atoms, have_variety};
use crate::judge::look_alikes::plain;

/// In characters. A label repeats only what comes early in the input.
const REPEATED_INPUT: usize = 200;

/// The first words and numbers of a case's input.
#[derive(Default)]
pub struct InputWords(Vec<String>);

impl InputWords {
    pub fn of(input: &str) -> Self {
        let start: String = input.chars().take(REPEATED_INPUT).collect();
        Self(atoms(&plain(&start)).iter().filter(|own| !own.is_mark()).map(by_value).collect())
    }
}

/// A program that reads `5` may print it as `5.0`.
fn by_value(atom: &Atom) -> String {
    let number = atom.text.parse::<f64>().ok().filter(|_| atom.is_number());
    number.map_or_else(|| atom.text.to_string(), |number| number.to_string())
}

enum OpeningPart {
    Fixed(String),
    /// The word or number at this position in the input.
    Input(usize),
}

impl OpeningPart {
    fn fits(&self, atom: &Atom, input: &InputWords) -> bool {
        match self {
            Self::Fixed(text) => atom.text == *text,
            Self::Input(position) => input.0.get(*position) == Some(&by_value(atom)),
        }
    }
}

#[derive(Default)]
pub struct CommonOpening(Vec<OpeningPart>);

impl CommonOpening {
    /// It ends in a fixed word or `=`. It is empty unless every text goes on after it, and not all
    /// in the same way. With no `inputs`, it has only what is fixed.
    pub fn of(texts: &[&[Atom]], inputs: &[&InputWords]) -> Self {
        let Some(first) = texts.first().filter(|_| have_variety(texts)) else {
            return Self::default();
        };
        let none = InputWords::default();
        let input = |text: usize| inputs.get(text).copied().unwrap_or(&none);
        let (mut parts, mut length) = (Vec::new(), 0);
        for (at, atom) in first.iter().enumerate() {
            let is_common = |part: &OpeningPart| {
                let mut texts = texts.iter().enumerate();
                texts.all(|(n, text)| text.get(at).is_some_and(|own| part.fits(own, input(n))))
            };
            let repeats = (0..input(0).0.len()).map(OpeningPart::Input);
            let mut choices =
                [OpeningPart::Fixed(atom.text.to_string())].into_iter().chain(repeats);
            let Some(part) = choices.find(is_common) else { break };
            let may_end = atom.is_word()
                || (atom.text == "=" && !inputs.is_empty())
                || (atom.text == "." && length == at);
            if may_end && matches!(part, OpeningPart::Fixed(_)) {
                length = at + 1;
            }
            parts.push(part);
        }
        parts.truncate(if texts.iter().all(|text| text.len() > length) { length } else { 0 });
        Self(parts)
    }

    /// The text's opening, if it is this one.
    pub fn find_in<'a>(&self, atoms: &'a [Atom], input: &InputWords) -> Option<&'a [Atom<'a>]> {
        let opening = atoms.get(..self.0.len())?;
        self.0.iter().zip(opening).all(|(part, atom)| part.fits(atom, input)).then_some(opening)
    }

    pub fn repeats_input_at(&self, position: usize) -> bool {
        matches!(self.0.get(position), Some(OpeningPart::Input(_)))
    }
}
