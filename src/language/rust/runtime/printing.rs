//! The driver's end of a case's standard output. A step's report comes that way too, just after
//! what the step printed.

use crate::value::{quoted, WireValue};
use std::io::{self, BufRead, BufReader, Read, Write};

/// Opens a line of its own. No student knows the request's id, so none prints it by chance.
fn report_mark(request: &WireValue) -> String {
    format!("@fairmark-step {} ", request.field("id").text())
}

/// Sends a step's fields. With none, it has the driver drop what has been printed.
pub fn send(request: &WireValue, fields: &str) {
    let _ = io::stdout().write_all(format!("\n{}{fields}\n", report_mark(request)).as_bytes());
}

/// What a request wants of its case's printing.
pub struct Printing {
    mark: String,
    room: u64,
    /// Where it is judged, printing is held to the limit, and is not just cut short.
    is_judged: bool,
}

impl Printing {
    /// `None` where it is all dropped.
    pub fn wanted_by(request: &WireValue) -> Option<Self> {
        let number = |name| request.field(name).text().parse::<u64>().ok();
        let is_scenario = request.field("op").text() == "scenario";
        let room = number(if is_scenario { "output_bytes" } else { "keep_bytes" })?;
        Some(Self {
            mark: report_mark(request),
            room,
            is_judged: Some(room) >= number("output_bytes"),
        })
    }

    /// Gives the field for what came after the last step, or `None` if there was too much.
    pub fn read(&self, stream: impl Read, mut pass_on: impl FnMut(&str)) -> Option<String> {
        let mut stream = BufReader::new(stream);
        let (mut printed, mut line) = (Vec::new(), Vec::new());
        let mut room = self.room;
        // The line end that comes before a report is not the step's.
        while printed.len() as u64 <= room + 1 {
            line.clear();
            let longest = room + 2 + self.mark.len() as u64;
            if !(&mut stream).take(longest).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
                break;
            }
            if !line.starts_with(self.mark.as_bytes()) {
                printed.extend_from_slice(&line);
                continue;
            }
            if !line.ends_with(b"\n") {
                let _ = stream.read_until(b'\n', &mut line);
            }
            printed.pop();
            let fields = String::from_utf8_lossy(&line[self.mark.len()..]);
            let fields = fields.trim_end();
            if !fields.is_empty() {
                room -= printed.len() as u64;
                pass_on(&format!(r#""step":{{{}{fields}}}"#, field(&printed)));
            }
            printed.clear();
        }
        if self.is_judged && printed.len() as u64 > room {
            return None;
        }
        let _ = io::copy(&mut stream, &mut io::sink());
        printed.truncate(room as usize);
        Some(field(&printed))
    }
}

fn field(printed: &[u8]) -> String {
    format!(r#""stdout":{},"#, quoted(&String::from_utf8_lossy(printed)))
}
