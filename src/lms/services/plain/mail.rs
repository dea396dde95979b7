//! Writes a mail file for each student, and sends nothing. It has no date or id, which whoever sends
//! it adds, so the same marks give the same bytes.

use crate::error::{Error, Result};
use crate::lms::feedback::REPORT_PAGE;
use crate::lms::gradebook::{self, ExportContent, ExportInput, MarksFile, cells};
use crate::lms::sheet::{ColumnRole, Sheet};
use crate::lms::words::is_digits;
use crate::results::SubmissionResult;
use crate::text::{SafeText, count};
use crate::{files, safe_name};
use lazy_regex::regex_is_match;
use mail_builder::headers::{address::Address, content_type::ContentType, text::Text};
use mail_builder::mime::MimePart;
use std::collections::{BTreeMap, HashMap};

/// With `X-Unsent`, mail programs open the file as a draft.
const OPENING: &str = "X-Mailer: fairmark\r\nX-Unsent: 1\r\nMIME-Version: 1.0\r\n";

pub fn write(
    input: &ExportInput,
    gradebook: Option<Sheet>,
    notices: &mut Vec<String>,
) -> Result<MarksFile> {
    if let Some(from) = input.settings.mail_from.as_ref().filter(|from| !is_address(from)) {
        return Err(Error::usage(format!(
            "--mail-from needs a bare address, and `{from}` is not one"
        )));
    }
    let listed =
        gradebook.map(|sheet| listed_mailboxes(&sheet, input)).transpose()?.unwrap_or_default();
    let mut files = BTreeMap::new();
    let mut unreached = Vec::new();
    for result in input.marked() {
        let domain = input.settings.mail_domain.as_deref();
        let Some(address) = address_of(result, listed.get(&result.id), domain) else {
            unreached.push(result.id.as_str());
            continue;
        };
        let name = format!("{}.eml", safe_name::stem(&result.id));
        files.insert(name, message(input, result, &address)?);
    }
    let advice =
        "Pass a --gradebook that has addresses, or one that has logins and a --mail-domain";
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

/// Each id's address, or else its login, in a sheet.
fn listed_mailboxes(sheet: &Sheet, input: &ExportInput) -> Result<HashMap<String, String>> {
    let mut columns = sheet.columns(ColumnRole::Id);
    columns.retain(|&column| {
        regex_is_match!("(?i)login|user ?name|netid", sheet.headings().cell(column))
    });
    let columns = [sheet.columns(ColumnRole::Email), columns].concat();
    let mut mailboxes = HashMap::new();
    for (row, students) in gradebook::link(sheet, input, None)?.rows {
        let mut cells =
            columns.iter().map(|&column| sheet.rows[row].cell(column).trim_start_matches('#'));
        if let ([student], Some(mailbox)) = (&students[..], cells.find(|cell| !cell.is_empty())) {
            mailboxes.insert(input.results.submissions[*student].id.clone(), mailbox.to_owned());
        }
    }
    Ok(mailboxes)
}

fn address_of(
    result: &SubmissionResult,
    listed: Option<&String>,
    domain: Option<&str>,
) -> Option<String> {
    // An LMS's number for one student could be another's mailbox.
    let login = Some(&result.id).filter(|id| !is_digits(id));
    let mailbox = result.student.email.as_ref().or(listed).or(login)?;
    let address = match domain.filter(|_| !mailbox.contains('@')) {
        Some(domain) => format!("{mailbox}@{}", domain.trim_start_matches('@')),
        None => mailbox.clone(),
    };
    is_address(&address).then_some(address)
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
