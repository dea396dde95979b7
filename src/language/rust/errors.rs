//! Reads what `rustc --error-format=json` prints: a message on each line.

use crate::language::shared::Workspace;
use crate::language::shared::compiler_output::{CompilerOutput, OutputFormat, PlacedError};
use serde::Deserialize;

pub const JSON_ERRORS: OutputFormat = OutputFormat {
    read,
    broken_tool_signs: &["linker `cc` not found", "can't find crate for `std`"],
};

#[derive(Deserialize)]
struct RustcMessage {
    level: String,
    message: String,
    code: Option<RustcCode>,
    spans: Vec<RustcSpan>,
    /// Its notes, such as all that a linker printed.
    children: Vec<RustcMessage>,
}

#[derive(Deserialize)]
struct RustcCode {
    /// Such as `E0308`, or the name of a lint.
    code: String,
}

#[derive(Deserialize)]
struct RustcSpan {
    file_name: String,
    line_start: u32,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<RustcExpansion>>,
}

#[derive(Deserialize)]
struct RustcExpansion {
    /// Where the macro was used.
    span: RustcSpan,
}

fn read(printed: &str, workspace: &Workspace) -> CompilerOutput {
    let mut output = CompilerOutput::default();
    for line in printed.lines() {
        match serde_json::from_str::<RustcMessage>(line) {
            Ok(message) if message.level.starts_with("error") => {
                message.add_to(&mut output, workspace);
            }
            Ok(_) => {}
            // Of a long output the sandbox keeps only the two ends, and may cut a message.
            Err(_) if line.starts_with('{') || line.ends_with('}') => output.is_partial = true,
            // An unknown flag is refused before `--error-format` has been read.
            Err(_) => output.summary += &format!("{line}\n"),
        }
    }
    output
}

/// The line and the words of each error in a file that is none of the workspace's.
pub fn in_file(printed: &[u8], name: &str) -> Vec<(u32, String)> {
    let lines = printed.split(|byte| *byte == b'\n');
    let messages = lines.filter_map(|line| serde_json::from_slice::<RustcMessage>(line).ok());
    let errors = messages.filter(|message| message.level.starts_with("error"));
    let placed = errors.filter_map(|error| {
        // An error inside a macro belongs to the outermost line that uses it.
        let span = error.places().filter(|span| span.file_name.ends_with(name)).last()?;
        Some((span.line_start, error.in_one_line()))
    });
    placed.collect()
}

impl RustcMessage {
    /// Where it is, and then each place that used a macro to get there.
    fn places(&self) -> impl Iterator<Item = &RustcSpan> {
        let primary = self.spans.iter().find(|span| span.is_primary);
        std::iter::successors(primary, |span| span.expansion.as_ref().map(|used| &used.span))
    }

    fn add_to(&self, output: &mut CompilerOutput, workspace: &Workspace) {
        // An error inside `assert_eq!` belongs to the line that uses it.
        for span in self.places() {
            if let Some(file) = workspace.position_of(&span.file_name) {
                let message = self.in_one_line();
                output.errors.push(PlacedError { file, line: span.line_start, message });
                return;
            }
        }
        output.summary += &format!("{}\n", self.in_one_line());
        for note in &self.children {
            output.notes += &format!("{}\n", note.message);
        }
    }

    /// Such as ``error[E0308]: mismatched types: expected `i32`, found `()` ``.
    fn in_one_line(&self) -> String {
        let mut line = match &self.code {
            Some(RustcCode { code }) if code.starts_with('E') => format!("error[{code}]: "),
            _ => "error: ".to_owned(),
        };
        line += self.message.lines().next().unwrap_or_default();
        if let Some(label) = self.places().next().and_then(|span| span.label.as_deref())
            && !label.is_empty()
        {
            line += &format!(": {label}");
        }
        line
    }
}
