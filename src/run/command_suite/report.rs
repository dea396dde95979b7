//! Reads JUnit XML, in the many dialects that frameworks write.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// Of what one test says, in bytes.
const LONGEST_TEXT: usize = 16 << 10;

#[derive(Debug, Default, PartialEq)]
pub struct ReportedTest {
    /// Its `classname`, or else the name of the `testsuite` round it.
    pub class: String,
    pub name: String,
    pub line: Option<u32>,
    pub has_status: bool,
    pub result: ReportedResult,
}

#[derive(Debug, Default, PartialEq)]
pub enum ReportedResult {
    #[default]
    Passed,
    Skipped,
    /// Of its first `failure` or `error`.
    Failed {
        message: String,
        text: String,
    },
}

/// `None` unless it is a whole report. Anything that was printed before it is passed over.
pub fn read(xml: &str) -> Option<Vec<ReportedTest>> {
    let mut reader = Reader::from_str(&xml[xml.find("<testsuite")?..]);
    reader.config_mut().expand_empty_elements = true;
    let mut tests: Vec<ReportedTest> = Vec::new();
    let (mut suite, mut open_test) = (String::new(), None);
    let (mut depth, mut is_in_failure) = (0_usize, false);
    loop {
        let said = match reader.read_event().ok()? {
            Event::Start(tag) => {
                depth += 1;
                match (tag.local_name().as_ref(), &mut open_test) {
                    (b"testsuite", None) => suite = attribute(&tag, "name").unwrap_or_default(),
                    (b"testcase", None) => open_test = Some(opened(&tag, &suite)),
                    (name, Some(test)) => is_in_failure |= add_result(test, name, &tag),
                    _ => {}
                }
                continue;
            }
            Event::End(tag) => {
                match tag.local_name().as_ref() {
                    b"testcase" => tests.extend(open_test.take()),
                    b"failure" | b"error" => is_in_failure = false,
                    _ => {}
                }
                depth = depth.checked_sub(1)?;
                if depth == 0 {
                    return Some(tests);
                }
                continue;
            }
            Event::Text(text) if is_in_failure => text.decode().ok()?.into_owned(),
            Event::CData(text) if is_in_failure => text.decode().ok()?.into_owned(),
            Event::GeneralRef(name) if is_in_failure => {
                unescaped(&format!("&{};", name.decode().ok()?))
            }
            Event::Eof => return None,
            _ => continue,
        };
        if let Some(ReportedTest { result: ReportedResult::Failed { text, .. }, .. }) =
            &mut open_test
        {
            *text += cut(&said, LONGEST_TEXT.saturating_sub(text.len()));
        }
    }
}

fn opened(tag: &BytesStart, suite: &str) -> ReportedTest {
    let status = attribute(tag, "status").map(|status| status.to_lowercase());
    let result = match status.as_deref() {
        Some("notrun" | "disabled" | "skipped") => ReportedResult::Skipped,
        Some("fail" | "failed" | "error") => {
            ReportedResult::Failed { message: String::new(), text: String::new() }
        }
        _ => ReportedResult::Passed,
    };
    ReportedTest {
        class: attribute(tag, "classname")
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| suite.into()),
        name: attribute(tag, "name").unwrap_or_default(),
        line: attribute(tag, "line").and_then(|line| line.parse().ok()),
        has_status: status.is_some(),
        result,
    }
}

/// Gives whether the element's text is wanted.
fn add_result(test: &mut ReportedTest, element: &[u8], tag: &BytesStart) -> bool {
    let is_told = matches!(&test.result, ReportedResult::Failed { message, text } if !message.is_empty() || !text.is_empty());
    match element {
        b"failure" | b"error" if !is_told => {
            let message = attribute(tag, "message").unwrap_or_default();
            test.result = ReportedResult::Failed { message, text: String::new() };
            return true;
        }
        b"skipped" if test.result == ReportedResult::Passed => {
            test.result = ReportedResult::Skipped
        }
        _ => {}
    }
    false
}

/// Frameworks write characters that XML forbids, which must not cost the whole report.
fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|own| own.key.as_ref() == name.as_bytes())?;
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    Some(
        cut(&value.unwrap_or_else(|_| String::from_utf8_lossy(&found.value)), LONGEST_TEXT)
            .to_owned(),
    )
}

fn unescaped(reference: &str) -> String {
    unescape(reference).map_or_else(|_| reference.to_owned(), Into::into)
}

fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"printed <?xml version="1.0"?><testsuites><testsuite name="S">
        <testcase name="a &amp; b" line="3"><system-out>&lt;failure/&gt;</system-out></testcase>
        <testcase classname="K" name="c"><failure message="1&#x0A;2&#0;">x &lt; <![CDATA[<y>]]></failure>
        <error message="later">z</error><skipped/></testcase>
        <testcase name="d"><skipped/></testcase><testcase name="e" status="notrun"/>
        <testcase name="f" status="fail"/></testsuite></testsuites> printed"#;

    #[test]
    fn each_result_is_read() {
        let tests = read(REPORT).unwrap();
        let (first, results) = (&tests[0], Vec::from_iter(tests.iter().map(|test| &test.result)));
        assert_eq!((&*first.class, &*first.name, first.line), ("S", "a & b", Some(3)));
        assert!(matches!(
            results[..],
            [
                ReportedResult::Passed,
                ReportedResult::Failed { text, .. },
                ReportedResult::Skipped,
                ReportedResult::Skipped,
                ReportedResult::Failed { .. }
            ] if text == "x < <y>"
        ));
    }

    #[test]
    fn a_report_that_is_cut_short_anywhere_is_none() {
        let end = REPORT.find("</testsuites>").unwrap() + "</testsuites".len();
        assert!((0..=end).all(|length| read(&REPORT[..length]).is_none()));
    }
}
