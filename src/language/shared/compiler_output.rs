//! What it means when a compiler's process fails: the student's errors, a rubric's bad flags or a
//! broken tool. Only the first may cost marks.
//!
//! A full disk is not looked for here. `run` asks the disk itself after any failed build.

use super::attempts::{Attempt, Refusal};
use super::diagnostics::{self, Diagnostic};
use super::workspace::Workspace;
use crate::error::Error;
use crate::language::toolchain::BuildError;
use crate::observation::{Obstacle, ObstacleKind};
use crate::sandbox::{Ending, Finished};
use crate::text::{self, SafeText};
use lazy_regex::regex;
use std::collections::BTreeSet;

/// Opens the message for a compiler that crashed or passed a limit.
pub const COMPILER_STOPPED: &str = "The compiler was stopped";
/// What the system's loader and linker say, whichever compiler started them.
const BROKEN_TOOL_SIGNS: [&str; 3] =
    ["cannot execute", "error while loading shared libraries", "cannot find crt"];
const BAD_FLAG_SIGNS: [&str; 4] = [
    "unrecognized command-line option",
    "unknown argument",
    "Unrecognized option",
    "cannot find -l",
];

/// How one compiler reports its trouble.
pub struct OutputFormat {
    pub read: fn(printed: &str, &Workspace) -> CompilerOutput,
    /// Words of its own which say that it is not properly installed.
    pub broken_tool_signs: &'static [&'static str],
}

#[derive(Default)]
pub struct CompilerOutput {
    pub errors: Vec<PlacedError>,
    /// Shown to the student if no error has a place in the workspace's files.
    pub summary: String,
    /// Searched for known signs along with the summary, but never shown to a student.
    pub notes: String,
    /// Whether some errors are known to be missing.
    pub is_partial: bool,
}

pub struct PlacedError {
    /// A position among the workspace's files.
    pub file: usize,
    pub line: u32,
    pub message: String,
}

impl OutputFormat {
    /// `FILE:LINE:COLUMN: error: MESSAGE`, which most compilers write.
    pub const ERROR_LINES: Self = Self { read: read_error_lines, broken_tool_signs: &[] };

    pub fn interpret(&self, finished: &Finished, workspace: &Workspace) -> Attempt<()> {
        let message = format!("{COMPILER_STOPPED} ({}).", finished.ending);
        let stopped = Obstacle::new(ObstacleKind::Undecided, message);
        match finished.ending {
            Ending::Exited(0) => Attempt::Compiled(()),
            Ending::Stopped(_) => Attempt::Stopped(stopped),
            // It crashed. That wasted no time, and another recipe may not provoke it.
            Ending::Exited(129..) => {
                Attempt::Refused(Refusal { reason: stopped.into(), blamed: BTreeSet::new() })
            }
            Ending::Exited(_) => Attempt::Refused(self.refusal(finished, workspace)),
        }
    }

    fn refusal(&self, finished: &Finished, workspace: &Workspace) -> Refusal {
        let printed = text::from_output(&[&finished.stderr[..], &finished.stdout[..]].concat());
        let output = (self.read)(&printed, workspace);
        // Signs are not looked for beside such errors, which may quote any words of the student's.
        let reason = if output.errors.is_empty() {
            self.explain_unplaced(&output, workspace)
        } else {
            explain_placed(&output, workspace).into()
        };
        Refusal { reason, blamed: output.errors.iter().map(|error| error.file).collect() }
    }

    fn explain_unplaced(&self, output: &CompilerOutput, workspace: &Workspace) -> BuildError {
        let all = format!("{}\n{}", output.summary, output.notes);
        let said = SafeText::block(all.trim(), 1000);
        if BAD_FLAG_SIGNS.iter().any(|sign| all.contains(sign)) {
            return Error::rubric(format_args!("the compiler refused its flags: {said}")).into();
        }
        if BROKEN_TOOL_SIGNS.iter().chain(self.broken_tool_signs).any(|sign| all.contains(sign)) {
            return Error::fault(format_args!("the compiler could not work: {said}")).into();
        }
        let mut complaints = link_errors(&all);
        if complaints.is_empty() {
            complaints = workspace.with_own_names(&output.summary);
        }
        let source = workspace.files.first().map(|file| &file.source);
        diagnostics::does_not_compile_anywhere(source, &complaints).into()
    }
}

fn explain_placed(output: &CompilerOutput, workspace: &Workspace) -> Obstacle {
    let mut placed = Vec::new();
    for error in &output.errors {
        let file = &workspace.files[error.file];
        placed.push(Diagnostic {
            source: &file.source,
            is_helper: file.is_helper,
            line: error.line,
            message: workspace.with_own_names(&error.message),
            details: String::new(),
        });
    }
    let mut obstacle = diagnostics::list_errors(&placed, output.is_partial);
    // The student's own code compiles, and only differs from what the instructor's expects of it.
    if placed.iter().all(|error| error.is_helper) {
        obstacle.kind = ObstacleKind::NearMiss;
    }
    obstacle
}

/// Only the names at fault, a line for each. The rest of a linker's output is about object files.
fn link_errors(printed: &str) -> String {
    let pattern = regex!(r"(?:undefined reference to|multiple definition of) [`'][^'\n]+'");
    let distinct: BTreeSet<&str> = pattern.find_iter(printed).map(|found| found.as_str()).collect();
    distinct.iter().map(|complaint| format!("error: {complaint}\n")).collect()
}

fn read_error_lines(printed: &str, workspace: &Workspace) -> CompilerOutput {
    let pattern = regex!(r"(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?(error(?:\[\w+\])?: .*?)\r?$");
    let mut errors = Vec::new();
    for found in pattern.captures_iter(printed) {
        if let Some(file) = workspace.position_of(&found[1]) {
            let line = found[2].parse().unwrap_or(1);
            errors.push(PlacedError { file, line, message: found[3].to_owned() });
        }
    }
    // After any error, gcc remarks on each `-Wno-` flag that it does not know. That is no refusal.
    let remark = regex!(r"(?m)^.*may have been intended to silence earlier diagnostics.*\n?");
    let summary = remark.replace_all(printed, "").into_owned();
    CompilerOutput { errors, summary, ..CompilerOutput::default() }
}
