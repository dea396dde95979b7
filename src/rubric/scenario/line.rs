//! What one line of a scenario file is, once the first `case:` has been passed.

use super::results::before_comment;
use crate::rubric::errors::RubricError;
use crate::text;

const BLANKS: [char; 2] = [' ', '\t'];
const WORDS: [&str; 5] = ["case:", "returns", "throws", "prints", "reads"];
/// The keys of a case file that suit a whole scenario, each on a line of TOML.
const KEYS: [&str; 6] = ["hint", "draws", "seeds", "files", "writes", "limits"];
/// What other tools call them.
const SYNONYMS: [(&str, &str); 10] = [
    ("raises", "throws"),
    ("raise", "throws"),
    ("panics", "throws"),
    ("stdout", "prints"),
    ("output", "prints"),
    ("stdin", "reads"),
    ("input", "reads"),
    ("expect", "returns"),
    ("test", "case:"),
    ("scenario", "case:"),
];
const KINDS_OF_LINE: &str =
    "a line begins with `case:`, `> `, `. `, `returns`, `throws`, `prints`, `reads` or `#`";

/// Each holds the text after its mark and one space.
#[derive(Clone, Copy)]
pub enum ScenarioLine<'a> {
    /// An empty line, or a comment.
    Nothing,
    Case(&'a str),
    Step(&'a str),
    Continuation(&'a str),
    Returns(&'a str),
    Throws(&'a str),
    Prints(&'a str),
    Reads(&'a str),
    /// This holds the name of the key.
    Key(&'a str),
}

/// The text with nothing invisible at the end of any line, which editors add and drop unasked.
pub fn without_trailing_blanks(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').map(str::trim_end).collect();
    lines.join("\n").trim_end().to_owned()
}

/// `None` if it is no line of a case.
pub fn classify(line: &str) -> Option<ScenarioLine<'_>> {
    if line.is_empty() || line.trim_start().starts_with('#') {
        return Some(ScenarioLine::Nothing);
    }
    if let Some(name) = line.strip_prefix("case:") {
        return Some(ScenarioLine::Case(name.trim()));
    }
    if let Some((key, _)) = line.split_once('=')
        && KEYS.contains(&key.trim_end_matches(BLANKS))
    {
        return Some(ScenarioLine::Key(key.trim_end_matches(BLANKS)));
    }
    let (mark, rest) = line.split_once(BLANKS).unwrap_or((line, ""));
    Some(match mark {
        ">" => ScenarioLine::Step(rest),
        "." => ScenarioLine::Continuation(rest),
        "returns" => ScenarioLine::Returns(rest),
        "throws" => ScenarioLine::Throws(rest),
        "prints" => ScenarioLine::Prints(rest),
        "reads" => ScenarioLine::Reads(rest),
        _ => return None,
    })
}

pub fn opens_case(line: &str) -> bool {
    matches!(classify(line), Some(ScenarioLine::Case(_)))
}

/// The file with the comments of its cases blanked, and every line where it was.
pub fn without_comments(text: &str) -> String {
    let mut is_in_case = false;
    let mut bare = String::new();
    for line in without_trailing_blanks(text).split('\n') {
        is_in_case |= opens_case(line);
        bare += match classify(line).filter(|_| is_in_case) {
            Some(ScenarioLine::Nothing) => "",
            Some(ScenarioLine::Returns(_) | ScenarioLine::Throws(_) | ScenarioLine::Key(_)) => {
                before_comment(line)
            }
            _ => line,
        };
        bare.push('\n');
    }
    bare
}

/// Where the case that holds the line `within` gives this key. Lines count from 1.
pub fn line_of_key(lines: &[String], within: u32, key: &str) -> Option<u32> {
    let heading = lines.get(..within as usize)?.iter().rposition(|line| opens_case(line))?;
    let mut own = lines[heading + 1..].iter().take_while(|line| !opens_case(line));
    let is_key = |line: &String| matches!(classify(line), Some(ScenarioLine::Key(it)) if it == key);
    u32::try_from(heading + 2 + own.position(is_key)?).ok()
}

/// For a line that [`classify`] does not know.
pub fn unknown(line: &str) -> RubricError {
    let help = likely_slip(line).unwrap_or_else(|| KINDS_OF_LINE.to_owned());
    RubricError::new("this line is neither a step nor a result", help)
}

fn likely_slip(line: &str) -> Option<String> {
    let is_invisible = |c: char| matches!(c, '\u{a0}' | '\u{200b}' | '\u{feff}');
    let first_word = line.trim_start_matches(BLANKS).split(BLANKS).next()?;
    let help = if first_word.contains(is_invisible) {
        "the line holds a no-break or invisible space: retype it"
    } else if classify(line.trim_start()).is_some() {
        "remove the blanks before it"
    } else if line.starts_with(">>") {
        "a step opens with one `>` and a space"
    } else if line.starts_with("..") {
        "a step continues with one `.` and a space"
    } else if line.starts_with(['>', '.']) {
        "put a space after the first character"
    } else if line.starts_with("//") || line.starts_with(';') {
        "between steps, a comment opens with `#`"
    } else if line.starts_with(BLANKS) || line.starts_with(['}', ')']) {
        "open each further line of a step with `. `"
    } else if let Some(key) = KEYS.iter().find(|key| line.starts_with(**key)) {
        return Some(format!("write it as a case file does, on one line: {key} = ..."));
    } else {
        return near_word(first_word).map(|word| format!("did you mean `{word}`?"));
    };
    Some(help.to_owned())
}

fn near_word(written: &str) -> Option<&'static str> {
    let letters = written.split(|c: char| !c.is_alphabetic()).next()?;
    // Any longer, and it is near none of them.
    if letters.len() > 12 {
        return None;
    }
    let synonym = SYNONYMS.iter().find(|(other, _)| other.eq_ignore_ascii_case(letters));
    let known = WORDS.into_iter().chain(KEYS);
    synonym.map(|(_, word)| *word).or_else(|| text::closest(letters, known))
}
