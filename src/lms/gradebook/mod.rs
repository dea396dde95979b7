//! Marks in, a file that an LMS takes back out.

mod cells;
mod columns;
mod fill;
mod fresh;
mod sakai;

use crate::error::{Error, Result};
use crate::intake::sheet::Sheet;
use crate::intake::{Layout, Origin};
use crate::points::Points;
use crate::results::{Results, Status, SubmissionResult};
use crate::text::count;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A table of marks, or with --gradebook the sheet of any LMS
    Csv,
    /// A zip for Upload All, with feedback
    Sakai,
    /// A sheet for the gradebook's Import
    Canvas,
    /// The offline grading worksheet
    Moodle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Debug, clap::Args)]
pub struct Request {
    /// What to write
    #[arg(long, value_name = "KIND")]
    to: Target,
    /// A sheet downloaded from the LMS. One column is filled in, and all else is kept
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The column for the marks, by heading or by number from 1
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// The column that says which student a row is
    #[arg(long, value_name = "HEADING")]
    id_column: Option<String>,
    /// Also fill this column with each student's feedback, as HTML
    #[arg(long, value_name = "HEADING")]
    feedback_column: Option<String>,
    /// Scale the marks to this maximum [default: the rubric's total]
    #[arg(long, value_name = "POINTS")]
    out_of: Option<Points>,
    /// The decimal mark [default: the gradebook's own]
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Leave the rows of open marks and errors as they are, instead of refusing
    #[arg(long)]
    leave_open: bool,
}

impl Request {
    fn headings(&self) -> Vec<&str> {
        let named = [&self.column, &self.id_column, &self.feedback_column];
        named.into_iter().flatten().map(String::as_str).collect()
    }

    /// The mark to upload, which only a settled submission has.
    fn mark(&self, result: &SubmissionResult) -> Option<Points> {
        let score = result.score.filter(|_| result.status == Status::Graded)?;
        Some(self.out_of.map_or(score, |out_of| cells::scale(score, result.max, out_of)))
    }
}

pub struct Export {
    pub bytes: Vec<u8>,
    /// Such as "31 marks in `Grade`".
    pub summary: String,
    pub notices: Vec<String>,
}

/// `dir` is the output folder that `results` came from.
pub fn export(results: &Results, dir: &Path, request: &Request) -> Result<Export> {
    if request.out_of == Some(Points::ZERO) {
        return Err(Error::usage("--out-of must be more than 0"));
    }
    let mut notices = unsettled(results, dir, request)?;
    let origin = Origin::read(dir)?;
    let kept = origin.sheet(dir).filter(|_| origin.layout == request.to.layout());
    let mut sheet = match request.gradebook.as_ref().or(kept.as_ref()) {
        Some(path) => Sheet::read(path, &request.headings())?,
        None if request.to == Target::Csv => {
            return fresh::table(results, request).map(|table| Export { notices, ..table });
        }
        None => fresh::sheet(results, &origin, request, &mut notices)?,
    };
    if request.to == Target::Sakai {
        sakai::check(&sheet)?;
    }
    let filled = fill::fill(&mut sheet, results, &origin, request, &mut notices)?;
    let bytes = match request.to {
        Target::Sakai => sakai::upload_all(&sheet, &filled, results, &origin)?,
        Target::Csv => sheet.encode(&sheet.to_text()),
        Target::Canvas | Target::Moodle => {
            if sheet.rows[..sheet.header].iter().any(|row| row.filled() > 0) {
                let (lms, line) = (request.to.layout().name(), sheet.headings().line);
                notices.push(format!("{lms} wants the headings first. Delete what is above line {line} before uploading."));
            }
            sheet.encode_as_utf8(&sheet.to_text())
        }
    };
    let summary =
        format!("{} under {}", count(filled.rows.len(), "mark"), sheet.list([filled.column]));
    Ok(Export { bytes, summary, notices })
}

impl Target {
    fn layout(self) -> Layout {
        match self {
            Self::Csv => Layout::Folder,
            Self::Sakai => Layout::Sakai,
            Self::Canvas => Layout::Canvas,
            Self::Moodle => Layout::Moodle,
        }
    }
}

/// Refuses to export a mark that may still change, and names those who get none.
fn unsettled(results: &Results, dir: &Path, request: &Request) -> Result<Vec<String>> {
    let named = |status, what: &str| {
        let with_status = results.submissions.iter().filter(|result| result.status == status);
        let ids: Vec<_> = with_status.map(|result| result.id.as_str()).collect();
        (!ids.is_empty()).then(|| format!("{what}: {}", ids.join(", ")))
    };
    let open = [named(Status::Review, "marks still open"), named(Status::Error, "in error")];
    let open: Vec<_> = open.into_iter().flatten().collect();
    if !open.is_empty() && !request.leave_open {
        return Err(Error::usage(format!(
            "nothing was exported.\n  {}\nSettle them with `fairmark review {}`, or pass \
             --leave-open to leave their rows as they are",
            open.join("\n  "),
            dir.display()
        )));
    }
    let unmarked = open.into_iter().chain(named(Status::Missing, "nothing handed in"));
    Ok(unmarked.map(|list| format!("No mark written, {list}.")).collect())
}
