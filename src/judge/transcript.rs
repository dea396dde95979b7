//! Whether a dialogue went as its transcript says.
//!
//! Output is cut where each line was read, and each piece is compared on its own. So a prompt may
//! end in a space or a newline, and no prompt can be taken for an answer.

use super::output::{self, is_blank};
use crate::rubric::{Compare, Comparison};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Same,
    /// The words are right, but not on the right side of the input.
    OutOfOrder,
    Different,
}

pub struct Conversation<'a> {
    /// What should be printed before each typed line, and last what follows them all.
    pub expected: &'a [String],
    pub stdout: &'a str,
    pub typed_at: Option<&'a [usize]>,
}

impl<'a> Conversation<'a> {
    pub fn agreement(&self, comparison: &Comparison) -> Agreement {
        if self.agrees_with(&self.pieces(), comparison) {
            Agreement::Same
        } else if self.typed_at.is_some() && self.agrees_with(&self.pieces_by_length(), comparison)
        {
            Agreement::OutOfOrder
        } else {
            Agreement::Different
        }
    }

    fn agrees_with(&self, pieces: &[&str], comparison: &Comparison) -> bool {
        self.expected.iter().enumerate().all(|(index, expected)| {
            let printed = pieces.get(index).copied().unwrap_or_default();
            if comparison.output == Compare::Exact {
                return output::matches(comparison, expected, printed);
            }
            // Whether the newline after a typed line was printed or echoed must not matter.
            output::matches(comparison, after_blank_lines(expected), after_blank_lines(printed))
        })
    }

    /// What was printed before each line that was read, and last what followed.
    pub fn pieces(&self) -> Vec<&'a str> {
        match self.typed_at {
            Some(offsets) => self.cut_at(offsets),
            None => self.pieces_by_length(),
        }
    }

    /// Where the order was not seen, each piece takes as many visible characters as it should have.
    fn pieces_by_length(&self) -> Vec<&'a str> {
        let (mut ends, mut end) = (Vec::new(), 0);
        for piece in self.expected {
            let visible = piece.chars().filter(|c| !is_blank(*c)).count();
            let rest = &self.stdout[end..];
            let next_piece = rest.char_indices().filter(|(_, c)| !is_blank(*c)).nth(visible);
            end += next_piece.map_or(rest.len(), |(start, _)| start);
            ends.push(end);
        }
        self.cut_at(&ends)
    }

    /// The offsets come from the sandbox, so they may be out of order or inside a character.
    fn cut_at(&self, offsets: &[usize]) -> Vec<&'a str> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for offset in offsets.iter().take(self.expected.len().saturating_sub(1)) {
            let end = self.stdout.floor_char_boundary(*offset).max(start);
            pieces.push(&self.stdout[start..end]);
            start = end;
        }
        pieces.push(&self.stdout[start..]);
        pieces
    }
}

fn after_blank_lines(text: &str) -> &str {
    let blanks = text.len() - text.trim_start_matches(is_blank).len();
    &text[text[..blanks].rfind('\n').map_or(0, |newline| newline + 1)..]
}

/// The dialogue as a terminal shows it, with each typed line after its prompt.
pub fn as_seen<P: AsRef<str>>(pieces: &[P], stdin: &str) -> String {
    let mut typed = stdin.lines();
    let mut seen = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let piece = after_blank_lines(piece.as_ref()).trim_end_matches(is_blank);
        seen.push_str(piece);
        if let Some(line) = typed.next().filter(|_| index + 1 < pieces.len()) {
            seen.extend([if piece.is_empty() { "" } else { " " }, line, "\n"]);
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn judge(expected: &[String], printed: &[String], order_is_known: bool) -> Agreement {
        let offsets: Vec<_> =
            (1..printed.len()).map(|count| printed[..count].concat().len()).collect();
        let typed_at = order_is_known.then_some(&offsets[..]);
        Conversation { expected, stdout: &printed.concat(), typed_at }
            .agreement(&Comparison::default())
    }

    fn pieces() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("[A-Za-zé?:]{1,6}( [A-Z]{1,4}){0,3}", 2..5)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn how_a_prompt_ends_is_ignored(expected in pieces(), ending in "( |\n|\r\n| \r\n|)", known: bool) {
            let printed: Vec<_> = expected.iter().map(|piece| format!("{piece}{ending}")).collect();
            prop_assert_eq!(judge(&expected, &printed, known), Agreement::Same);
        }

        #[test]
        fn a_wrong_missing_or_extra_word_fails(expected in pieces(), at: prop::sample::Index, how in 0..3, known: bool) {
            let mut printed = expected.clone();
            let piece = at.get_mut(&mut printed);
            match how {
                0 => piece.insert(0, '#'),
                1 => piece.truncate(piece.rfind(' ').unwrap_or(0)),
                _ => piece.push_str(" T"),
            }
            prop_assert_eq!(judge(&expected, &printed, known), Agreement::Different);
        }

        #[test]
        fn prompts_printed_after_the_input_are_out_of_order(expected in pieces()) {
            let mut printed = vec![String::new(); expected.len() - 1];
            printed.push(expected.join(" "));
            prop_assert_eq!(judge(&expected, &printed, true), Agreement::OutOfOrder);
        }

        #[test]
        fn any_offsets_keep_all_the_output(expected in pieces(), stdout: String, offsets in prop::collection::vec(0..50usize, 0..8)) {
            let dialogue = Conversation { expected: &expected, stdout: &stdout, typed_at: Some(&offsets) };
            prop_assert_eq!(dialogue.pieces().concat(), stdout.as_str());
        }
    }
}
