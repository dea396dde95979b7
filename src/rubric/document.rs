//! A file that the instructor wrote. It is kept whole, so that an error can be drawn with the line
//! that it is about.

use super::errors::{RubricError, SpannedError, SpannedResult};
use super::spanned::Spanned;
use super::toml_errors;
use crate::error::Error;
use crate::text::{self, SafeText};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The version of rubrics and case files.
const FORMAT: i64 = 1;
const LONGEST_CAUSE: usize = 600;

pub struct Document {
    /// As the user would name it.
    pub path: PathBuf,
    pub text: String,
}

/// The one key that a file of any format has.
#[derive(Deserialize)]
struct FormatKey {
    format: Spanned<i64>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, RubricError> {
        Self::read_at_most(path, u64::MAX)
    }

    pub fn read_at_most(path: &Path, most_bytes: u64) -> Result<Self, RubricError> {
        let text = text::decode(&read_bytes(path, most_bytes)?).text;
        if text.contains('\0') {
            let cause = format!("{} is not a text file", path.display());
            let line = text.split('\0').next().unwrap_or_default().matches('\n').count() + 1;
            let help = format!("line {line} has a zero byte. If it is text, save it as UTF-8");
            return Err(RubricError::new(cause, help));
        }
        Ok(Self { path: path.to_owned(), text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> SpannedResult<T> {
        let error = match toml::from_str(&self.text) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        // A later format has keys of its own, which are not the thing to complain of.
        if let Ok(FormatKey { format }) = toml::from_str(&self.text) {
            check_format(&format)?;
        }
        let span = error.span().unwrap_or(0..0);
        let explained = toml_errors::explain(error.message(), self.line_at(span.start));
        Err(SpannedError::new(span, explained))
    }

    fn line_at(&self, offset: usize) -> &str {
        let Some(before) = self.text.get(..offset) else { return "" };
        let lines_before = before.matches('\n').count();
        self.text.split('\n').nth(lines_before).unwrap_or_default()
    }

    /// Lines count from 1.
    pub fn span_of_line(&self, number: u32) -> Range<usize> {
        let before = self.text.split_inclusive('\n').take(number.saturating_sub(1) as usize);
        let start: usize = before.map(str::len).sum();
        start..start + self.line_at(start).len()
    }

    /// The error with the file's name, and its line quoted and underlined.
    pub fn draw_error(&self, error: SpannedError) -> Error {
        let (span, RubricError { cause, help }) = match error {
            SpannedError::InThisFile { span, error } => (span, error),
            SpannedError::InAnotherFile(drawn) => return drawn,
        };
        // A table's span may run to hundreds of lines, and only its first is shown.
        let start = self.text.floor_char_boundary(span.start);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |end| start + end);
        let end = self.text.ceil_char_boundary(span.end).clamp(start, line_end);
        let snippet = Snippet::source(&self.text)
            .path(self.path.display().to_string())
            .annotation(AnnotationKind::Primary.span(start..end));

        let title = SafeText::block(&cause, LONGEST_CAUSE);
        let mut report = Level::ERROR.primary_title(title.as_str()).element(snippet);
        if let Some(help) = help {
            report = report.element(Level::HELP.message(help));
        }
        let drawn = Renderer::plain().render(&[report]);
        // The command line puts this word before every error.
        Error::rubric(drawn.strip_prefix("error: ").unwrap_or(&drawn))
    }
}

/// `most_bytes` is a whole number of megabytes.
pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, RubricError> {
    let metadata = path.metadata().map_err(|cause| unreadable(path, cause))?;
    // A pipe or a device would be read for ever.
    if !metadata.is_file() {
        return Err(format!("{} is not a file", path.display()).into());
    }
    if metadata.len() > most_bytes {
        let most = most_bytes >> 20;
        return Err(format!("{} is too large: the limit is {most} MB", path.display()).into());
    }
    fs::read(path).map_err(|cause| unreadable(path, cause))
}

fn unreadable(path: &Path, cause: io::Error) -> RubricError {
    RubricError {
        cause: format!("cannot read {}: {cause}", path.display()),
        help: similar_name(path).map(|name| format!("did you mean `{name}`?")),
    }
}

/// Another name in the same folder, for which this one may be a slip.
fn similar_name(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let absolute = std::path::absolute(path).ok()?;
    let mut names = Vec::new();
    for entry in absolute.parent()?.read_dir().ok()?.flatten() {
        if let Ok(name) = entry.file_name().into_string() {
            names.push(name);
        }
    }
    let closest = text::closest(wanted, names.iter().map(String::as_str))?;
    // A file that is there but may not be read is its own closest name.
    if closest == wanted { None } else { Some(closest.to_owned()) }
}

pub fn check_format(key: &Spanned<i64>) -> SpannedResult<()> {
    let format = *key.value();
    if format > FORMAT {
        let cause = format!("this file is in format {format}, and fairmark reads {FORMAT}");
        return Err(key.error(cause).help("install a later fairmark"));
    }
    if format < FORMAT {
        return Err(key.error("there is no such format").help(format!("write format = {FORMAT}")));
    }
    Ok(())
}

/// The text with a newline after its last line, as most editors save it.
pub fn with_final_newline(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
