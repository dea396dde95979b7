//! Picks people's names out of a file's opening comments.

use regex::Regex;
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern is valid")
}

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let role = r"(?:names?|authors?|partners?|students?|members?|team|group|pair)";
    pattern(&format!(r"(?i)^.*?\b{role}(?:\(s\))?\s*#?\w?\s*[:=-]|^@?{role}\s|^(?:.*\s)?by\b:?"))
});
static FIRST_QUESTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:problem|exercise|question|part|task)\s*#?\d"));
static ASIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^)]*\)|<[^>]*>|\S+@\S+|\d{4,}"));
static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)[,;:&+/|\t]|\s(?:and|with|-+|–|—)\s|\s{3,}"));

/// Capitalised words of headings and of a starter's blanks.
const NOT_NAMES: &str = "assignment class computer course data date definition definitions due \
    exercise fall first here homework hw instructor intro introduction lab last name names none \
    partner partners problem professor programming project science section spring student \
    summer the todo university winter your";
const PARTICLES: &str = "al bin da de del della der di dos du la le van von";

pub fn find(comments: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let lines = comments
        .lines()
        .map(|line| line.trim_matches(|c: char| !c.is_alphanumeric() && !"@():<>".contains(c)));
    for line in lines.take_while(|line| !FIRST_QUESTION.is_match(line)) {
        for name in names_on(line) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

fn names_on(line: &str) -> Vec<String> {
    let label = LABEL.find(line);
    let rest = ASIDE.replace_all(&line[label.map_or(0, |label| label.end())..], "");
    let parts: Vec<_> =
        SEPARATOR.split(&rest).map(str::trim).filter(|part| !part.is_empty()).collect();
    let labelled = label.is_some_and(|label| label.as_str().ends_with([':', '=', '-']));
    let listed = parts.len() > 1 && parts.iter().all(|part| is_name(part, false));
    // One word alone is a name only where the line is plainly a list of people.
    let long_enough = |part: &str| label.is_some() || listed || part.contains(' ');
    let names = parts.into_iter().filter(|part| is_name(part, labelled) && long_enough(part));
    names.map(str::to_owned).collect()
}

fn is_name(part: &str, any_case: bool) -> bool {
    let among = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let fits = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && !word.contains(|c: char| c.is_ascii() && !c.is_alphabetic() && !"-'.".contains(c))
            && !among(NOT_NAMES, word)
            && (any_case || !word.starts_with(char::is_lowercase) || among(PARTICLES, word))
    };
    part.split_whitespace().count() <= 5 && part.split_whitespace().all(fits)
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn two_invented_names_are_found_however_they_are_laid_out() {
        for comment in [
            ";; Ada Quill and Bo Tarn\n;; CS 101 Lab 2",
            "; Lab 2\n; Partners: Ada Quill, Bo Tarn",
            ";;; Names: ada quill & bo tarn",
            "#|\nCS101 Fall 2016, lab 2\nAda Quill\nBo van Tarn\n|#",
            "/**\n * @author Ada Quill\n * @author Bo O'Tarn\n */",
            "# Partner 1: Ada Quill (aq@example.edu)\n# Partner 2: Émile Tarn 70012345",
            "// Lab 2 - Ada Quill / Bo Tarn",
            "; Lab 2 by Ada and Bo",
            "; Ada & Bo",
        ] {
            assert_eq!(find(comment).len(), 2, "{comment}: {:?}", find(comment));
        }
    }

    #[test]
    fn headings_and_blanks_are_not_names() {
        for comment in [
            ";; Lab Two\n;; Computer Science",
            ";; Names: YOUR NAME HERE and PARTNER NAME",
            ";; Names:\n\n;; Problem 1\n;; Red Wins, Red Loses",
            ";; A Shape is a circle, a square or a line",
        ] {
            assert_eq!(find(comment), [""; 0], "{comment}");
        }
    }
}
