//! A command as a rubric writes it, and the placeholders in it.

use lazy_regex::{regex, regex_is_match};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum CourseCommand {
    /// A program and its arguments.
    Words(Vec<String>),
    /// For the shell.
    Line(String),
}

/// A name in braces, such as `{sources}`, and the words that it stands for.
pub type Placeholder<'a> = (&'a str, Vec<String>);

impl CourseCommand {
    /// Only a line that needs a shell gets one.
    pub fn from_line(line: &str) -> Result<Self, &'static str> {
        let words = shlex::split(line).ok_or("a quotation mark is not closed")?;
        if regex_is_match!(r"[|&;<>()$`*?\[~\n]|^\w+=", line.trim()) {
            return Ok(Self::Line(line.trim().replace("\r\n", "\n")));
        }
        Self::from_words(words)
    }

    /// A word such as `&&` or `*.x` was meant for a shell too.
    pub fn from_words(words: Vec<String>) -> Result<Self, &'static str> {
        if words.first().is_none_or(|program| program.trim().is_empty()) {
            return Err("the command is empty");
        }
        let is_for_shell = |word: &str| regex_is_match!(r"^(?:&&|>|[\w./-]*\*\.\w+)$", word);
        if !words.iter().any(|word| is_for_shell(word)) {
            return Ok(Self::Words(words));
        }
        let stays = |word: &str| is_for_shell(word) || regex_is_match!(r"^\{\w+\}$", word);
        let spelt = words.iter().map(|word| if stays(word) { word.clone() } else { quoted(word) });
        Ok(Self::Line(spelt.collect::<Vec<_>>().join(" ")))
    }

    /// To search, and not to run.
    pub fn text(&self) -> String {
        match self {
            Self::Words(words) => words.join(" "),
            Self::Line(line) => line.clone(),
        }
    }

    /// Without their quotation marks. A shell's signs stay where they were written.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Line(line) => shlex::split(line).unwrap_or_default(),
        }
    }

    /// With each word, or the whole line, changed. A word that becomes empty is dropped.
    pub fn edited(&self, edit: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Line(line) => Self::Line(edit(line)),
            Self::Words(words) => {
                let both = words.iter().map(|word| (word, edit(word)));
                let kept = both.filter(|(old, new)| old.is_empty() || !new.is_empty());
                Self::Words(kept.map(|(_, new)| new).collect())
            }
        }
    }

    /// With more arguments after the first word that is the program. `None` if no word is.
    pub fn with_arguments(
        &self,
        is_program: impl Fn(&str) -> bool,
        more: &[String],
    ) -> Option<Self> {
        let mut previous = "";
        // A path that is made or entered first may have the name of the program that is run later.
        let takes_path = |word| regex_is_match!(r"^(?:-[oILCSBpf]|--build|cd|mkdir|rm)$", word);
        let mut is_started =
            |word| !takes_path(std::mem::replace(&mut previous, word)) && is_program(word);
        Some(match self {
            Self::Words(words) => {
                let end = words.iter().position(|word| is_started(word))? + 1;
                Self::Words([&words[..end], more, &words[end..]].concat())
            }
            Self::Line(line) => {
                let mut words = regex!(r#"(?:[^\s;&|()<>'"]|'[^']*'|"[^"]*")+"#).find_iter(line);
                let (before, after) =
                    line.split_at(words.find(|it| is_started(it.as_str()))?.end());
                let more: String = more.iter().map(|word| format!(" {}", quoted(word))).collect();
                Self::Line(format!("{before}{more}{after}"))
            }
        })
    }

    /// Each value stays text, whatever signs it has.
    pub fn filled(&self, values: &[Placeholder]) -> Self {
        match self {
            Self::Words(words) => Self::Words(fill_words(words, values)),
            Self::Line(line) => Self::Line(fill_line(line, values)),
        }
    }
}

/// A placeholder that is a whole word may become several.
pub fn fill_words(words: &[String], values: &[Placeholder]) -> Vec<String> {
    let mut filled = Vec::new();
    for word in words {
        if let Some(value) = value_of(word, values) {
            filled.extend_from_slice(value);
            continue;
        }
        let replaced = regex!(r"\{\w+\}").replace_all(word, |found: &regex::Captures| {
            value_of(&found[0], values).map_or(found[0].to_owned(), |value| value.join(" "))
        });
        filled.push(replaced.into_owned());
    }
    filled
}

fn fill_line(line: &str, values: &[Placeholder]) -> String {
    let mut open_quote = "";
    let mut filled = String::new();
    for piece in regex!(r"(?s)\{\w+\}|.").find_iter(line).map(|found| found.as_str()) {
        match value_of(piece, values) {
            Some(value) if open_quote.is_empty() => {
                filled += &value.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
            }
            Some(value) => filled.extend([open_quote, &quoted(&value.join(" ")), open_quote]),
            None => {
                let is_escaped = filled.ends_with('\\') && open_quote != "'";
                if !is_escaped && piece == open_quote {
                    open_quote = "";
                } else if !is_escaped && open_quote.is_empty() && ["'", "\""].contains(&piece) {
                    open_quote = piece;
                }
                filled += piece;
            }
        }
    }
    filled
}

fn value_of<'a>(word: &str, values: &'a [Placeholder]) -> Option<&'a [String]> {
    let name = word.strip_prefix('{')?.strip_suffix('}')?;
    values.iter().find(|(own, _)| *own == name).map(|(_, value)| &value[..])
}

/// No argument can hold a null character.
fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_inside_any_quotation_marks() {
        let name = r#"it's "$(odd)"; {sources}"#;
        let values = [("name", vec![name.to_owned()]), ("sources", vec!["a".into(), "b".into()])];
        let line = r#"go {name} "<{name}>" '<{name}>' {sources} "S={sources}" {other}"#;
        let within = format!("<{name}>");
        assert_eq!(
            CourseCommand::from_line(line).unwrap().filled(&values).words(),
            ["go", name, &within, &within, "a", "b", "S=a b", "{other}"]
        );
    }

    #[test]
    fn only_a_command_that_needs_a_shell_gets_one() {
        let is_line = |line| matches!(CourseCommand::from_line(line), Ok(CourseCommand::Line(_)));
        assert!(["a && b", "cc *.x", "A=1 go", "go > out", "a\nb"].into_iter().all(is_line));
        assert!(!["./go --out=xml:r.xml", "cc {sources} 'a b'"].into_iter().any(is_line));
        let listed = CourseCommand::from_words(["cc", "*.x", "a b"].map(String::from).into());
        assert_eq!(listed, Ok(CourseCommand::Line("cc *.x 'a b'".into())));
        assert!(CourseCommand::from_line(" ").is_err() && CourseCommand::from_line("'a").is_err());
    }
}
