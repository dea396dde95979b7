//! Shows one file that was handed in, as what it is. Nothing in it is ever run or fetched.

mod markdown;
mod notebook;

use super::guard::DeskKeys;
use super::names::NameCover;
use crate::error::Result;
use crate::file_name::FileName;
use crate::language::{Listing, notebook::is_notebook};
use crate::marking::{MarkSubject, WorkFiles};
use crate::report::html::{AnnotatedSource, PageSource};
use crate::text;
use minijinja::{Value, context};

pub const PDF: &str = "application/pdf";

pub struct FileViewer<'a> {
    pub work: &'a mut WorkFiles,
    pub keys: &'a DeskKeys,
    pub handle: &'a str,
    pub cover: &'a NameCover,
}

/// For the kinds that a browser shows by itself.
pub fn media_type(path: &str) -> Option<&'static str> {
    Some(match FileName::new(path).extension().as_str() {
        "pdf" => PDF,
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "bmp" => "image/bmp",
        "svg" => "image/svg+xml",
        _ => return None,
    })
}

impl FileViewer<'_> {
    /// Data for `viewer.html`. Graded source opens as lines, and anything else as it is meant to look.
    pub fn show(
        &mut self,
        number: usize,
        as_lines: Option<bool>,
        subject: MarkSubject,
    ) -> Result<Value> {
        let file = self.work.get(number)?;
        let (path, size, is_source) = (file.path.to_string(), file.size, file.listing.is_some());
        let name = self.cover.text(FileName::new(&path).name());
        let address = size.map(|_| self.keys.file_address(self.handle, number));
        let text = self.work.text(number)?;
        let is_markdown = ["md", "markdown"].contains(&FileName::new(&path).extension().as_str());
        let has_look =
            size.is_some() && (is_markdown || is_notebook(&path) || media_type(&path).is_some());
        let has_both = has_look && text.is_some();
        let look = if has_look && !(has_both && as_lines.unwrap_or(is_source)) {
            self.look(number, &path)?
        } else {
            None
        };
        let content = match (look, text) {
            (Some(look), _) => look,
            (None, Some(listing)) => self.lines(listing, subject),
            (None, None) => context! { kind => "other" },
        };
        Ok(context! { name, size, address, has_both, ..content })
    }

    fn lines(&self, listing: Listing, subject: MarkSubject) -> Value {
        let (path, text) = (self.cover.text(&listing.path), self.cover.text(&listing.text));
        let source = PageSource::new(vec![Listing { path, text, ..listing }]);
        let annotated = AnnotatedSource::new(&source, subject.result, subject.problem_id());
        context! { kind => "lines", source => annotated.files.first() }
    }

    /// `None` for a notebook that cannot be read as one.
    fn look(&mut self, number: usize, path: &str) -> Result<Option<Value>> {
        if let Some(kind) = media_type(path) {
            return Ok(Some(context! { kind => if kind == PDF { "pdf" } else { "picture" } }));
        }
        let text = text::decode(&self.work.bytes(number)?).text;
        let render = |text: &str| {
            let picture = |link: &str| self.picture_address(path, link);
            Value::from_safe_string(markdown::render(text, |words| self.cover.text(words), picture))
        };
        if is_notebook(path) {
            let cells = notebook::cells(&text, self.cover, render);
            return Ok(cells.map(|cells| context! { kind => "notebook", ..cells }));
        }
        Ok(Some(context! { kind => "markdown", html => render(&text) }))
    }

    /// For a link in the file `from`, if it leads to a picture that was handed in.
    fn picture_address(&self, from: &str, link: &str) -> Option<String> {
        let mut parts: Vec<&str> = FileName::new(from).folder().split('/').collect();
        let link = link.replace("%20", " ");
        for part in link.split('/') {
            match part {
                ".." => drop(parts.pop()),
                part => parts.push(part),
            }
        }
        parts.retain(|part| !["", "."].contains(part));
        let path = parts.join("/");
        media_type(&path).filter(|kind| *kind != PDF)?;
        let number = self.work.files.iter().position(|file| *file.path == path)?;
        Some(self.keys.file_address(self.handle, number))
    }
}
