//! Answers requests by starting this binary again for each, which gives fresh state everywhere.

use crate::report::{OPENING, UNFINISHED};
use crate::value::{quoted, WireValue};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::{env, fmt, thread};

/// Inside the working folder, which may hold the student's data.
const OWN_FOLDER: &str = ".fairmark";
pub const REQUEST: &str = ".fairmark/request";
/// A case's standard input. It holds one byte, so that a read shows in its offset.
const WATCHED_INPUT: &str = ".fairmark/input";
const LONGEST_REPLY: u64 = 64 << 20;
const OTHER_TEXT_KEPT: usize = 4096;

pub fn serve() -> ! {
    // Whatever appears after `ready` is taken for a case's leftovers.
    if let Err(cause) = fs::create_dir_all(OWN_FOLDER).and_then(|()| write_files("")) {
        eprintln!("{cause}");
        process::exit(1);
    }
    reply("ready", r#""outcome":"returned""#);
    for line in io::stdin().lines().map_while(Result::ok) {
        let request = WireValue::parse(&line);
        let fields = match request.field("op").text() {
            "load" => UNFINISHED.to_owned(),
            "call" => run_case(&line, request.field("keep_bytes").text().parse().ok())
                .unwrap_or_else(|cause| fault(&cause)),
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

fn write_files(request: &str) -> io::Result<()> {
    fs::write(REQUEST, request)?;
    fs::write(WATCHED_INPUT, "\n")
}

fn run_case(request: &str, keep_bytes: Option<u64>) -> io::Result<String> {
    write_files(request)?;
    let mut watched_input = File::open(WATCHED_INPUT)?;
    let mut child = Command::new(env::args_os().next().unwrap_or_default())
        .env("FAIRMARK_ROLE", "case")
        .stdin(watched_input.try_clone()?)
        .stdout(if keep_bytes.is_some() { Stdio::piped() } else { Stdio::null() })
        .stderr(Stdio::piped())
        .spawn()?;
    let printing = child.stdout.take().zip(keep_bytes);
    let printing =
        printing.map(|(stream, room)| thread::spawn(move || printed_field(stream, room)));
    let output = child.stderr.take().map(read_output).unwrap_or_default();
    let status = child.wait()?;
    let last = output.last_reply;
    let (findings, outcome) = last.split_at(last.find(r#""outcome":"#).unwrap_or(last.len()));
    let outcome = match outcome {
        _ if watched_input.stream_position()? > 0 => r#""outcome":"input""#.to_owned(),
        "" | UNFINISHED => ended(status, &output.other_text),
        _ => outcome.to_owned(),
    };
    let printed = printing.and_then(|reader| reader.join().ok()).unwrap_or_default();
    Ok(format!("{printed}{findings}{outcome}"))
}

/// The reply's field for the first `room` bytes. The rest is read and dropped.
fn printed_field(mut stream: impl Read, room: u64) -> String {
    let mut start = Vec::new();
    let _ = (&mut stream).take(room).read_to_end(&mut start);
    let _ = io::copy(&mut stream, &mut io::sink());
    format!(r#""stdout":{},"#, quoted(&String::from_utf8_lossy(&start)))
}

/// What a case wrote to its standard error.
#[derive(Default)]
struct CaseOutput {
    /// The fields of its last reply.
    last_reply: String,
    /// The end of everything else, where Rust says why it aborts.
    other_text: Vec<u8>,
}

fn read_output(stream: impl Read) -> CaseOutput {
    let mut stream = BufReader::new(stream);
    let mut output = CaseOutput::default();
    let mut line = Vec::new();
    while (&mut stream).take(LONGEST_REPLY).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        let text = String::from_utf8_lossy(&line);
        if let Some(fields) = text.strip_prefix(OPENING).and_then(|t| t.strip_suffix("}\n")) {
            fields.clone_into(&mut output.last_reply);
        } else {
            output.other_text.extend_from_slice(&line);
            let excess = output.other_text.len().saturating_sub(OTHER_TEXT_KEPT);
            output.other_text.drain(..excess);
        }
        line.clear();
    }
    output
}

/// fairmark decides what a signal or an exit code means.
fn ended(status: ExitStatus, stderr: &[u8]) -> String {
    let stderr = quoted(&String::from_utf8_lossy(stderr));
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return format!(r#""outcome":"ended","signal":{signal},"stderr":{stderr}"#);
    }
    format!(r#""outcome":"ended","code":{},"stderr":{stderr}"#, status.code().unwrap_or(1))
}
