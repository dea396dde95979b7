//! Reads what an export needs from the disk, and hands it to a service's writer. No file is opened
//! below this one, and nothing is written: the caller saves the bytes.

use super::gradebook::{DrawPage, ExportInput, ExportSettings, MarksFile};
use super::record::DownloadRecord;
use super::service::{MarksWriter, Service};
use super::services::{self, SERVICES, plain};
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::points::Points;
use crate::results::{Results, Status};
use std::path::Path;

/// A service that marks can be written for.
#[derive(Clone, Copy)]
pub struct ExportTarget {
    service: &'static Service,
    writer: &'static MarksWriter,
}

impl ExportTarget {
    /// In the order in which to list them.
    pub fn all() -> Vec<Self> {
        let mut targets = Vec::new();
        for &service in SERVICES {
            targets.extend(service.writers.iter().map(|writer| Self { service, writer }));
        }
        targets.sort_by_key(|target| target.writer.help_order);
        targets
    }

    pub fn name(self) -> &'static str {
        self.writer.name
    }

    pub fn help(self) -> &'static str {
        self.writer.help
    }
}

pub struct ExportOutcome {
    pub file: MarksFile,
    pub notices: Vec<String>,
}

/// `dir` is the output folder that `results` came from, and `gradebook` a sheet to fill in.
pub fn export(
    results: &Results,
    dir: &Path,
    target: ExportTarget,
    gradebook: Option<&Path>,
    settings: &ExportSettings,
    student_page: DrawPage,
) -> Result<ExportOutcome> {
    if settings.out_of == Some(Points::ZERO) {
        return Err(Error::usage("--out-of must be more than 0"));
    }
    let mut notices = check_settled(results, dir, settings)?;
    let record = DownloadRecord::read(dir)?;
    let source = source_of(&record, dir)?;
    let is_own_download = source.key == target.service.key;
    let kept_sheet = if is_own_download { record.kept_sheet(dir) } else { None };
    let sheet = match gradebook.or(kept_sheet.as_deref()) {
        Some(path) => Some(Sheet::read(path, &settings.named_headings())?),
        None => None,
    };
    let id_scheme = source.id_scheme;
    let input = ExportInput {
        results,
        settings,
        record: &record,
        is_own_download,
        id_scheme,
        student_page,
    };
    let file = (target.writer.write)(&input, sheet, &mut notices)?;
    Ok(ExportOutcome { file, notices })
}

/// The service that the class was downloaded from.
pub(super) fn source_of(record: &DownloadRecord, dir: &Path) -> Result<&'static Service> {
    let Some(key) = &record.service else { return Ok(&plain::SERVICE) };
    services::with_key(key).ok_or_else(|| {
        let path = DownloadRecord::path(dir);
        Error::usage(format!("cannot read {}: the layout {key:?} is not known", path.display()))
    })
}

/// Refuses to export a mark that may still change. The notices name those who get none.
fn check_settled(results: &Results, dir: &Path, settings: &ExportSettings) -> Result<Vec<String>> {
    let mut lists = Vec::new();
    lists.extend(list_ids(results, Status::Review, "marks still open"));
    lists.extend(list_ids(results, Status::Error, "in error"));
    if !lists.is_empty() && !settings.leave_open {
        return Err(Error::usage(format!(
            "nothing was exported.\n  {0}\nSettle them with `fairmark serve {1}` or `fairmark review \
             {1}`, or pass --leave-open to leave their rows as they are",
            lists.join("\n  "),
            dir.display()
        )));
    }
    lists.extend(list_ids(results, Status::Missing, "nothing handed in"));
    Ok(lists.iter().map(|list| format!("No mark written, {list}.")).collect())
}

fn list_ids(results: &Results, status: Status, label: &str) -> Option<String> {
    let with_status = results.submissions.iter().filter(|result| result.status == status);
    let ids: Vec<_> = with_status.map(|result| result.id.as_str()).collect();
    if ids.is_empty() { None } else { Some(format!("{label}: {}", ids.join(", "))) }
}
