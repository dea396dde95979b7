//! What a service's writer is given, and what it gives back.

use super::numbers::{self, DecimalMark};
use crate::error::Result;
use crate::lms::matching::IdScheme;
use crate::lms::record::DownloadRecord;
use crate::points::Points;
use crate::results::{Results, Status, SubmissionResult};
use std::collections::BTreeMap;

/// The user's choices. A column is given by its heading, or by its number from 1.
#[derive(Debug, Default)]
pub struct ExportSettings {
    /// For the marks.
    pub column: Option<String>,
    pub id_column: Option<String>,
    pub feedback_column: Option<String>,
    /// The maximum to scale the marks to.
    pub out_of: Option<Points>,
    pub decimal: Option<DecimalMark>,
    /// Whether to export the rest while some marks are open.
    pub leave_open: bool,
    /// The sender of mail.
    pub mail_from: Option<String>,
    /// Makes an address of the login of a student who has none.
    pub mail_domain: Option<String>,
}

impl ExportSettings {
    pub fn named_headings(&self) -> Vec<&str> {
        let named = [&self.column, &self.id_column, &self.feedback_column];
        named.into_iter().flatten().map(String::as_str).collect()
    }
}

pub struct ExportInput<'a> {
    pub results: &'a Results,
    pub settings: &'a ExportSettings,
    pub record: &'a DownloadRecord,
    /// Whether the class came from the service that is being written for, and so has its ids.
    pub is_own_download: bool,
    /// That of the service that the class came from.
    pub id_scheme: IdScheme,
    pub student_page: DrawPage<'a>,
}

/// Gives the report that a result's student may see, as one self-contained page.
pub type DrawPage<'a> = &'a dyn Fn(&SubmissionResult) -> Result<String>;

impl<'a> ExportInput<'a> {
    /// The mark to upload, which only a settled submission has.
    pub fn mark(&self, result: &SubmissionResult) -> Option<Points> {
        if result.status != Status::Graded {
            return None;
        }
        let score = result.score?;
        match self.settings.out_of {
            Some(out_of) => Some(numbers::scale(score, result.max, out_of)),
            None => Some(score),
        }
    }

    /// Those who have a mark to upload.
    pub fn marked(&self) -> Vec<&'a SubmissionResult> {
        self.results.submissions.iter().filter(|result| self.mark(result).is_some()).collect()
    }

    /// What to call the assignment in a new sheet.
    pub fn assignment_title(&self) -> &'a str {
        self.settings.column.as_ref().unwrap_or(&self.results.title)
    }
}

pub struct MarksFile {
    pub content: ExportContent,
    /// Such as "31 marks under `Grade`".
    pub summary: String,
}

pub enum ExportContent {
    File(Vec<u8>),
    /// Files by name, for a folder. Each starts with `opening`, by which an earlier export's is known.
    Folder {
        files: BTreeMap<String, Vec<u8>>,
        opening: &'static str,
    },
}
