//! Answers requests by starting this binary again for each, which gives fresh state everywhere.

use crate::input::{self, BAIT, INPUT};
use crate::printing::Printing;
use crate::report::{OPENING, UNFINISHED};
use crate::value::{quoted, WireValue};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::{env, fmt, thread};

/// Inside the working folder, which may hold the student's data.
const OWN_FOLDER: &str = ".fairmark";
pub const REQUEST: &str = ".fairmark/request";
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
            "call" | "scenario" => run_case(&line, &request).unwrap_or_else(|cause| fault(&cause)),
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
    fs::write(INPUT, BAIT)
}

fn run_case(line: &str, request: &WireValue) -> io::Result<String> {
    write_files(line)?;
    let mut input = File::open(INPUT)?;
    let printing = Printing::wanted_by(request);
    let mut child = Command::new(env::args_os().next().unwrap_or_default())
        .env("FAIRMARK_ROLE", "case")
        .stdin(input.try_clone()?)
        .stdout(if printing.is_some() { Stdio::piped() } else { Stdio::null() })
        .stderr(Stdio::piped())
        .spawn()?;
    let id = request.field("id").text().to_owned();
    // After too much printing the stream is closed, and the next `println!` ends the case.
    let reader = child.stdout.take().zip(printing).map(|(stream, printing)| {
        thread::spawn(move || printing.read(stream, |step| reply(&id, step)))
    });
    let output = child.stderr.take().map(read_output).unwrap_or_default();
    let status = child.wait()?;
    let printed = reader.and_then(|reader| reader.join().ok()).unwrap_or(Some(String::new()));
    let last = output.last_reply;
    let (findings, outcome) = last.split_at(last.find(r#""outcome":"#).unwrap_or(last.len()));
    let outcome = match outcome {
        _ if printed.is_none() => r#""outcome":"output""#.to_owned(),
        _ if input::has_taken_bait(&mut input)? => r#""outcome":"input""#.to_owned(),
        "" | UNFINISHED => ended(status, &output.other_text),
        _ => outcome.to_owned(),
    };
    Ok(format!("{}{findings}{outcome}", printed.unwrap_or_default()))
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
