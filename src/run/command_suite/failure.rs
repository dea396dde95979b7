//! Puts what a framework says of a failed test in the student's terms, the same on every run.

use super::framework::XmlFramework;
use super::report::ReportedResult;
use crate::language::CommandSuite;
use crate::observation::{Observation, Outcome};
use crate::results::Location;
use crate::value::Value;
use lazy_regex::regex;

const LONGEST_MESSAGE: usize = 2000;

pub fn observed(
    result: &ReportedResult,
    framework: XmlFramework,
    suite: &CommandSuite,
) -> Observation {
    let (message, text) = match result {
        ReportedResult::Passed => return Outcome::Returned { value: Value::Null }.into(),
        ReportedResult::Skipped => return Outcome::Skipped.into(),
        ReportedResult::Failed { message, text } => (message, text),
    };
    let (mut at, mut shown) = (None, None);
    for found in regex!(r#"([\w./+-]+\.\w+)(?::|", line )(\d+)"#)
        .captures_iter(&format!("{message}\n{text}"))
    {
        let (Some(file), Ok(line @ 1..)) = (suite.source_at(&found[1]), found[2].parse::<u32>())
        else {
            continue;
        };
        if file.is_own() {
            at = at.or_else(|| Some(Location::new(&file.source.path, line)));
        } else if !file.source.is_provided {
            shown =
                shown.or_else(|| file.source.text.lines().nth(line as usize - 1).map(Into::into));
        }
    }
    let words = framework.words(result).trim();
    // The test's own line is quoted in their place.
    let bare =
        regex!(r"\A(?:unknown file|FAILED:|\S+:\d+)\n|\nat \S+:\d+\z").replace_all(words, "");
    let message = steady(&suite.shown(&bare[..bare.floor_char_boundary(LONGEST_MESSAGE)]));
    Observation { shown, ..Outcome::Failed { message, at, credit: None }.into() }
}

/// What the C library, the runtime or a sanitizer said as it ended the program.
pub fn last_words(stderr: &str, suite: &CommandSuite) -> Option<String> {
    let said = regex!(r"(?m)[\w./+-]+:\d+: .*Assertion .*|^terminate called .*(?:\n +what\(\).*)?|AddressSanitizer: [\w-]+")
        .find(stderr)?;
    Some(steady(&suite.shown(said.as_str())))
}

/// Without addresses, durations and temporary folders.
fn steady(text: &str) -> String {
    let text = regex!(r"\b0x[0-9a-fA-F]{12,}\b").replace_all(text, "0x...");
    let text = regex!(r" \(\d+(?:\.\d+)? ?m?s\)").replace_all(&text, "");
    let temporary = regex!(r"[\w./-]*/fairmark-\w+/\w{16}");
    temporary.replace_all(&text, "...").trim().to_owned()
}
