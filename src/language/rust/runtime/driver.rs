//! Answers requests by starting this binary again for each, which gives fresh state everywhere.

use crate::report::{OPENING, UNFINISHED};
use crate::value::{quoted, Value};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::{env, fmt};

const CASE_FOLDER: &str = "case";
const REQUEST: &str = "request";
pub const REQUEST_FROM_CASE: &str = "../request";
/// A case's standard input. It holds one byte, so that a read shows in its offset.
const BAIT: &str = "input";
const LONGEST_REPLY: u64 = 64 << 20;

pub fn serve() -> ! {
    reply("ready", r#""outcome":"returned""#);
    for line in io::stdin().lines().map_while(Result::ok) {
        let request = Value::parse(&line);
        let fields = match request.field("op").text() {
            "load" => UNFINISHED.to_owned(),
            "call" => run_case(&line).unwrap_or_else(|cause| fault(&cause)),
            _ => {
                let message = quoted("In Rust, fairmark can only call a function with arguments.");
                format!(r#""outcome":"blocked","kind":"undecided","message":{message}"#)
            }
        };
        reply(request.field("id").text(), &fields);
    }
    process::exit(0)
}

pub fn fault(cause: &impl fmt::Display) -> String {
    format!(r#""outcome":"fault","message":{}"#, quoted(&format!("cannot start a case: {cause}")))
}

fn reply(id: &str, fields: &str) {
    let _ =
        io::stderr().write_all(format!("\n@fairmark {{\"id\":\"{id}\",{fields}}}\n").as_bytes());
}

fn run_case(request: &str) -> io::Result<String> {
    fs::write(REQUEST, request)?;
    fs::write(BAIT, "\n")?;
    fs::create_dir_all(CASE_FOLDER)?;
    let mut bait = File::open(BAIT)?;
    let mut child = Command::new(env::args_os().next().unwrap_or_default())
        .env("FAIRMARK_ROLE", "case")
        .current_dir(CASE_FOLDER)
        .stdin(bait.try_clone()?)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let (last, last_words) = child.stderr.take().map(listen).unwrap_or_default();
    let status = child.wait()?;
    let is_spent = fs::remove_dir_all(CASE_FOLDER).is_err();
    let (findings, outcome) = last.split_at(last.find(r#""outcome":"#).unwrap_or(last.len()));
    let outcome = match outcome {
        _ if bait.stream_position()? > 0 => r#""outcome":"input""#.to_owned(),
        "" | UNFINISHED => ending(status, last_words),
        _ => outcome.to_owned(),
    };
    Ok(format!(r#"{findings}{outcome},"spent":{is_spent}"#))
}

/// The fields of the case's last reply, and the outcome that Rust's own last words point to.
fn listen(stream: impl Read) -> (String, Option<&'static str>) {
    let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
    let (mut last, mut last_words) = (String::new(), None);
    while (&mut stream).take(LONGEST_REPLY).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        let text = String::from_utf8_lossy(&line);
        if let Some(fields) = text.strip_prefix(OPENING).and_then(|t| t.strip_suffix("}\n")) {
            fields.clone_into(&mut last);
        } else if text.contains("has overflowed its stack") {
            last_words = Some("deep");
        } else if text.starts_with("memory allocation of") {
            last_words = Some("memory");
        }
        line.clear();
    }
    (last, last_words)
}

fn ending(status: ExitStatus, last_words: Option<&str>) -> String {
    match (last_words, status.code()) {
        (Some(outcome), _) => format!(r#""outcome":"{outcome}""#),
        (None, Some(code)) => format!(r#""outcome":"exited","code":{code}"#),
        (None, None) => {
            let cause = status.to_string().replace(" (core dumped)", "");
            format!(r#""outcome":"crashed","message":{}"#, quoted(&cause))
        }
    }
}
