//! One submission's page: its arithmetic, its failures, and its source with notes on the lines.

use super::annotated::AnnotatedSource;
use super::queue::PageLinks;
use super::source::PageSource;
use super::templates::{self, DESIGN, value};
use crate::error::{Context, Result};
use crate::files;
use crate::report::student::StudentView;
use crate::report::sums;
use crate::results::SubmissionResult;
use minijinja::context;

pub struct SubmissionPage<'a> {
    title: &'a str,
    result: &'a SubmissionResult,
    source: &'a PageSource,
    /// Only a page for staff has any.
    links: Option<&'a PageLinks>,
}

impl<'a> SubmissionPage<'a> {
    pub fn for_staff(
        title: &'a str,
        result: &'a SubmissionResult,
        source: &'a PageSource,
        links: &'a PageLinks,
    ) -> Self {
        Self { title, result, source, links: Some(links) }
    }

    pub fn for_student(title: &'a str, result: &'a StudentView, source: &'a PageSource) -> Self {
        Self { title, result, source, links: None }
    }

    /// A hash of all that the page shows. A page that has it already need not be drawn again.
    pub fn fingerprint(&self) -> Result<String> {
        let shown = (&*DESIGN, self.title, self.result, &self.source.hash, self.links);
        Ok(files::hash(serde_json::to_vec(&shown).or_fault("cannot draw a page")?))
    }

    pub fn render(&self) -> Result<String> {
        let source = AnnotatedSource::new(self.source, self.result, None);
        let context = context! {
            title => self.title,
            result => value(self.result),
            staff => self.links.is_some(),
            links => value(self.links.unwrap_or(&PageLinks::default())),
            total_sum => sums::of_total(self.result).map(templates::with_minus_signs),
            sources => source.files,
            file_numbers => source.file_numbers,
        };
        templates::render("submission.html", &self.fingerprint()?, context)
    }
}
