//! Files that are sent as they are. None is ever taken for a page or a script of the desk's.

use super::state::{Desk, hold};
use super::viewer;
use crate::error::{Context, Error, Result};
use crate::ledger::SIMILARITY_PAGE;
use crate::marking::{SubjectKey, WorkFiles};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use std::path::PathBuf;

/// With no origin of its own, so that even a picture's script could reach nothing.
const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'";
/// The report has no script. A browser does not print a page that may open no dialogue.
const FOR_REPORT: &str = "sandbox allow-modals";
/// Browsers show no PDF in a sandbox. Their viewers keep its scripts from the page.
const FOR_PDF: &str = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'";

/// The page's link names the download, so that no student's text goes into a header.
pub fn handed_file(desk: &Desk, handle: &str, number: usize) -> Result<Response> {
    let mut work = {
        let session = hold(&desk.session);
        let student = hold(&desk.handles).id(&session.folder, handle)?;
        let result = session.subject(&SubjectKey { student, problem: None })?.result;
        WorkFiles::of(&desk.settings.folder, result)?
    };
    let (kind, disposition, policy) = match viewer::media_type(&work.get(number)?.path) {
        Some(viewer::PDF) => (viewer::PDF, "inline", FOR_PDF),
        Some(picture) => (picture, "attachment", INERT),
        None => ("application/octet-stream", "attachment", INERT),
    };
    let headers = [
        (CONTENT_TYPE, kind),
        (CONTENT_DISPOSITION, disposition),
        (CONTENT_SECURITY_POLICY, policy),
    ];
    Ok((headers, work.bytes(number)?).into_response())
}

/// `None` until `fairmark similar` has written one here. It names students.
pub fn similarity_path(desk: &Desk) -> Option<PathBuf> {
    let path = desk.settings.folder.join(SIMILARITY_PAGE);
    (path.is_file() && !desk.settings.hides_names).then_some(path)
}

pub fn similarity_report(desk: &Desk) -> Result<Response> {
    let path = similarity_path(desk)
        .ok_or_else(|| Error::usage("there is no report on copying to show"))?;
    let page = std::fs::read(&path).or_usage(format_args!("cannot read {}", path.display()))?;
    let headers =
        [(CONTENT_TYPE, "text/html; charset=utf-8"), (CONTENT_SECURITY_POLICY, FOR_REPORT)];
    Ok((headers, page).into_response())
}
