//! Reads what a linter printed: its findings, and whether it really ran to its end.

use crate::sandbox::{Ending, Finished, SIGNAL_BASE};
use crate::text;
use lazy_regex::{regex_captures, regex_is_match};
use std::collections::BTreeSet;

/// A finding on one of the files in the linter's folder.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PrintedFinding {
    pub file: usize,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

pub struct LinterOutput {
    pub findings: BTreeSet<PrintedFinding>,
    /// Its complaints first.
    pub printed: String,
    /// Why its findings cannot be taken for all that there are.
    pub failure: Option<String>,
}

impl PrintedFinding {
    /// A linter checks little or nothing else in a file that it cannot parse.
    pub fn is_syntax_error(&self) -> bool {
        regex_is_match!(
            r"^(?:E999|E901|E0001|SyntaxError|invalid-syntax|Parsing error)\b|\[(?:clang-diagnostic-error|syntaxError|syntax)\]$",
            &self.message
        )
    }

    /// As pylint and ruff report their own trouble.
    fn is_linters_own(&self) -> bool {
        regex_is_match!(
            r"^(?:F00\d\d:|E902 (?:[A-Z]\w+ [a-z]|FileNot|Permission|OSError))",
            &self.message
        )
    }
}

/// `position_of` tells which file a printed path means.
pub fn read(finished: &Finished, position_of: impl Fn(&str) -> Option<usize>) -> LinterOutput {
    let [stderr, stdout] = [&finished.stderr, &finished.stdout]
        .map(|bytes| text::without_colours(&text::from_output(bytes)));
    let printed = format!("{stderr}\n{stdout}");
    let findings = findings_in(&printed, position_of);
    let has_crashed = regex_is_match!(
        r"(?m)^(?:Traceback \(most recent|Exception in thread|\tat [\w.$/<>]+\(|thread '.*panicked)",
        &stderr
    );
    let failure = match finished.ending {
        Ending::Stopped(_) => Some(format!("it was stopped ({})", finished.ending)),
        _ if has_crashed || findings.iter().any(PrintedFinding::is_linters_own) => {
            Some("it crashed".to_owned())
        }
        _ if regex_is_match!(r"(?m)^\S*sh: .*not found$", &stderr) => {
            Some("a program is missing".to_owned())
        }
        // Some linters exit with the number of their findings.
        Ending::Exited(code) if code > SIGNAL_BASE && findings.len() < code as usize => {
            Some(format!("it crashed ({})", finished.ending))
        }
        _ if !findings.is_empty() => None,
        _ if regex_is_match!(r#"\A\s*(?:<\?xml|\[\s*\{|\{\s*")"#, &stdout) => {
            Some("it printed XML or JSON, and not FILE:LINE: MESSAGE".to_owned())
        }
        Ending::Exited(0) if regex_is_match!(r"(?m)^<?(?:stdin|string|-)>?:\d+:", &printed) => {
            Some("its findings name no file".to_owned())
        }
        Ending::Exited(0) => None,
        Ending::Exited(_) => {
            Some(format!("it ended with {}, and printed no FILE:LINE: MESSAGE", finished.ending))
        }
    };
    LinterOutput { findings, printed, failure }
}

fn findings_in(
    printed: &str,
    position_of: impl Fn(&str) -> Option<usize>,
) -> BTreeSet<PrintedFinding> {
    let mut findings = BTreeSet::new();
    let (mut previous, mut heading) = ("", None);
    for text in printed.lines().map(str::trim_end) {
        let found = if let Some((_, path, line, column)) =
            regex_captures!(r"^\s*--> (.+?):(\d+)(?::(\d+))?$", text)
        {
            // The place is under the message, as ruff and clippy print it.
            Some((position_of(path), line, column, previous))
        } else if let Some((_, line, column, message)) =
            regex_captures!(r"^ +(\d+):(\d+) +(\S.*)$", text)
        {
            // It is under its file's name, as eslint prints it.
            Some((heading, line, column, message))
        } else {
            regex_captures!(r"^(?:\[\w+\] +)*(\S.*?):(\d+)(?::(\d+))?(?::|\s)\s*(.*)$", text)
                .map(|(_, path, line, column, message)| (position_of(path), line, column, message))
        };
        match found {
            Some((Some(file), line, column, message)) if !is_aside(message) => {
                let [line, column] = [line, column].map(|it| it.parse().unwrap_or_default());
                let message = message.trim().replacen("[*] ", "", 1);
                findings.insert(PrintedFinding { file, line, column, message });
            }
            None if !text.starts_with(' ') => heading = position_of(text.trim_end_matches(':')),
            _ => {}
        }
        previous = text;
    }
    findings
}

/// It only explains the finding before it, as do the lines with which a compiler leads up to one.
fn is_aside(message: &str) -> bool {
    regex_is_match!(
        r"^\s*(?:(?:note|help|info):|required (?:from|by) |in .*expansion of|\||$)",
        message
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(printed: &str) -> Vec<String> {
        let found = findings_in(printed, |path| {
            ["a.x", "/w/a.x", r"C:\w\a.x"].contains(&path).then_some(0)
        });
        found.iter().map(|it| format!("{}:{} {}", it.line, it.column, it.message)).collect()
    }

    #[test]
    fn each_usual_form_is_read() {
        for printed in [
            "a.x:3:5: E1 bad: very",
            "[WARN] /w/a.x:3:5: E1 bad: very\r\n",
            r"C:\w\a.x:3:5: E1 bad: very",
            "a.x:3:5 E1 bad: very",
            "E1 [*] bad: very\n --> a.x:3:5\n  |\n3 | a.x:9: no\nnote: see\n --> a.x:1:1",
            "a.x:\n  3:5 E1 bad: very\n\nother.x\n  4:4 no",
            "In file included from a.x:1:\na.x:3:5: E1 bad: very\na.x:2:1: note: here\na.x:3:5: E1 bad: very",
        ] {
            assert_eq!(places(printed), ["3:5 E1 bad: very"], "{printed}");
        }
        assert_eq!(places("a.x:0:  No copyright\n/usr/b.h:1:1: warning: no"), ["0:0 No copyright"]);
    }
}
