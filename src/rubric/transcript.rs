//! Transcripts: text that reads like the terminal, with `<<typed text>>` at the end of a line.
//!
//! Loading reads the format, and `bless` and `audit` write it, so both directions are here.

use super::document::with_final_newline;
use std::ops::Range;

const OPEN: &str = "<<";
const CLOSE: &str = ">>";
/// Stands for a printed `<<`.
const ESCAPED: &str = "\\<<";

#[derive(Debug, PartialEq)]
pub(super) struct Transcript {
    /// The typed lines, each with its newline.
    pub stdin: String,
    /// What is printed before each typed line, and last what follows them all.
    pub printed: Vec<String>,
}

/// The error is the place of a `<<` that does not enclose the end of its line.
pub(super) fn parse(text: &str) -> Result<Transcript, Range<usize>> {
    let mut transcript = Transcript { stdin: String::new(), printed: Vec::new() };
    let mut printed = String::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if let Some(open) = unescaped_open(line) {
            let Some(typed) = line[open + OPEN.len()..].trim_end().strip_suffix(CLOSE) else {
                return Err(offset + open..offset + line.len());
            };
            transcript.stdin += typed;
            transcript.stdin.push('\n');
            printed += &line[..open].replace(ESCAPED, OPEN);
            transcript.printed.push(std::mem::take(&mut printed));
        } else {
            printed += &line.replace(ESCAPED, OPEN);
        }
        offset += line.len();
    }
    transcript.printed.push(printed);
    Ok(transcript)
}

fn unescaped_open(line: &str) -> Option<usize> {
    let mut starts = line.match_indices(OPEN).map(|(start, _)| start);
    starts.find(|start| !line[..*start].ends_with('\\'))
}

/// Whether nothing is printed round the typed lines, as in a transcript that awaits `bless`.
pub fn is_blank(printed: &[String]) -> bool {
    printed.iter().all(|part| part.trim().is_empty())
}

/// The file for these typed lines and what was printed around them.
pub fn write(stdin: &str, printed: &[String]) -> String {
    let mut typed = stdin.lines();
    let mut text = String::new();
    for part in printed {
        text += &part.replace(OPEN, ESCAPED);
        if let Some(line) = typed.next() {
            // Without a gap, a prompt that ends in one of these would run into the mark.
            let gap = if part.ends_with(['<', '\\']) { " " } else { "" };
            text += &format!("{gap}{OPEN}{line}{CLOSE}\n");
        }
    }
    with_final_newline(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_can_be_printed_and_typed() {
        let printed = ["a << b?\n> ", "", "<<done>>\n"].map(str::to_owned).to_vec();
        let text = write("1 << 2\n\n", &printed);
        assert_eq!(text, "a \\<< b?\n> <<1 << 2>>\n<<>>\n\\<<done>>\n");
        assert_eq!(parse(&text), Ok(Transcript { stdin: "1 << 2\n\n".to_owned(), printed }));
    }
}
