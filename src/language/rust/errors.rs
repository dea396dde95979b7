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

impl RustcMessage {
    fn add_to(&self, output: &mut CompilerOutput, workspace: &Workspace) {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let mut span = primary;
        while let Some(here) = span {
            if let Some(file) = workspace.position_of(&here.file_name) {
                let message = self.in_one_line(primary);
                output.errors.push(PlacedError { file, line: here.line_start, message });
                return;
            }
            // An error inside `assert_eq!` belongs to the line that uses it.
            span = here.expansion.as_ref().map(|expansion| &expansion.span);
        }
        output.summary += &format!("{}\n", self.in_one_line(primary));
        for note in &self.children {
            output.notes += &format!("{}\n", note.message);
        }
    }

    /// Such as ``error[E0308]: mismatched types: expected `i32`, found `()` ``.
    fn in_one_line(&self, primary: Option<&RustcSpan>) -> String {
        let mut line = match &self.code {
            Some(RustcCode { code }) if code.starts_with('E') => format!("error[{code}]: "),
            _ => "error: ".to_owned(),
        };
        line += self.message.lines().next().unwrap_or_default();
        if let Some(label) = primary.and_then(|span| span.label.as_deref())
            && !label.is_empty()
        {
            line += &format!(": {label}");
        }
        line
    }
}
