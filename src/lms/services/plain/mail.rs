//! Writes a mail file for each student, and sends nothing. It has no date or id, which whoever sends
//! it adds, so the same marks give the same bytes.

use crate::error::{Error, Result};
use crate::lms::feedback::REPORT_PAGE;
use crate::lms::gradebook::{ExportContent, ExportInput, MarksFile, cells};
use crate::lms::sheet::Sheet;
use crate::results::SubmissionResult;
use crate::text::{SafeText, count};
use crate::{files, safe_name};
use lazy_regex::regex_is_match;
use mail_builder::headers::{address::Address, content_type::ContentType, text::Text};
use mail_builder::mime::MimePart;
use std::collections::BTreeMap;

/// With `X-Unsent`, mail programs open the file as a draft.
const OPENING: &str = "X-Mailer: fairmark\r\nX-Unsent: 1\r\nMIME-Version: 1.0\r\n";

pub fn write(
    input: &ExportInput,
    _: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    if let Some(from) = input.settings.mail_from.as_ref().filter(|from| !is_address(from)) {
        return Err(Error::usage(format!(
            "--mail-from needs a bare address, and `{from}` is not one"
        )));
    }
    let mut files = BTreeMap::new();
    let mut unreached = Vec::new();
    for result in input.marked() {
        let Some(address) = address_of(result, input.settings.mail_domain.as_deref()) else {
            unreached.push(result.id.as_str());
            continue;
        };
        let name = format!("{}.eml", safe_name::stem(&result.id));
        files.insert(name, message(input, result, &address)?);
    }
    let advice = "Grade with a --roster that has an `email` column, or pass --mail-domain if the \
                  ids are logins";
    if files.is_empty() {
        return Err(Error::usage(format!("nobody who has a mark has an address. {advice}")));
    }
    if !unreached.is_empty() {
        notices.push(format!(
            "warning: no address, and so no mail, for {}. {advice}.",
            unreached.join(", ")
        ));
    }
    let summary = count(files.len(), "unsent message");
    Ok(MarksFile { content: ExportContent::Folder { files, opening: OPENING }, summary })
}

fn address_of(result: &SubmissionResult, domain: Option<&str>) -> Option<String> {
    let made = domain.map(|domain| format!("{}@{}", result.id, domain.trim_start_matches('@')));
    let known = result.student.email.clone();
    known
        .or(Some(result.id.clone()).filter(|id| is_address(id)))
        .or(made)
        .filter(|it| is_address(it))
}

/// One address and no more, so that a report cannot be sent on to a second.
fn is_address(text: &str) -> bool {
    regex_is_match!(r"^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$", text)
}

fn message(input: &ExportInput, result: &SubmissionResult, address: &str) -> Result<Vec<u8>> {
    let (text, page) = (cells::feedback(result), (input.student_page)(result)?);
    // No text can hold its own hash.
    let boundary = files::hash_parts([&text, &page]);
    let parts = vec![
        MimePart::new("text/plain", text),
        MimePart::new(ContentType::new("text/html").attribute("charset", "utf-8"), page)
            .attachment(REPORT_PAGE),
    ];
    let title = SafeText::line(&input.results.title, 200);
    let mut message =
        MimePart::new(ContentType::new("multipart/mixed").attribute("boundary", boundary), parts)
            .header("To", Address::from(address))
            .header("Subject", Text::new(format!("Your report for {title}")));
    if let Some(from) = &input.settings.mail_from {
        message = message.header("From", Address::from(from.as_str()));
    }
    let mut bytes = OPENING.as_bytes().to_vec();
    message.write_part(&mut bytes);
    Ok(bytes)
}
