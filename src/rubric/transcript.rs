//! Transcripts: text that reads like the terminal, with `<<typed text>>` at the end of a line.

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
        let open = line.match_indices(OPEN).find(|(at, _)| !line[..*at].ends_with('\\'));
        if let Some((at, _)) = open {
            let typed = line[at + OPEN.len()..].trim_end().strip_suffix(CLOSE);
            transcript.stdin += typed.ok_or(offset + at..offset + line.len())?;
            transcript.stdin.push('\n');
            printed += &line[..at].replace(ESCAPED, OPEN);
            transcript.printed.push(std::mem::take(&mut printed));
        } else {
            printed += &line.replace(ESCAPED, OPEN);
        }
        offset += line.len();
    }
    transcript.printed.push(printed);
    Ok(transcript)
}

/// The file for these typed lines and what was printed around them.
pub fn write(stdin: &str, printed: &[String]) -> String {
    let mut typed = stdin.lines();
    let mut text = String::new();
    for part in printed {
        text += &part.replace(OPEN, ESCAPED);
        if let Some(line) = typed.next() {
            let gap = if part.ends_with(['<', '\\']) { " " } else { "" };
            text += &format!("{gap}{OPEN}{line}{CLOSE}\n");
        }
    }
    super::document::with_final_newline(text)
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
