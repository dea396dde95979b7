//! A file that the instructor wrote, and errors that point into it.

use crate::error::{Error, Result};
use crate::text;
use crate::text::SafeText;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

/// The version of rubrics and case files.
const FORMAT: i64 = 1;

/// A value and where in its file it was written.
#[derive(Debug, Clone, Deserialize)]
#[serde(transparent)]
pub struct At<T>(toml::Spanned<T>);

impl<T> At<T> {
    pub fn mistake(&self, cause: impl Display) -> Mistake {
        Mistake::at(self.0.span(), cause)
    }

    /// Places an error that was found without knowing where it lay.
    pub fn blame<U>(&self, result: Result<U, impl Into<Flaw>>) -> Checked<U> {
        result.map_err(|flaw| Mistake::Here { span: self.0.span(), flaw: flaw.into() })
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// What is wrong, and perhaps what to do about it.
#[derive(Debug, PartialEq)]
pub struct Flaw {
    cause: String,
    help: Option<String>,
}

impl Flaw {
    pub fn new(cause: impl Display, help: impl Display) -> Self {
        Self { cause: cause.to_string(), help: Some(help.to_string()) }
    }

    /// `word` is none of `options`.
    pub fn unknown<'a>(what: &str, word: &str, options: impl IntoIterator<Item = &'a str>) -> Self {
        let options: Vec<_> = options.into_iter().collect();
        let help = match text::closest(word, options.iter().copied()) {
            Some(option) => Some(format!("did you mean `{option}`?")),
            None if options.is_empty() => None,
            None => Some(format!("the choices are `{}`", options.join("`, `"))),
        };
        Self { cause: format!("unknown {what} `{word}`"), help }
    }
}

impl<T: Into<String>> From<T> for Flaw {
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), help: None }
    }
}

#[derive(Debug)]
pub enum Mistake {
    Here {
        span: Range<usize>,
        flaw: Flaw,
    },
    /// Found in another file, and already put in words.
    Elsewhere(Error),
}

pub type Checked<T> = Result<T, Mistake>;

impl Mistake {
    pub fn at(span: Range<usize>, cause: impl Display) -> Self {
        Self::Here { span, flaw: cause.to_string().into() }
    }

    pub fn help(mut self, help: impl Display) -> Self {
        if let Self::Here { flaw, .. } = &mut self {
            flaw.help = Some(help.to_string());
        }
        self
    }
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        Self::Elsewhere(error)
    }
}

pub struct Document {
    /// As the user would name it.
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Flaw> {
        let unreadable = |cause| Flaw {
            cause: format!("cannot read {}: {cause}", path.display()),
            help: similar_name(path).map(|name| format!("did you mean `{name}`?")),
        };
        // A pipe or a device would be read for ever.
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(format!("{} is not a file", path.display()).into());
        }
        let text = text::decode(&std::fs::read(path).map_err(unreadable)?).text;
        if text.contains('\0') {
            return Err(format!("{} is not a text file", path.display()).into());
        }
        Ok(Self { path: path.to_owned(), text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Checked<T> {
        #[derive(Deserialize)]
        struct Versioned {
            format: At<i64>,
        }
        toml::from_str(&self.text).map_err(|error| {
            // A later format has keys of its own, which are not the thing to complain of.
            let format = toml::from_str::<Versioned>(&self.text).map(|file| file.format);
            let later = check_format(format.ok().as_ref()).err();
            let span = error.span().unwrap_or(0..0);
            let mut flaw = explain(error.message());
            flaw.help = flaw.help.or_else(|| self.pasted_character(span.start).map(str::to_owned));
            later.unwrap_or(Mistake::Here { span, flaw })
        })
    }

    /// Text copied from a web page or a word processor can look right and not be.
    fn pasted_character(&self, offset: usize) -> Option<&'static str> {
        let line = self.text.split('\n').nth(self.text.get(..offset)?.matches('\n').count())?;
        line.chars().find_map(|c| match c {
            '\u{a0}' | '\u{200b}' => {
                Some("the line holds a no-break or invisible space: retype it")
            }
            '“' | '”' | '‘' | '’' => Some("TOML needs straight quotation marks: \" or '"),
            _ => None,
        })
    }

    pub fn error(&self, mistake: Mistake) -> Error {
        let (span, flaw) = match mistake {
            Mistake::Here { span, flaw } => (span, flaw),
            Mistake::Elsewhere(error) => return error,
        };
        let start = self.text.floor_char_boundary(span.start);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |end| start + end);
        let end = self.text.ceil_char_boundary(span.end).clamp(start, line_end);
        let snippet = Snippet::source(&self.text)
            .path(self.path.display().to_string())
            .annotation(AnnotationKind::Primary.span(start..end));
        let report = Level::ERROR
            .primary_title(String::from(SafeText::block(&flaw.cause, 600)))
            .element(snippet);
        let report = report.elements(flaw.help.map(|help| Level::HELP.message(help)));
        let shown = Renderer::plain().render(&[report]);
        Error::rubric(shown.strip_prefix("error: ").unwrap_or(&shown))
    }
}

impl From<Flaw> for Error {
    fn from(Flaw { cause, help }: Flaw) -> Self {
        Self::rubric(help.map_or(cause.clone(), |help| format!("{cause}\n  = help: {help}")))
    }
}

pub fn check_format(format: Option<&At<i64>>) -> Checked<()> {
    match format {
        Some(format) if **format > FORMAT => Err(format
            .mistake(format!("this file is in format {}, and fairmark reads {FORMAT}", **format))
            .help("install a later fairmark")),
        Some(format) if **format < FORMAT => {
            Err(format.mistake("there is no such format").help(format!("write format = {FORMAT}")))
        }
        _ => Ok(()),
    }
}

/// The text with a newline after its last line, as most editors save it.
pub fn with_final_newline(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

pub fn compile_pattern(pattern: &str) -> Result<regex::Regex, Flaw> {
    regex::Regex::new(pattern).map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Flaw::new(
            format!("not a regular expression: {cause}"),
            "put a backslash before any of ( ) [ ] { } . * + ? | ^ $ that stands for itself",
        )
    })
}

fn similar_name(path: &Path) -> Option<String> {
    let folder = std::path::absolute(path).ok()?.parent()?.read_dir().ok()?;
    let names: Vec<_> = folder.filter_map(|e| e.ok()?.file_name().into_string().ok()).collect();
    let wanted = path.file_name()?.to_str()?;
    let closest = text::closest(wanted, names.iter().map(String::as_str))?;
    (closest != wanted).then(|| closest.to_owned())
}

/// Puts the TOML reader's message in the instructor's terms.
fn explain(message: &str) -> Flaw {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        Flaw::unknown("key", word, quoted)
    } else if message.starts_with("unknown variant") {
        Flaw::unknown("value", word, quoted)
    } else if message.starts_with("missing field") {
        Flaw::new(format!("the key `{word}` is missing"), format!("add a line `{word} = ...`"))
    } else if message.contains("too large") || message.contains("128") {
        Flaw::new("the number does not fit in 64 bits", "write it as { int = \"123...\" }")
    } else if message.starts_with("invalid type: map, expected a sequence") {
        Flaw::new("expected a list, found a table", "a heading that repeats has [[two brackets]]")
    } else {
        const PLAIN: [(&str, &str); 7] = [
            ("u32", "a whole number, 0 or more"),
            ("u64", "a whole number, 0 or more"),
            ("usize", "a whole number, 0 or more"),
            ("i64", "a whole number"),
            ("f64", "a number"),
            ("a sequence", "a list"),
            ("a map", "a table"),
        ];
        let plain = PLAIN.iter().find_map(|(rust, plain)| {
            message.strip_suffix(rust).map(|start| format!("{start}{plain}"))
        });
        plain.unwrap_or_else(|| message.to_owned()).into()
    }
}
